# Bring your own Redis, with the settings and users in ../redis, and an empty PostgreSQL database.
# Put their URLs in a Secret:
#   kubectl create secret generic turnlog --from-literal=service-url=… --from-literal=gateway-url=… \
#     --from-literal=archive-url=postgresql://…
#   kubectl apply -k deploy/kubernetes
# For a back end that speaks HTTP, the Secret may also have backend-key, webhook and webhook-secret.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [roles.yaml, shared.yaml]
patches:
  - path: pod.yaml
    target: { kind: Deployment }
images:
  - { name: turnlog, newName: turnlog, newTag: 0.2.0 }
configMapGenerator:
  - name: turnlog
    literals:
      - TURNLOG_METRICS=0.0.0.0:9390
      - TURNLOG_HTTP=0.0.0.0:8390
      # Add the name that your ingress serves.
      - TURNLOG_ALLOWED_HOSTS=turnlog-gateway
      # The Service is reachable only from inside the cluster, so a caller is your ingress or your
      # own pod. These are the private ranges that pods and nodes use.
      - TURNLOG_TRUSTED_PROXIES=10.0.0.0/8,172.16.0.0/12,192.168.0.0/16,100.64.0.0/10
