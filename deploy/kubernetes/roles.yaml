# What differs between the roles. pod.yaml adds what they share.
apiVersion: apps/v1
kind: Deployment
metadata: { name: turnlog-worker }
spec:
  selector: { matchLabels: { app: turnlog, role: worker } }
  template:
    metadata: { labels: { app: turnlog, role: worker } }
    spec:
      containers:
        - name: turnlog
          args: [worker]
          env:
            - name: TURNLOG_SEAL_KEY
              valueFrom: { secretKeyRef: { name: turnlog, key: seal-key } }
            - name: TURNLOG_REDIS
              valueFrom: { secretKeyRef: { name: turnlog, key: service-url } }
            - name: TURNLOG_ARCHIVE
              valueFrom: { secretKeyRef: { name: turnlog, key: archive-url } }
          resources: { requests: { cpu: 500m, memory: 256Mi }, limits: { cpu: "1", memory: 1Gi } }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: turnlog-effects }
spec:
  replicas: 2
  selector: { matchLabels: { app: turnlog, role: effects } }
  template:
    metadata: { labels: { app: turnlog, role: effects } }
    spec:
      containers:
        - name: turnlog
          args: [effects]
          env:
            - name: TURNLOG_REDIS
              valueFrom: { secretKeyRef: { name: turnlog, key: service-url } }
            - name: TURNLOG_ARCHIVE
              valueFrom: { secretKeyRef: { name: turnlog, key: archive-url } }
          resources: { requests: { cpu: 100m, memory: 128Mi }, limits: { cpu: "1", memory: 256Mi } }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: turnlog-projector }
spec:
  replicas: 2
  selector: { matchLabels: { app: turnlog, role: projector } }
  template:
    metadata: { labels: { app: turnlog, role: projector } }
    spec:
      containers:
        - name: turnlog
          args: [projector]
          env:
            - name: TURNLOG_REDIS
              valueFrom: { secretKeyRef: { name: turnlog, key: service-url } }
            - name: TURNLOG_ARCHIVE
              valueFrom: { secretKeyRef: { name: turnlog, key: archive-url } }
            - name: TURNLOG_WEBHOOK
              valueFrom: { secretKeyRef: { name: turnlog, key: webhook, optional: true } }
            - name: TURNLOG_WEBHOOK_SECRET
              valueFrom: { secretKeyRef: { name: turnlog, key: webhook-secret, optional: true } }
          resources: { requests: { cpu: 250m, memory: 256Mi }, limits: { cpu: "1", memory: 1Gi } }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: turnlog-bots }
spec:
  replicas: 1
  selector: { matchLabels: { app: turnlog, role: bots } }
  template:
    metadata: { labels: { app: turnlog, role: bots } }
    spec:
      containers:
        - name: turnlog
          args: [bots]
          env:
            - name: TURNLOG_REDIS
              valueFrom: { secretKeyRef: { name: turnlog, key: service-url } }
            - name: TURNLOG_ARCHIVE
              valueFrom: { secretKeyRef: { name: turnlog, key: archive-url } }
          resources: { requests: { cpu: 250m, memory: 256Mi }, limits: { cpu: "1", memory: 512Mi } }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: turnlog-matchmaker }
spec:
  replicas: 2
  selector: { matchLabels: { app: turnlog, role: matchmaker } }
  template:
    metadata: { labels: { app: turnlog, role: matchmaker } }
    spec:
      containers:
        - name: turnlog
          args: [matchmaker]
          env:
            - name: TURNLOG_REDIS
              valueFrom: { secretKeyRef: { name: turnlog, key: service-url } }
            - name: TURNLOG_ARCHIVE
              valueFrom: { secretKeyRef: { name: turnlog, key: archive-url } }
          resources: { requests: { cpu: 100m, memory: 128Mi }, limits: { cpu: "1", memory: 512Mi } }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: turnlog-archive }
spec:
  replicas: 1
  selector: { matchLabels: { app: turnlog, role: archive } }
  template:
    metadata: { labels: { app: turnlog, role: archive } }
    spec:
      containers:
        - name: turnlog
          args: [archive]
          env:
            - name: TURNLOG_REDIS
              valueFrom: { secretKeyRef: { name: turnlog, key: service-url } }
            - name: TURNLOG_ARCHIVE
              valueFrom: { secretKeyRef: { name: turnlog, key: archive-url } }
          resources: { requests: { cpu: 100m, memory: 256Mi }, limits: { cpu: "1", memory: 512Mi } }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: turnlog-gateway }
spec:
  replicas: 2
  selector: { matchLabels: { app: turnlog, role: gateway } }
  template:
    metadata: { labels: { app: turnlog, role: gateway } }
    spec:
      containers:
        - name: turnlog
          args: [gateway]
          env:
            - name: TURNLOG_SIGNING_KEY
              valueFrom: { secretKeyRef: { name: turnlog, key: signing-key } }
            - name: TURNLOG_REDIS
              valueFrom: { secretKeyRef: { name: turnlog, key: gateway-url } }
            - name: TURNLOG_BACKEND_KEY
              valueFrom: { secretKeyRef: { name: turnlog, key: backend-key, optional: true } }
          resources: { requests: { cpu: 250m, memory: 256Mi }, limits: { cpu: "1", memory: 1Gi } }
          ports: [{ name: http, containerPort: 8390 }]
          readinessProbe: { httpGet: { path: /healthz, port: http }, timeoutSeconds: 5 }
