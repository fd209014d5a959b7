# Run this once, with every role stopped, to move an earlier release's archive volume into
# PostgreSQL. It is no part of the kustomization. The steps are in docs/deploying.md.
apiVersion: batch/v1
kind: Job
metadata: { name: turnlog-upgrade }
spec:
  backoffLimit: 0
  template:
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: turnlog
          image: turnlog:0.2.0
          args: [upgrade, --data, /old]
          env:
            - name: TURNLOG_REDIS
              valueFrom: { secretKeyRef: { name: turnlog, key: service-url } }
            - name: TURNLOG_ARCHIVE
              valueFrom: { secretKeyRef: { name: turnlog, key: archive-url } }
          volumeMounts: [{ name: archive, mountPath: /old/archive, readOnly: true }]
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
      volumes: [{ name: archive, persistentVolumeClaim: { claimName: turnlog-archive } }]
