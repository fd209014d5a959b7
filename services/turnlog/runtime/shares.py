"""Sharing the partitions out among a role's processes, by lease."""

import os
import secrets
import socket
import time
from collections.abc import Mapping, Sequence
from typing import ClassVar

from turnlog.runtime import catalog
from turnlog.runtime.role import Role
from turnlog.runtime.settings import Settings
from turnlog.store.scripts import HEARTBEAT, LEASE, Call, Transaction
from turnlog.store.store import Store

TICK_SECONDS = 0.2
RENEW_SECONDS = 0.8
LEASE_MS = 3000

Members = Mapping[str, frozenset[str]]
"""Each live process, with the games and rules versions that it has."""


def owners(members: Members, needs: Mapping[int, str], partitions: int) -> list[str]:
    """Every process works the same answer out for itself, so none has to lead."""
    everyone = sorted(members)
    found = []
    for number in range(partitions):
        able = [name for name in everyone if has(members[name], needs.get(number))] or everyone
        found.append(able[number % len(able)])
    return found


def has(abilities: frozenset[str], need: str | None) -> bool:
    """A need is `game@rules`, or `game@` for any version."""
    if need is None or need in abilities:
        return True
    return need.endswith("@") and any(each.startswith(need) for each in abilities)


class SharedRole(Role):
    """A role that serves only the partitions in `held`."""

    absence_is_outage: ClassVar[bool] = False

    def __init__(self, store: Store, settings: Settings) -> None:
        super().__init__(store, settings)
        self.held: Mapping[int, str] = {}
        """Each lease's token. It is random, since a counter would roll back in a failover."""
        self._process = f"{socket.gethostname()}:{os.getpid()}:{secrets.token_hex(3)}"
        self._member = f"{self._process} {','.join(sorted(catalog.abilities()))}"
        self._members: Members = {}
        self._renewed = 0.0

    def keep_leases(self) -> None:
        """A stalled process lets its leases lapse, so that others take over."""
        if not self.stalled():
            self._tick()
        self.stopping.wait(TICK_SECONDS)

    def hand_over(self, partition: int, need: str) -> bool:
        """Ask for a partition to go to a process that has what this one lacks, if there is one."""
        elsewhere = any(has(abilities, need) for abilities in self._members.values())
        if not elsewhere or has(catalog.abilities(), need):
            return False
        self.store.redis.hset(self.store.keys.needs(self.name), str(partition), need)
        return True

    def close(self) -> None:
        self.store.redis.zrem(self.store.keys.members(self.name), self._member)
        self._release(list(self.held))

    def _tick(self) -> None:
        store, keys = self.store, self.store.keys
        store.confirm()
        beat = HEARTBEAT([keys.members(self.name), keys.needs(self.name)], self._member, LEASE_MS)
        now, listed, flat = store.run(beat)
        store.set_time(now)
        described = (member.decode().rpartition(" ") for member in listed)
        self._members = {name: frozenset(able.split(",")) for name, _, able in described}
        needs = {int(n): need.decode() for n, need in zip(flat[::2], flat[1::2], strict=True)}
        assigned = owners(self._members, needs, len(store.partitions))
        mine = [number for number, owner in enumerate(assigned) if owner == self._process]
        self._release([number for number in self.held if number not in mine])
        renew = time.monotonic() - self._renewed > RENEW_SECONDS
        tokens = {
            number: self.held.get(number) or f"{self._process} {secrets.token_hex(16)}"
            for number in mine
            if renew or number not in self.held
        }
        granted = store.run_all([self._lease(number, token) for number, token in tokens.items()])
        kept = {number: token for number, token in self.held.items() if number not in tokens}
        self.held = kept | dict(
            pair for pair, ok in zip(tokens.items(), granted, strict=True) if ok
        )
        if renew:
            self._renewed = time.monotonic()

    def _lease(self, number: int, token: str) -> Call:
        keys = self.store.partitions[number]
        outage = int(self.settings.outage_seconds * 1000) if self.absence_is_outage else ""
        new = int(number not in self.held)
        presence = (self.name, outage, int(self.working()), self.interrupted)
        return LEASE([keys.lease(self.name), keys.state], token, LEASE_MS, new, *presence)

    def _release(self, numbers: Sequence[int]) -> None:
        calls = []
        for number in numbers:
            lease, release = self.store.partitions[number].lease(self.name), Transaction()
            release.require(self.held[number], "GET", lease)
            release.write("DEL", lease)
            calls.append(release.call())
        self.held = {number: token for number, token in self.held.items() if number not in numbers}
        self.store.run_all(calls)
