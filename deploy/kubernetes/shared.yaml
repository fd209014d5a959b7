apiVersion: v1
kind: Service
metadata: { name: turnlog-gateway }
spec:
  selector: { app: turnlog, role: gateway }
  ports: [{ name: http, port: 80, targetPort: http }]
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
