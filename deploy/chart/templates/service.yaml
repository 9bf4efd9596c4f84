# Headless, so that a client sees every ready replica and spreads its calls. A virtual address would pin
# each connection, and all its calls, to one.
apiVersion: v1
kind: Service
metadata:
  {{- include "warpside.metadata" . | nindent 2 }}
spec:
  clusterIP: None
  selector:
    {{- include "warpside.selector" . | nindent 4 }}
  ports:
    - {name: grpc, port: 50051, targetPort: grpc}
    - {name: metrics, port: 9464, targetPort: metrics}
