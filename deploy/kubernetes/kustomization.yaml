# Bring your own Redis, with the settings and users in ../redis, and an empty PostgreSQL database.
# Put their URLs in a Secret, with two keys that you keep:
#   kubectl create secret generic turnlog --from-literal=service-url=… --from-literal=gateway-url=… \
#     --from-literal=archive-url=postgresql://… \
#     --from-literal=seal-key=$(openssl rand -hex 32) --from-literal=signing-key=$(openssl rand -hex 32)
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
      # These are the ranges that pods use, and the policy in shared.yaml lets only your ingress call.
      # Only the one address that the ingress adds to X-Forwarded-For is believed.
      - TURNLOG_TRUSTED_PROXIES=10.0.0.0/8,172.16.0.0/12,192.168.0.0/16,100.64.0.0/10
      - TURNLOG_PROXY_HOPS=1
