"""The health of an installation, read from the server."""

from collections.abc import Iterator

from msgspec import Struct
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from turnlog.store.connection import AWAY
from turnlog.store.keys import PartitionKeys
from turnlog.store.store import Store

LEASED_ROLES = ("worker", "effects", "projector", "bots", "archive")
ESSENTIAL_ROLES = LEASED_ROLES[:3]
OVERDUE_MS = 1000


class PartitionStatus(Struct):
    partition: int
    owners: dict[str, str | None]
    matches: int
    backlog: int
    """Commands that wait for the worker."""
    projection_lag: int
    """Matches whose latest change is not yet projected."""
    overdue_timers: int
    unfolded: dict[str, str]
    """Matches that a projection could not fold, each with the cause."""


class Status(Struct):
    partitions: list[PartitionStatus]
    backlog: int
    projection_lag: int
    overdue_timers: int
    queries: int
    dead_letters: int
    problems: list[str]


def status_of(store: Store) -> Status:
    partitions = [_partition(store, n, keys) for n, keys in enumerate(store.partitions)]
    problems = [
        f"{count} of {len(partitions)} partitions have no {role}"
        for role in ESSENTIAL_ROLES
        if (count := sum(each.owners[role] is None for each in partitions))
    ]
    if unfolded := sum(len(each.unfolded) for each in partitions):
        problems.append(f"{unfolded} matches could not be projected")
    return Status(
        partitions,
        backlog=sum(each.backlog for each in partitions),
        projection_lag=sum(each.projection_lag for each in partitions),
        overdue_timers=sum(each.overdue_timers for each in partitions),
        queries=store.redis.xlen(store.keys.queries),
        dead_letters=store.redis.xlen(store.keys.dead),
        problems=problems,
    )


class StatusGauges(Collector):
    """The installation's gauges, read at each scrape. While the server is away there are none."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def collect(self) -> Iterator[GaugeMetricFamily]:
        try:
            status = status_of(self._store)
        except AWAY:
            return
        for name in ("backlog", "projection_lag", "overdue_timers", "queries", "dead_letters"):
            yield GaugeMetricFamily(
                f"turnlog_{name}", "See `turnlog status`", getattr(status, name)
            )
        unowned = GaugeMetricFamily("turnlog_unowned_partitions", "By role", labels=["role"])
        for role in ESSENTIAL_ROLES:
            unowned.add_metric([role], sum(each.owners[role] is None for each in status.partitions))
        yield unowned


def _partition(store: Store, number: int, keys: PartitionKeys) -> PartitionStatus:
    redis = store.redis
    reached = min(map(int, redis.hvals(keys.projections.checkpoints)), default=0)
    pipeline = store.pipeline()
    pipeline.hlen(keys.heads)
    pipeline.xlen(keys.commands)
    pipeline.zcount(keys.changes, f"({reached}", "+inf")
    pipeline.zcount(keys.timers, "-inf", store.now() - OVERDUE_MS)
    pipeline.hgetall(keys.unfolded)
    for role in LEASED_ROLES:
        pipeline.get(keys.lease(role))
    matches, backlog, lag, overdue, unfolded, *tokens = pipeline.execute()
    owners = {
        role: token.decode().rpartition(" ")[0] if token else None
        for role, token in zip(LEASED_ROLES, tokens, strict=True)
    }
    causes = {match.decode(): cause.decode() for match, cause in unfolded.items()}
    return PartitionStatus(number, owners, matches, backlog, lag, overdue, causes)
