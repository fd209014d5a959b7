# Merged into every role's Deployment.
apiVersion: apps/v1
kind: Deployment
metadata: { name: every-role }
spec:
  template:
    spec:
      automountServiceAccountToken: false
      # Kubernetes would otherwise add TURNLOG_ variables of its own, one set for each Service.
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: turnlog
          image: turnlog
          envFrom: [{ configMapRef: { name: turnlog } }]
          ports: [{ name: metrics, containerPort: 9390 }]
          startupProbe: { httpGet: { path: /live, port: metrics }, periodSeconds: 1, failureThreshold: 60 }
          livenessProbe: { httpGet: { path: /live, port: metrics }, timeoutSeconds: 5 }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
