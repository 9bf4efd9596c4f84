{{- $ca := .Values.clientCa | default dict }}
{{- if and $ca.secret $ca.configMap }}
{{- fail "clientCa takes a secret or a configMap, not both" }}
{{- end }}
{{- $hasOwnCa := or $ca.secret $ca.configMap }}
{{- $sets := .Values.setFiles | default dict }}
{{- if ne (empty $sets.configMap) (empty $sets.keys) }}
{{- fail "setFiles needs both a configMap and its keys" }}
{{- end }}
{{- $env := .Values.env | default dict -}}
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "warpside.metadata" . | nindent 2 }}
spec:
  {{- if not .Values.autoscaling.enabled }}
  replicas: {{ .Values.replicas }}
  {{- end }}
  {{- with .Values.strategy }}
  strategy: {{ toJson . }}
  {{- end }}
  selector:
    matchLabels:
      {{- include "warpside.selector" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "warpside.selector" . | nindent 8 }}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: {{ .Values.terminationGracePeriodSeconds }}
      {{- with .Values.runtimeClassName }}
      runtimeClassName: {{ . | quote }}
      {{- end }}
      imagePullSecrets: {{ toJson .Values.image.pullSecrets }}
      nodeSelector: {{ toJson .Values.nodeSelector }}
      tolerations: {{ toJson .Values.tolerations }}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              {{- include "warpside.selector" . | nindent 14 }}
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        fsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: warpside
          image: {{ printf "%s:%s" .Values.image.repository (.Values.image.tag | default .Chart.AppVersion | toString) | quote }}
          args:
            - serve
            - "--listen=[::]:50051"
            - "--health-listen=[::]:50052"
            - --metrics-listen=0.0.0.0:9464
            - --tls-cert=/etc/warpside/tls/tls.crt
            - --tls-key=/etc/warpside/tls/tls.key
            - --tls-ca=/etc/warpside/{{ if $hasOwnCa }}client-ca{{ else }}tls{{ end }}/ca.crt
            {{- if .Values.secrets.keys }}
            - --keys=/etc/warpside/keys
            {{- end }}
            {{- range $sets.keys }}
            - {{ printf "--params-file=/etc/warpside/sets/%s" . | quote }}
            {{- end }}
            {{- range $name, $value := .Values.settings }}
            - {{ printf "--%s=%v" $name (kindIs "float64" $value | ternary (int64 $value) (join "," $value)) | quote }}
            {{- end }}
          env:
            {{- if not (hasKey $env "WARPSIDE_THREADS") }}
            # The process sees all the node's CPUs, whatever its share.
            - name: WARPSIDE_THREADS
              valueFrom:
                resourceFieldRef: {resource: requests.cpu, divisor: "1"}
            {{- end }}
            {{- range $name, $value := $env }}
            {{- if kindIs "map" $value }}
            - {{ merge (dict "name" $name) $value | toJson }}
            {{- else if not (kindIs "invalid" $value) }}
            {{- /* As JSON, a large number keeps its digits. */}}
            - {name: {{ quote $name }}, value: {{ kindIs "string" $value | ternary $value (toJson $value) | quote }}}
            {{- end }}
            {{- end }}
          ports:
            - {name: grpc, containerPort: 50051}
            - {name: health, containerPort: 50052}
            - {name: metrics, containerPort: 9464}
          # The kubelet has no certificate, so probes go to a port that serves health alone.
          startupProbe:
            grpc: {port: 50052, service: live}
            periodSeconds: 2
            failureThreshold: 150
          readinessProbe:
            grpc: {port: 50052}
            periodSeconds: 5
            timeoutSeconds: 3
          livenessProbe:
            grpc: {port: 50052, service: live}
            timeoutSeconds: 5
          resources: {{ toJson .Values.resources }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            {{- range $name, $secret := .Values.secrets }}
            {{- if $secret }}
            - {name: {{ $name }}, mountPath: /etc/warpside/{{ $name }}, readOnly: true}
            {{- end }}
            {{- end }}
            {{- if $hasOwnCa }}
            - {name: client-ca, mountPath: /etc/warpside/client-ca, readOnly: true}
            {{- end }}
            {{- if $sets.configMap }}
            - {name: sets, mountPath: /etc/warpside/sets, readOnly: true}
            {{- end }}
      volumes:
        {{- $_ := required "secrets.tls must name a Secret" .Values.secrets.tls }}
        {{- range $name, $secret := .Values.secrets }}
        {{- if $secret }}
        - name: {{ $name }}
          secret: {secretName: {{ $secret | quote }}, defaultMode: 288}  # 0440
        {{- end }}
        {{- end }}
        {{- if $sets.configMap }}
        - name: sets
          configMap: {name: {{ quote $sets.configMap }}}
        {{- end }}
        {{- if $hasOwnCa }}
        # Only the one entry, since a Secret may hold the authority's private key too.
        - name: client-ca
          {{- if $ca.secret }}
          secret:
            secretName: {{ quote $ca.secret }}
          {{- else }}
          configMap:
            name: {{ quote $ca.configMap }}
          {{- end }}
            items: [{key: {{ $ca.key | default "ca.crt" | quote }}, path: ca.crt}]
        {{- end }}
