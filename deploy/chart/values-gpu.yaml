# One NVIDIA GPU for each replica. The CPUs serve what they can finish sooner.

settings:
  # A replica that finds no GPU, or loses it, is restarted rather than left to run a hundred times slower.
  require-gpu: true

resources:
  requests: {cpu: "8", memory: 4Gi}
  limits: {memory: 8Gi, nvidia.com/gpu: 1}
tolerations:
  - {key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}

autoscaling:
  # Jobs wait for the CPUs for up to a GPU's latency, even when the GPU has room.
  queueSeconds: "2"
