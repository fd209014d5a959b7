"""The figures of `turnlog status`, as Prometheus gauges."""

from collections.abc import Iterator

from msgspec import structs
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from turnlog.protocol.messages import backlog_limit
from turnlog.store.errors import STORE_ERRORS
from turnlog.store.operations.status import ESSENTIAL_ROLES, status_of
from turnlog.store.store import Store


class StatusGauges(Collector):
    """They are read at each scrape. While the server is away there are none."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def collect(self) -> Iterator[GaugeMetricFamily]:
        try:
            status = status_of(self._store)
        except STORE_ERRORS:
            return
        waiting = ("backlog", "projection_lag", "overdue_timers", "queries", "dead_letters")
        for name in (*waiting, "replicas", "archive_away"):
            yield GaugeMetricFamily(
                f"turnlog_{name}", "See `turnlog status`", getattr(status, name)
            )
        for name, count in structs.asdict(status.webhooks).items():
            yield GaugeMetricFamily(f"turnlog_webhooks_{name}", "See `turnlog status`", count)
        longest = max(each.backlog for each in status.partitions)
        yield GaugeMetricFamily(
            "turnlog_fullest_stream_ratio",
            "The longest command stream, as a part of the length at which senders send nothing",
            longest / backlog_limit(len(status.partitions)),
        )
        unowned = {role: status.unowned(role) for role in ESSENTIAL_ROLES}
        for name, label, counts in (
            ("unowned_partitions", "role", unowned),
            ("matches_set_aside", "role", status.set_aside),
            ("installed_projection_lag", "projection", status.projections),
        ):
            gauge = GaugeMetricFamily(f"turnlog_{name}", f"By {label}", labels=[label])
            for role, count in counts.items():
                gauge.add_metric([role], count)
            yield gauge
