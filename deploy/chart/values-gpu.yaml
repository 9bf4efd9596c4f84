# One NVIDIA GPU for each replica. The CPUs serve what they can finish sooner.

settings:
  # A replica that finds no GPU, or loses it, is restarted rather than left to run a hundred times slower.
  require-gpu: true

# An old replica goes first, since a new one could wait for ever for a spare GPU. So a lone replica leaves
# a gap in the service.
strategy:
  type: RollingUpdate
  rollingUpdate: {maxSurge: 0, maxUnavailable: 1}

env:
  # GKE mounts the driver's libraries here, and does not tell the loader. Elsewhere the folder is missing.
  LD_LIBRARY_PATH: /usr/local/nvidia/lib64

resources:
  requests: {cpu: "8", memory: 4Gi}
  limits: {memory: 8Gi, nvidia.com/gpu: 1}
tolerations:
  - {key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}

autoscaling:
  # Jobs wait for the CPUs for up to a GPU's latency, even when the GPU has room.
  queueSeconds: "2"
