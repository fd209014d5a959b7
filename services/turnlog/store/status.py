"""The health of an installation, read from the server."""

import itertools
from collections.abc import Iterator

from msgspec import Struct
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from turnlog.store.errors import STORE_ERRORS
from turnlog.store.keys import PartitionKeys
from turnlog.store.store import Store

LEASED_ROLES = ("worker", "effects", "projector", "bots", "archive")
ESSENTIAL_ROLES = LEASED_ROLES[:3]
OVERDUE_MS = 1000
MAX_EXAMPLES = 20
FAILURES = {
    "worker": "could not be played",
    "projector": "could not be projected",
    "bots": "had a bot that could not move",
    "archive": "could not be archived",
    "ratings": "could not be rated",
}
MATCH_ROLES = ("worker", "projector", "bots", "archive")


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
    """Some of the matches that a projection could not fold, each with the cause."""


class SetAside(Struct):
    role: str
    match: str
    cause: str


class Status(Struct):
    partitions: list[PartitionStatus]
    backlog: int
    projection_lag: int
    overdue_timers: int
    queries: int
    dead_letters: int
    problems: list[str]
    set_aside: dict[str, int]
    """For each role, how many matches it has set aside."""
    examples: list[SetAside]


def status_of(store: Store) -> Status:
    partitions = [_partition(store, n, keys) for n, keys in enumerate(store.partitions)]
    problems = [
        f"{count} of {len(partitions)} partitions have no {role}"
        for role in ESSENTIAL_ROLES
        if (count := sum(each.owners[role] is None for each in partitions))
    ]
    counts, examples = set_aside_in(store)
    problems += (f"{count} matches {FAILURES[role]}" for role, count in counts.items() if count)
    return Status(
        partitions,
        backlog=sum(each.backlog for each in partitions),
        projection_lag=sum(each.projection_lag for each in partitions),
        overdue_timers=sum(each.overdue_timers for each in partitions),
        queries=store.redis.xlen(store.keys.queries),
        dead_letters=store.redis.xlen(store.keys.dead),
        problems=problems,
        set_aside=counts,
        examples=examples,
    )


def set_aside_in(store: Store) -> tuple[dict[str, int], list[SetAside]]:
    """How many matches each role has set aside, and a few of them from each partition."""
    lists = [(role, keys.set_aside(role)) for keys in store.partitions for role in MATCH_ROLES]
    lists.append(("ratings", store.keys.ratings.table("set-aside")))
    counts = dict.fromkeys(FAILURES, 0)
    examples: list[SetAside] = []
    for (role, key), count in zip(
        lists, store.ask_all([("HLEN", k) for _, k in lists]), strict=True
    ):
        counts[role] += count
        examples += (SetAside(role, *pair) for pair in _some(store, key).items()) if count else ()
    return counts, examples


def _some(store: Store, key: str) -> dict[str, str]:
    pairs = itertools.islice(store.redis.hscan_iter(key, count=MAX_EXAMPLES), MAX_EXAMPLES)
    return {match.decode(): cause.decode() for match, cause in pairs}


class StatusGauges(Collector):
    """The installation's gauges, read at each scrape. While the server is away there are none."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def collect(self) -> Iterator[GaugeMetricFamily]:
        try:
            status = status_of(self._store)
        except STORE_ERRORS:
            return
        for name in ("backlog", "projection_lag", "overdue_timers", "queries", "dead_letters"):
            yield GaugeMetricFamily(
                f"turnlog_{name}", "See `turnlog status`", getattr(status, name)
            )
        unowned = GaugeMetricFamily("turnlog_unowned_partitions", "By role", labels=["role"])
        for role in ESSENTIAL_ROLES:
            unowned.add_metric([role], sum(each.owners[role] is None for each in status.partitions))
        yield unowned
        aside = GaugeMetricFamily("turnlog_matches_set_aside", "By role", labels=["role"])
        for role, count in status.set_aside.items():
            aside.add_metric([role], count)
        yield aside


def _partition(store: Store, number: int, keys: PartitionKeys) -> PartitionStatus:
    redis = store.redis
    reached = min(map(int, redis.hvals(keys.projections.checkpoints)), default=0)
    pipeline = store.pipeline()
    pipeline.hlen(keys.heads)
    pipeline.xlen(keys.commands)
    pipeline.zcount(keys.changes, f"({reached}", "+inf")
    pipeline.zcount(keys.timers, "-inf", store.now() - OVERDUE_MS)
    for role in LEASED_ROLES:
        pipeline.get(keys.lease(role))
    matches, backlog, lag, overdue, *tokens = pipeline.execute()
    owners = {
        role: token.decode().rpartition(" ")[0] if token else None
        for role, token in zip(LEASED_ROLES, tokens, strict=True)
    }
    causes = _some(store, keys.set_aside("projector"))
    return PartitionStatus(number, owners, matches, backlog, lag, overdue, causes)
