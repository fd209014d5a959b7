apiVersion: v1
kind: Service
metadata: { name: turnlog-gateway }
spec:
  selector: { app: turnlog, role: gateway }
  ports: [{ name: http, port: 80, targetPort: http }]
---
# Whoever calls the gateway tells it the player's address, so only an ingress may. Give any other
# proxy's namespace the label turnlog-proxy=true.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: { name: turnlog-gateway }
spec:
  podSelector: { matchLabels: { app: turnlog, role: gateway } }
  policyTypes: [Ingress]
  ingress:
    - ports: [{ port: metrics }]
    - ports: [{ port: http }]
      from:
        - namespaceSelector: { matchLabels: { turnlog-proxy: "true" } }
        - namespaceSelector:
            matchExpressions:
              - key: kubernetes.io/metadata.name
                operator: In
                values: [ingress-nginx, traefik, envoy-gateway-system]
---
# It needs an adapter that serves the recorded series turnlog_backlog_total (see alerts.yaml) as an
# external metric. More workers than partitions would stand idle.
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: { name: turnlog-worker }
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: turnlog-worker }
  minReplicas: 2
  maxReplicas: 8
  metrics:
    - type: External
      external:
        metric: { name: turnlog_backlog_total }
        target: { type: AverageValue, averageValue: "200" }
