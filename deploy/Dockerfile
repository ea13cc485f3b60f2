# Build from the repository's root: docker build -f deploy/Dockerfile -t crewroom .
# The image is both server and computer. `--target server` leaves out what only agents need.

FROM node:24-trixie-slim AS node

FROM python:3.13-slim-trixie AS build
COPY --from=node /usr/local /opt/node
ENV PATH=/opt/node/bin:$PATH
WORKDIR /source
COPY requirements/run.txt requirements/
RUN python -m venv /opt/crewroom && /opt/crewroom/bin/pip install --no-cache-dir -r requirements/run.txt
COPY pyproject.toml README.md LICENSE ./
COPY bin bin
COPY web web
COPY src src
# This builds the web app too.
RUN /opt/crewroom/bin/pip install --no-cache-dir --no-deps .

# The engines, at the versions that the tests run.
FROM node AS engines
WORKDIR /opt/engines
COPY tests/engines/package.json tests/engines/package-lock.json ./
RUN npm ci --no-audit --no-fund

FROM python:3.13-slim-trixie AS server
RUN apt-get update \
    && apt-get install -y --no-install-recommends tini \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 1000 --create-home --shell /bin/bash crewroom
COPY --from=build /opt/crewroom /opt/crewroom
ENV PATH=/opt/crewroom/bin:$PATH CREWROOM_HOST=0.0.0.0 CREWROOM_HOME=/home/crewroom/.crewroom
# A number, so that Kubernetes can tell that it is not root.
USER 1000:1000
WORKDIR /home/crewroom
EXPOSE 7420
ENTRYPOINT ["tini", "--"]
CMD ["crewroom", "server"]

FROM server AS whole
USER root
RUN apt-get update \
    && apt-get install -y --no-install-recommends \
        bubblewrap build-essential curl fonts-noto-cjk git git-lfs jq openssh-client procps ripgrep unzip \
    && rm -rf /var/lib/apt/lists/*
COPY --from=node /usr/local /opt/node
COPY --from=engines /opt/engines /opt/engines
ENV PATH=$PATH:/opt/node/bin:/opt/engines/node_modules/.bin:/home/crewroom/.local/bin
USER 1000:1000
