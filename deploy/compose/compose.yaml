# One machine: Caddy for TLS, a node, PostgreSQL and, if you pair it, a computer. See docs/deploy.md.
name: crewroom

x-crewroom: &crewroom
  image: crewroom
  build: {context: ../.., dockerfile: deploy/Dockerfile}
  pull_policy: never
  read_only: true
  tmpfs: ["/tmp:exec"]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  caddy:
    image: caddy:2
    restart: unless-stopped
    ports: ["80:80", "443:443", "443:443/udp"]
    environment:
      CREWROOM_DOMAIN: ${CREWROOM_DOMAIN:?Set it in .env to the name that points at this machine}
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data
    networks:
      proxy:
      agents:
        aliases: ["${CREWROOM_DOMAIN}"]

  server:
    <<: *crewroom
    restart: unless-stopped
    stop_grace_period: 60s
    depends_on:
      postgres: {condition: service_healthy}
    env_file: [{path: .env, required: false}]
    environment:
      CREWROOM_PUBLIC_URL: https://${CREWROOM_DOMAIN}
      CREWROOM_SECRET_KEY: ${CREWROOM_SECRET_KEY:?Set it in .env to 32 or more random characters}
      CREWROOM_DATABASE_URL: postgresql://crewroom:${POSTGRES_PASSWORD}@postgres/crewroom
      CREWROOM_TRUSTED_PROXIES: &proxy_subnet 172.29.74.0/28
    volumes: ["server:/home/crewroom"]
    networks: [proxy, database]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:7420/readyz')"]
      interval: 15s
      start_period: 60s

  postgres:
    image: postgres:18
    restart: unless-stopped
    shm_size: 256mb
    environment:
      POSTGRES_USER: crewroom
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set it in .env to random letters and digits}
    volumes: ["postgres:/var/lib/postgresql"]
    networks: [database]
    healthcheck:
      # Over TCP, because the server that sets a new database up listens only on its socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=crewroom]
      interval: 5s
      start_period: 60s

  # Apart from the server, so that an agent's shell reaches neither the secret key nor the database.
  computer:
    <<: *crewroom
    profiles: [computer]
    command: [crewroom, computer, run, --service]
    hostname: docker
    restart: unless-stopped
    mem_limit: 4g
    pids_limit: 2048
    volumes: ["computer:/home/crewroom"]
    networks: [agents]

networks:
  proxy:
    ipam:
      config: [{subnet: *proxy_subnet}]
  database: {internal: true}
  agents:

volumes:
  certificates:
  server:
  postgres:
  computer:
