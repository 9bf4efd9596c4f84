{{- define "warpside.name" -}}
{{- ternary .Release.Name (printf "%s-warpside" .Release.Name) (contains "warpside" .Release.Name) | trunc 63 | trimSuffix "-" -}}
{{- end }}

{{- define "warpside.selector" -}}
app.kubernetes.io/name: warpside
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "warpside.metadata" -}}
name: {{ include "warpside.name" . }}
namespace: {{ .Release.Namespace | quote }}
labels:
  {{- include "warpside.selector" . | nindent 2 }}
  app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
  app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}
