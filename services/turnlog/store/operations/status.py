"""The state of an installation as a whole: who owns each partition, and what is waiting."""

from msgspec import Struct

from turnlog import catalog
from turnlog.store.leases import Leases
from turnlog.store.operations.erasure import Erasure
from turnlog.store.operations.set_aside import Example, SetAside
from turnlog.store.reads.read_models import PartitionModels
from turnlog.store.server.database import Database
from turnlog.store.server.replication import Replication
from turnlog_projections import PROJECTIONS

LEASED_ROLES = ("worker", "effects", "projector", "bots", "archive", "matchmaker")
ESSENTIAL_ROLES = LEASED_ROLES[:3]
OVERDUE_MS = 1000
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
    examples: list[Example]
    projections: dict[str, int]
    """For each installed projection, as `name@version`, the changes that it has yet to take in."""
    replicas: int
    """How many are connected. On a Cluster, to the primary that has the fewest."""
    notes: list[str]
    """What an operator should know, although the service works."""

    def unowned(self, role: str) -> int:
        return sum(each.owners[role] is None for each in self.partitions)


def status_of(database: Database, set_aside: SetAside, replication: Replication) -> Status:
    counts, examples = set_aside.summary()
    partitions = [_partition(database, n) for n in range(len(database.partitions))]
    replicas = replication.survey()
    status = Status(
        partitions,
        backlog=sum(each.backlog for each in partitions),
        projection_lag=sum(each.projection_lag for each in partitions),
        overdue_timers=sum(each.overdue_timers for each in partitions),
        queries=database.redis.xlen(database.keys.queries),
        dead_letters=database.redis.xlen(database.keys.dead),
        problems=[],
        set_aside=counts,
        examples=examples,
        projections=_installed_lags(database),
        replicas=replicas.connected,
        notes=[*replicas.risks(), *_clock_notes(database.clock.ahead)],
    )
    for role in ESSENTIAL_ROLES:
        if count := status.unowned(role):
            status.problems.append(f"{count} of {len(partitions)} partitions have no {role}")
    status.problems += (f"{n} matches {FAILURES[role]}" for role, n in counts.items() if n)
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


def _installed_lags(database: Database) -> dict[str, int]:
    numbers = range(len(database.partitions))
    reached = [PartitionModels(database, number, False).installed() for number in numbers]
    names = {each.id for each in catalog.projections().values()}.union(*reached)
    places = list(zip(database.partitions, reached, strict=True))
    return {
        name: sum(
            database.ask_all(
                [("ZCOUNT", k.changes, f"({at.get(name, 0)}", "+inf") for k, at in places]
            )
        )
        for name in sorted(names)
    }


def _partition(database: Database, number: int) -> PartitionStatus:
    keys = database.partitions[number]
    checkpoints = database.redis.hmget(keys.projections.checkpoints, list(PROJECTIONS))
    streams, players, backlog, lag, overdue = database.ask_all(
        [
            ("HLEN", keys.heads),
            ("HLEN", keys.names),
            ("XLEN", keys.commands),
            ("ZCOUNT", keys.changes, f"({min(int(each or 0) for each in checkpoints)}", "+inf"),
            ("ZCOUNT", keys.timers, "-inf", database.clock.now() - OVERDUE_MS),
        ]
    )
    owners = Leases(database).owners(number, LEASED_ROLES)
    return PartitionStatus(number, owners, streams - players, backlog, lag, overdue)
