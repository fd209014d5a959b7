"""The state of an installation as a whole: who owns each partition, and what is waiting."""

from typing import NamedTuple

from msgspec import Struct

from turnlog import catalog
from turnlog.protocol.desk import SetAsideMatch, WebhookCounts
from turnlog.store.errors import ArchiveAwayError
from turnlog.store.leases import LEASE_MS
from turnlog.store.operations.erasure import Erasure
from turnlog.store.server.keys import LEASED_ROLES
from turnlog.store.store import Store
from turnlog_projections import PROJECTIONS

ESSENTIAL_ROLES = LEASED_ROLES[:3]
OVERDUE_MS = 1000
UNNAMED = "no archive has been named, so nothing leaves Redis: give --archive or --data"
FAILURES = {
    "worker": "could not be played",
    "projector": "could not be projected",
    "bots": "had a bot that could not move",
    "archive": "could not be archived",
    "matchmaker": "could not be settled with their players",
    "ratings": "could not be rated",
}


class PartitionStatus(Struct):
    partition: int
    owners: dict[str, str | None]
    matches: int
    backlog: int
    """Commands that wait for the worker."""
    projection_lag: int
    """Matches whose latest change is not yet projected."""
    overdue_timers: int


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
    examples: list[SetAsideMatch]
    projections: dict[str, int]
    """For each installed projection, as `name@version`, the changes that it has yet to take in."""
    replicas: int
    """How many are connected. On a Cluster, to the primary that has the fewest."""
    archive: str | None
    """Its address, once the installation has one."""
    archive_away: bool
    notes: list[str]
    """What an operator should know, although the service works."""
    webhooks: WebhookCounts

    def unowned(self, role: str) -> int:
        return sum(each.owners[role] is None for each in self.partitions)


class _Lags(NamedTuple):
    """How far the archive is behind."""

    recorded: dict[int, int] | None
    """For each partition, the last change that the archive has. None if it is away."""
    shards: dict[int, int]
    """For each shard, the changes that the built-in projections have yet to take in."""
    installed: dict[str, int]
    webhooks: WebhookCounts = WebhookCounts()


def status_of(store: Store) -> Status:
    database, link = store.database, store.archive.link
    counts, examples = store.set_aside.summary()
    archive, lags, problems = link.registration(), _Lags({}, {}, {}), []
    try:
        lags = link.promptly(lambda: _lags(store)) if archive.ready else lags
    except ArchiveAwayError as error:
        lags = _Lags(None, {}, {})
        problems.append(str(error))
    partitions = [
        _partition(store, n, count, lags) for n, count in enumerate(store.events.counts())
    ]
    replicas = store.replication.survey()
    status = Status(
        partitions,
        backlog=sum(each.backlog for each in partitions),
        projection_lag=sum(each.projection_lag for each in partitions),
        overdue_timers=sum(each.overdue_timers for each in partitions),
        queries=database.redis.xlen(database.keys.queries),
        dead_letters=database.redis.xlen(database.keys.dead),
        problems=problems,
        set_aside=counts,
        examples=examples,
        projections=lags.installed,
        replicas=replicas.connected,
        archive=archive.address or None,
        archive_away=lags.recorded is None,
        webhooks=lags.webhooks,
        notes=[*replicas.risks(), *_clock_notes(database.clock.ahead)],
    )
    if not archive.named:
        status.notes.append(UNNAMED)
    is_held = store.leases.outages(0).last > database.clock.now() - LEASE_MS
    if is_held and (away := store.leases.gateway_away()):
        status.notes.append(f"no gateway has run for {away // 1000} s, so clocks are held")
    for role in ESSENTIAL_ROLES:
        if count := status.unowned(role):
            status.problems.append(f"{count} of {len(partitions)} partitions have no {role}")
    status.problems += (f"{n} matches {FAILURES[role]}" for role, n in counts.items() if n)
    if count := lags.webhooks.given_up:
        status.problems.append(f"{count} webhooks were given up on: see `turnlog webhooks`")
    if key := database.redis.get(database.keys.dissent):
        status.problems.append(f"workers disagree about the seal key: one still has {key.decode()}")
    if cause := Erasure(database).failure():
        status.problems.append(f"an erased name may be left in an append-only file: {cause}")
    if cause := replicas.shortage():
        status.problems.append(f"commands wait, because {cause}")
    return status


def _clock_notes(ahead: int) -> list[str]:
    if not ahead:
        return []
    way = "back" if ahead > 0 else "forward"
    return [f"the server's clock was stepped {way}, and is {abs(ahead) // 1000} s from our time"]


def _lags(store: Store) -> _Lags:
    archive, positions = store.archive, store.archive.models.positions()
    last = positions["changes"]

    def behind(checkpoint: str) -> dict[int, int]:
        reached = ((shard, positions[checkpoint].get(shard, 0)) for shard in last)
        return {n: archive.changes.count_after(n, at) if at < last[n] else 0 for n, at in reached}

    known = {
        (g.name, g.version): g for g in archive.models.generations() if g.state != "rebuilding"
    }
    expected = [
        (each.name, each.version) for each in (PROJECTIONS | catalog.projections()).values()
    ]
    lags = {
        key: behind(known[key].checkpoint if key in known else "") for key in {*known, *expected}
    }
    built_in = [lag for (name, _), lag in lags.items() if name in PROJECTIONS]
    unrecorded = sum(_unrecorded(store, n, positions["recorded"]) for n in store.partitions)
    installed = {
        f"{name}@{version}": sum(lag.values()) + unrecorded
        for (name, version), lag in sorted(lags.items())
        if name not in PROJECTIONS
    }
    return _Lags(
        positions["recorded"],
        {n: max(lag[n] for lag in built_in) for n in last},
        installed,
        archive.webhooks.counts(store.clock.now()),
    )


def _unrecorded(store: Store, number: int, recorded: dict[int, int] | None) -> int:
    """Without the archive's word, this goes by what Redis last noted for it."""
    keys, redis = store.database.partitions[number], store.database.redis
    after = recorded.get(number) if recorded is not None else redis.hget(keys.state, "recording")
    return int(redis.zcount(keys.changes, f"({int(after or 0)}", "+inf"))


def _partition(store: Store, number: int, matches: int, lags: _Lags) -> PartitionStatus:
    keys, count = store.database.partitions[number], len(store.partitions)
    backlog, overdue = store.database.ask_all(
        [("XLEN", keys.commands), ("ZCOUNT", keys.timers, "-inf", store.clock.now() - OVERDUE_MS)]
    )
    unprojected = sum(lag for shard, lag in lags.shards.items() if shard % count == number)
    lag = _unrecorded(store, number, lags.recorded) + unprojected
    owners = store.leases.owners(number, LEASED_ROLES)
    return PartitionStatus(number, owners, matches, backlog, lag, overdue)
