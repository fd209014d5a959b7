# Prometheus rules. Every projector reports the whole installation's gauges, hence `max`.
groups:
  - name: turnlog
    rules:
      - record: turnlog_backlog_total
        expr: max(turnlog_backlog)
      - alert: TurnlogUnwatched
        expr: absent(turnlog_backlog)
        for: 1m
        labels: { severity: page }
        annotations: { summary: No projector is reporting. Redis or every projector is away. }
      - alert: TurnlogPartitionsUnowned
        expr: max by (role) (turnlog_unowned_partitions) > 0
        for: 1m
        labels: { severity: page }
        annotations: { summary: "Some partitions have no {{ $labels.role }}." }
      - alert: TurnlogUnhealthy
        expr: turnlog_unhealthy > 0
        for: 2m
        labels: { severity: page }
        annotations: { summary: "A role cannot work. /health on {{ $labels.instance }} says why." }
      - alert: TurnlogArchiveAway
        expr: max(turnlog_archive_away) > 0
        for: 1m
        labels: { severity: page }
        annotations: { summary: "The archive cannot be reached. `turnlog status` says why." }
      # Senders begin to hold back when a stream is half full, which is 2,048 commands if all are.
      - alert: TurnlogBacklog
        expr: turnlog_backlog_total > 1500 or max(turnlog_fullest_stream_ratio) > 0.4
        for: 2m
        labels: { severity: page }
        annotations: { summary: Commands arrive faster than the workers handle them. }
      - alert: TurnlogTimersOverdue
        expr: max(turnlog_overdue_timers) > 0
        for: 2m
        labels: { severity: page }
        annotations: { summary: Timed effects or move clocks are not firing. }
      # The lag counts matches, not commits, so it never exceeds the number that are being played.
      - alert: TurnlogProjectionLag
        expr: max(turnlog_projection_lag) > 1000
        for: 5m
        labels: { severity: ticket }
        annotations: { summary: Queries are answering from old data. }
      - alert: TurnlogMatchesSetAside
        expr: max by (role) (turnlog_matches_set_aside) > 0
        labels: { severity: ticket }
        annotations: { summary: "Mend what `turnlog status` names, then run `turnlog retry`." }
      - alert: TurnlogWebhooksLate
        expr: max(turnlog_webhooks_wait_seconds) > 600 or max(turnlog_webhooks_unread) > 1000
        for: 5m
        labels: { severity: ticket }
        annotations: { summary: "Webhooks are not being delivered. `turnlog webhooks` says why." }
      - alert: TurnlogWebhooksGivenUp
        expr: max(turnlog_webhooks_given_up) > 0
        labels: { severity: ticket }
        annotations: { summary: "Mend the receiver, then run `turnlog webhooks --resend`." }
      - alert: TurnlogBadCommands
        expr: sum(increase(turnlog_commands_total{outcome=~"malformed|too_large|wrong_partition"}[10m])) > 100
        labels: { severity: ticket }
        annotations: { summary: A sender is producing bad commands. Look in the dead letters. }
      - alert: TurnlogSlowCommands
        expr: histogram_quantile(0.99, sum by (le) (rate(turnlog_queue_wait_seconds_bucket[5m]))) > 1
        for: 5m
        labels: { severity: page }
        annotations: { summary: Commands wait over a second for a worker. }
      - alert: TurnlogSheddingLoad
        expr: sum(rate(turnlog_shed_total{code="overloaded"}[5m])) > 0
        for: 5m
        labels: { severity: page }
        annotations: { summary: Gateways are turning players away because the workers are behind. }
