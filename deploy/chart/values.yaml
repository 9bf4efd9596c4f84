# The defaults run on CPUs alone. values-gpu.yaml adds a GPU to each replica.

image:
  repository: warpside  # Build deploy/image/Dockerfile, and push it where the cluster can pull it.
  tag: ""               # default: the chart's appVersion
  pullSecrets: []

replicas: 2  # unless autoscaling is on
# The Deployment's. Kubernetes' default starts a new replica before it stops an old one.
strategy: {}

# Names of existing Secrets. The chart makes none, so that no key enters Helm's release history.
secrets:
  tls: warpside-tls  # tls.crt and tls.key, and ca.crt unless clientCa is set
  keys: ""           # a file NAME.key for each held key; empty for none

# The authorities of the clients' certificates, if not the ca.crt of secrets.tls: cert-manager's ACME issuers
# write none there. Name an existing Secret or ConfigMap, and the entry in it that holds the PEM bundle.
clientCa:
  secret: ""
  configMap: ""
  key: ca.crt

# Sets of your own: an existing ConfigMap, and the entries in it that are set files.
setFiles:
  configMap: ""
  keys: []

# Options of `warpside serve`, without their dashes. Threads default to the CPU request.
settings:
  max-wait-s: 30
  # Clients find new replicas only when they connect again.
  max-connection-age-s: 120
  # Time for DNS to drop a stopping replica.
  drain-delay-s: 5

# Environment variables, as NAME: value, or NAME: {valueFrom: ...}.
env: {}

# More than the drain delay, the longest wait and the longest call together.
terminationGracePeriodSeconds: 120

resources:
  requests: {cpu: "4", memory: 512Mi}
  limits: {memory: 1200Mi}  # 1 GiB, and 34 MiB for each thread
runtimeClassName: ""
# AVX-512 IFMA is four times as fast as AVX2. With node-feature-discovery:
#   feature.node.kubernetes.io/cpu-cpuid.AVX512IFMA: "true"
nodeSelector: {}
tolerations: []

networkPolicy:
  enabled: true
  # Who may call, and who may scrape. Replicas can open no connection of their own.
  clients:
    - podSelector:
        matchLabels: {warpside-client: "true"}
  scrapers:
    - namespaceSelector:
        matchLabels: {kubernetes.io/metadata.name: monitoring}

disruptionBudget:
  maxUnavailable: 1

# Needs prometheus-adapter with the values of deploy/prometheus-adapter.yaml.
autoscaling:
  enabled: false
  minReplicas: 2
  maxReplicas: 10
  queueSeconds: 250m  # the mean wait of a batch's oldest item

# A ServiceMonitor and alerts for the Prometheus operator, and a dashboard for Grafana's sidecar.
monitoring:
  enabled: false
  labels: {}  # by which Prometheus selects them
