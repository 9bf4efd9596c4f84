apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  {{- include "warpside.metadata" . | nindent 2 }}
spec:
  maxUnavailable: {{ .Values.disruptionBudget.maxUnavailable }}
  selector:
    matchLabels:
      {{- include "warpside.selector" . | nindent 6 }}
