{{- if .Values.monitoring.enabled }}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  {{- include "warpside.metadata" . | nindent 2 }}
    {{- with .Values.monitoring.labels }}{{ toYaml . | nindent 4 }}{{ end }}
spec:
  selector:
    matchLabels:
      {{- include "warpside.selector" . | nindent 6 }}
  endpoints:
    - {port: metrics, interval: 15s}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  {{- include "warpside.metadata" . | nindent 2 }}
    {{- with .Values.monitoring.labels }}{{ toYaml . | nindent 4 }}{{ end }}
spec:
  {{- $own := printf "job=%q,namespace=%q" (include "warpside.name" .) .Release.Namespace }}
  {{- .Files.Get "files/alerts.yaml" | replace "job=\"warpside\"" $own | nindent 2 }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "warpside.metadata" . | nindent 2 }}
    grafana_dashboard: "1"
data:
  warpside.json: {{ .Files.Get "files/dashboard.json" | quote }}
{{- end }}
