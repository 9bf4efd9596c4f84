{{- if .Values.networkPolicy.enabled }}
# Probes need no rule: a pod's own node can always reach it.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "warpside.metadata" . | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "warpside.selector" . | nindent 6 }}
  policyTypes: [Ingress, Egress]
  # A rule with an empty list would admit everyone.
  ingress:
    {{- with .Values.networkPolicy.clients }}
    - from: {{ toJson . }}
      ports: [{port: grpc}]
    {{- end }}
    {{- with .Values.networkPolicy.scrapers }}
    - from: {{ toJson . }}
      ports: [{port: metrics}]
    {{- end }}
{{- end }}
