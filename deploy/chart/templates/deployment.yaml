apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "warpside.metadata" . | nindent 2 }}
spec:
  {{- if not .Values.autoscaling.enabled }}
  replicas: {{ .Values.replicas }}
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
            - --tls-ca=/etc/warpside/tls/ca.crt
            {{- if .Values.secrets.keys }}
            - --keys=/etc/warpside/keys
            {{- end }}
            {{- range $name, $value := .Values.settings }}
            - {{ printf "--%s=%v" $name (kindIs "float64" $value | ternary (int64 $value) (join "," $value)) | quote }}
            {{- end }}
          env:
            # The process sees all the node's CPUs, whatever its share.
            - name: WARPSIDE_THREADS
              valueFrom:
                resourceFieldRef: {resource: requests.cpu, divisor: "1"}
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
      volumes:
        {{- $_ := required "secrets.tls must name a Secret" .Values.secrets.tls }}
        {{- range $name, $secret := .Values.secrets }}
        {{- if $secret }}
        - name: {{ $name }}
          secret: {secretName: {{ $secret | quote }}, defaultMode: 288}  # 0440
        {{- end }}
        {{- end }}
