# Bring your own Redis, with the settings and users in ../redis, and a Secret with their URLs:
#   kubectl create secret generic turnlog --from-literal=service-url=… --from-literal=gateway-url=…
#   kubectl apply -k deploy/kubernetes
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [roles.yaml, shared.yaml]
patches:
  - path: pod.yaml
    target: { kind: Deployment }
images:
  - { name: turnlog, newName: turnlog, newTag: 0.1.0 }
configMapGenerator:
  - name: turnlog
    literals:
      - TURNLOG_ARCHIVE=/archive
      - TURNLOG_METRICS=0.0.0.0:9390
      - TURNLOG_HTTP=0.0.0.0:8390
      - TURNLOG_ALLOWED_HOSTS=turnlog-gateway
