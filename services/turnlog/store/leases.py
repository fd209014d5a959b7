"""Leases: which process of a role owns each partition, and when a role was last away."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from turnlog.store.server.database import Database
from turnlog.store.server.scripts import HEARTBEAT, HOLDERS, LEASE, Transaction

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


class Presence(NamedTuple):
    """What a role reports of itself with each lease, if its absence is an outage."""

    outage_ms: int
    """How long an absence must be to count as a long outage."""
    working: bool
    interrupted: int
    """When it last failed to work."""


class Outages(NamedTuple):
    """When a partition's commands last could not be queued or decided."""

    resumed: int = 0
    """The end of the last long outage."""
    interrupted: int = 0
    """The end of the last outage of any length."""
    spared: int = 0
    """Until when matches are spared from expiring: for as long again as a long outage lasted."""

    @property
    def last(self) -> int:
        return max(self.resumed, self.interrupted)


class Leases:
    def __init__(self, database: Database) -> None:
        self._database = database

    def heartbeat(self, role: str, member: Member) -> Roster:
        """Keep a process on its role's roster. This also sets the clock."""
        keys, clock = self._database.keys, self._database.clock
        self._database.keep_time()
        listed, needs = self._database.run(
            HEARTBEAT(
                [keys.members(role), keys.needs(role)], clock.dictated(), str(member), LEASE_MS
            )
        )
        described = (each.decode().rpartition(" ") for each in listed)
        return Roster(
            [Member(process, frozenset(able.split(","))) for process, _, able in described],
            {int(n): need.decode() for n, need in zip(needs[::2], needs[1::2], strict=True)},
        )

    def leave(self, role: str, member: Member) -> None:
        self._database.redis.zrem(self._database.keys.members(role), str(member))

    def require(self, role: str, partition: int, capability: str) -> None:
        """Ask for a partition to be owned by a process that has this capability."""
        self._database.redis.hset(self._database.keys.needs(role), str(partition), capability)

    def require_at_least(self, role: str, partition: int, capability: str) -> None:
        """The same, unless the partition has a need already."""
        (need := Transaction()).write(
            "HSETNX", self._database.keys.needs(role), partition, capability
        )
        self._database.apply(need)

    def hold(
        self, role: str, tokens: Mapping[int, str], new: Collection[int], presence: Presence | None
    ) -> dict[int, str]:
        """Take the `new` partitions' leases and renew the others'. Returns those that are held."""
        clock, report = self._database.clock, list[int]()
        if presence:
            report = [presence.outage_ms, int(presence.working), presence.interrupted, clock.now()]
        calls, now = [], clock.dictated()
        for number, token in tokens.items():
            keys, is_new = self._database.partitions[number], int(number in new)
            calls.append(
                LEASE([keys.lease(role), keys.state], now, token, LEASE_MS, is_new, role, *report)
            )
        granted = zip(tokens.items(), self._database.run_all(calls), strict=True)
        return dict(lease for lease, held in granted if held)

    def release(self, role: str, tokens: Mapping[int, str]) -> None:
        calls = []
        for number, token in tokens.items():
            lease, release = self._database.partitions[number].lease(role), Transaction()
            release.require(token, "GET", lease)
            release.write("DEL", lease)
            calls.append(release.call())
        self._database.run_all(calls)

    def evict(self, partition: int) -> None:
        """End a stopped worker's lease, if it has yet to run out."""
        self._database.redis.delete(self._database.partitions[partition].lease("worker"))

    def owners(self, partition: int, roles: Sequence[str]) -> dict[str, str | None]:
        """The process of each role that holds a partition, if any does."""
        leases = [self._database.partitions[partition].lease(role) for role in roles]
        tokens = self._database.run(HOLDERS(leases, self._database.clock.dictated(), LEASE_MS))
        return {
            role: token.decode().rpartition(" ")[0] if token else None
            for role, token in zip(roles, tokens, strict=True)
        }

    def outages(self, partitions: Sequence[int]) -> list[Outages]:
        states = (self._database.partitions[number].state for number in partitions)
        found = self._database.ask_all([("HMGET", key, *Outages._fields) for key in states])
        return [Outages(*(int(at or 0) for at in times or ())) for times in found]
