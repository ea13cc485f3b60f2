# Required. The image that you built from deploy/Dockerfile and pushed, with its tag.
image: ""
# A Secret for pulling it. The computers' namespace needs one of the same name.
imagePullSecret: ""
# Required. Where people reach Crewroom, such as https://crew.example.com.
publicUrl: ""

replicas: 2
resources:
  requests: {cpu: 250m, memory: 256Mi}
  limits: {memory: 1Gi}
nodeSelector: {}
tolerations: []
podAnnotations: {}
serviceAccountAnnotations: {}

# Required, unless existingSecret is set. PostgreSQL 15 or newer, as a role that may create roles.
databaseUrl: ""
# A Secret of your own with CREWROOM_DATABASE_URL, CREWROOM_SECRET_KEY and any other variables.
# Without one, the chart makes the secret key once and keeps it.
existingSecret: ""
# More CREWROOM_* variables. Those in secretEnv go into the chart's Secret; quote any that look like numbers.
env: {}
secretEnv: {}
# The ingress controller's addresses or networks, whose X-Forwarded-For is believed.
trustedProxies: []

files:
  # With a bucket, files go to S3. Its keys are CREWROOM_S3_ACCESS_KEY_ID and
  # CREWROOM_S3_SECRET_ACCESS_KEY, in secretEnv or existingSecret.
  s3: {bucket: "", region: "", endpoint: ""}
  # Otherwise they go to one volume, which all nodes mount.
  volume: {size: 20Gi, storageClass: "", accessMode: ReadWriteMany, existingClaim: ""}

ingress:
  enabled: true
  className: ""
  # The Secret with the certificate. By default, RELEASE-tls.
  tlsSecret: ""
  # Other controllers need their own way to allow long WebSockets, streamed answers and uploads.
  annotations:
    nginx.ingress.kubernetes.io/proxy-read-timeout: "3600"
    nginx.ingress.kubernetes.io/proxy-send-timeout: "3600"
    nginx.ingress.kubernetes.io/proxy-buffering: "off"
    nginx.ingress.kubernetes.io/proxy-body-size: 110m

# Agents' pods.
computers:
  enabled: true
  # The chart creates it. By default, RELEASE-computers.
  namespace: ""
  # By default, the server's.
  image: ""
  perWorkspace: 20
  idleSeconds: 900
  cpus: 2
  memoryMb: 2048
  storageGb: 10
  storageClass: ""
  runtimeClass: ""
  # A ResourceQuota for all workspaces together, such as {pods: "50", requests.storage: 1Ti}.
  quota: {}
  dns:
    namespace: kube-system
    podLabels: {k8s-app: kube-dns}
  # More ranges to keep them out of, such as your cluster's, if those are public addresses.
  blockedIpv4: []
  # More egress rules of a NetworkPolicy, such as for your git server.
  extraEgress: []
