"""Sharing the partitions out among a role's processes. Each holds its share by lease."""

import os
import socket
from collections.abc import Mapping
from random import Random

from turnlog import catalog
from turnlog.runtime.clock import ServerClock
from turnlog.store.leases import Member, Presence, Roster
from turnlog.store.store import Store

TICK_SECONDS = 0.2
RENEW_SECONDS = 0.8


def owners(roster: Roster, partitions: int) -> list[str]:
    """The process that should own each partition.

    All work the same answer out for themselves, so none has to lead.
    """
    everyone = sorted(roster.members)
    found = []
    for number in range(partitions):
        able = [each for each in everyone if has(each, roster.needs.get(number))] or everyone
        found.append(able[number % len(able)].process)
    return found


def has(member: Member, need: str | None) -> bool:
    """Whether a process has a game. `need` is `game@rules`, or `game@` for any version."""
    if need is None or need in member.capabilities:
        return True
    return need.endswith("@") and any(each.startswith(need) for each in member.capabilities)


class Share:
    def __init__(self, role: str, store: Store, clock: ServerClock, random: Random) -> None:
        self._role = role
        self._store = store
        self._clock = clock
        self._random = random
        self.held: Mapping[int, str] = {}
        """Each lease's token. It is random, since a counter would roll back in a failover."""
        process = f"{socket.gethostname()}:{os.getpid()}:{random.randbytes(3).hex()}"
        self._member = Member(process, catalog.capabilities())
        self._roster = Roster([], {})
        self._renew_at = 0.0

    @property
    def gateway_away(self) -> int:
        """As of the last tick."""
        return self._roster.gateway_away

    def tick(self, presence: Presence | None) -> None:
        """Give up the partitions that are now another's, take our own, and renew their leases."""
        store, process = self._store, self._member.process
        store.database.do_apart(store.confirm, store.database.keep_time, self._report_in)
        if not self._roster.members:
            return
        assigned = owners(self._roster, len(store.partitions))
        mine = [number for number, owner in enumerate(assigned) if owner == process]
        self._release({n: token for n, token in self.held.items() if n not in mine})
        new = {
            n: f"{process} {self._random.randbytes(16).hex()}" for n in mine if n not in self.held
        }
        if self._clock.elapsed() < self._renew_at:
            self.held = {**self.held, **store.leases.hold(self._role, new, new, presence)}
        else:
            self.held = store.leases.hold(self._role, {**self.held, **new}, new, presence)
            self._renew_at = self._clock.elapsed() + RENEW_SECONDS

    def hand_over(self, partition: int, need: str) -> bool:
        """Ask for a partition to go to a process that has what this one lacks, if there is one."""
        if has(self._member, need) or not any(has(each, need) for each in self._roster.members):
            return False
        self._store.leases.require(self._role, partition, need)
        return True

    def leave(self) -> None:
        self._store.leases.leave(self._role, self._member)
        self._release(self.held)

    def _report_in(self) -> None:
        self._roster = self._store.leases.heartbeat(self._role, self._member)

    def _release(self, leases: Mapping[int, str]) -> None:
        self.held = {number: token for number, token in self.held.items() if number not in leases}
        self._store.leases.release(self._role, leases)
