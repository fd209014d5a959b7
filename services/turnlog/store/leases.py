"""Leases: which process of a role owns each partition, and when a role was last away."""

import itertools
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import NamedTuple

from turnlog.store.errors import RunningError
from turnlog.store.server.cluster import LATE
from turnlog.store.server.database import Database
from turnlog.store.server.keys import LEASED_ROLES
from turnlog.store.server.scripts import HEARTBEAT, HOLDERS, LEASE, Transaction
from turnlog_domain.aggregates import Outages

LEASE_MS = 3000


class Member(NamedTuple):
    """One live process of a role."""

    process: str
    capabilities: frozenset[str]
    """The games and rules versions that it has, each as `game@rules`."""

    def __str__(self) -> str:
        return f"{self.process} {','.join(sorted(self.capabilities))}"


class Roster(NamedTuple):
    members: list[Member]
    needs: dict[int, str]
    """For some partitions, a capability that their owner must have."""
    gateway_away: int = 0
    """See `Leases.gateway_away`."""


class Presence(NamedTuple):
    """What a role reports of itself with each lease, if its absence is an outage."""

    outage_ms: int
    """How long an absence must be to count as a long outage."""
    working: bool
    interrupted: int
    """When it last failed to work."""
    gateway_away: int
    """For how long no gateway has been there, if that counts as an outage."""


class Leases:
    def __init__(self, database: Database) -> None:
        self._database = database

    def heartbeat(self, role: str, member: Member) -> Roster:
        """Keep a process on its role's roster."""
        keys, clock = self._database.keys, self._database.clock
        names, now = [keys.members(role), keys.needs(role), keys.gateway_seen], clock.now()
        listed, needs, gateway_seen = self._database.run(
            HEARTBEAT(names, clock.dictated(), str(member), LEASE_MS)
        )
        described = (each.decode().rpartition(" ") for each in listed)
        return Roster(
            [Member(process, frozenset(able.split(","))) for process, _, able in described],
            {int(n): need.decode() for n, need in zip(needs[::2], needs[1::2], strict=True)},
            _absence(gateway_seen, now),
        )

    def gateway_away(self) -> int:
        """For how long no gateway has been there. It is 0 if one is, or if none has ever run."""
        now = self._database.clock.now()
        return _absence(self._database.redis.get(self._database.keys.gateway_seen), now)

    def leave(self, role: str, member: Member) -> None:
        self._database.redis.zrem(self._database.keys.members(role), str(member))

    def require(self, role: str, partition: int, capability: str) -> None:
        """Ask for a partition to be owned by a process that has this capability."""
        self._database.redis.hset(self._database.keys.needs(role), str(partition), capability)

    def hold(
        self, role: str, tokens: Mapping[int, str], new: Collection[int], presence: Presence | None
    ) -> dict[int, str]:
        """Take the `new` partitions' leases and renew the others'. Returns those that are held."""
        clock, report = self._database.clock, list[int]()
        if presence:
            report = [presence.outage_ms, int(presence.working), presence.interrupted, clock.now()]
            report.append(presence.gateway_away)
        calls, now = [], clock.dictated()
        for number, token in tokens.items():
            keys, is_new = self._database.partitions[number], int(number in new)
            calls.append(
                LEASE([keys.lease(role), keys.state], now, token, LEASE_MS, is_new, role, *report)
            )
        granted = zip(tokens.items(), self._database.run_apart(calls), strict=True)
        # A late answer counts as a yes, until the next renewal. That is safe, since a worker's
        # takeover and its commits both check the lease.
        return dict(lease for lease, held in granted if held is LATE or held)

    def release(self, role: str, tokens: Mapping[int, str]) -> None:
        calls = []
        for number, token in tokens.items():
            lease, release = self._database.partitions[number].lease(role), Transaction()
            release.require(token, "GET", lease)
            release.write("DEL", lease)
            calls.append(release.call())
        self._database.run_apart(calls)

    def evict(self, partition: int) -> None:
        """End a stopped worker's lease, if it has yet to run out."""
        self._database.redis.delete(self._database.partitions[partition].lease("worker"))

    def refuse_if_running(self, roster: Callable[[str], str] | None = None) -> None:
        """For the commands that need every role to have stopped. `roster` names a role's key."""
        database, roster = self._database, roster or self._database.keys.members
        alive = (now := database.clock.now() - database.clock.ahead), now + 2 * LEASE_MS
        counts = database.ask_all([("ZCOUNT", roster(role), *alive) for role in LEASED_ROLES])
        if running := ", ".join(itertools.compress(LEASED_ROLES, counts)):
            raise RunningError(f"stop every role first; these are running: {running}")

    def owners(self, partition: int, roles: Sequence[str]) -> dict[str, str | None]:
        """The process of each role that holds a partition, if any does."""
        leases = [self._database.partitions[partition].lease(role) for role in roles]
        tokens = self._database.run(HOLDERS(leases, self._database.clock.dictated(), LEASE_MS))
        return {
            role: token.decode().rpartition(" ")[0] if token else None
            for role, token in zip(roles, tokens, strict=True)
        }

    def outages(self, partition: int) -> Outages:
        state = self._database.partitions[partition].state
        [times] = self._database.ask_all([("HMGET", state, *Outages._fields)])
        return Outages(*(int(at or 0) for at in times or ()))


def _absence(seen: bytes | None, now: int) -> int:
    """A gateway reports in every second, and is taken for dead as soon as a role would be."""
    away = now - int(seen) if seen and seen.isdigit() else 0
    return away if away > LEASE_MS else 0
