"""Telling the sockets that ask which seats of their match are connected.

A seat is connected while anyone listens for its updates, which Redis knows already. So nothing is
written or relayed, and the seats of a gateway that dies go with its connection.
"""

import asyncio
import itertools
from dataclasses import dataclass
from typing import NoReturn

import msgspec

from turnlog.client.connection import LOST
from turnlog.client.follower import Follower
from turnlog.gateway.following.relay import Relay
from turnlog.gateway.following.websocket import Socket
from turnlog.gateway.messages import Present
from turnlog.runtime.logs import log
from turnlog.store.errors import cause_of, is_transient

PAUSE_SECONDS = 3.0
MATCHES_AT_ONCE = 100
REST_SECONDS = 0.05
"""After so many matches, so that looking takes a small share of the time however many there are."""

_encode = msgspec.json.Encoder().encode


@dataclass(eq=False, slots=True)
class Onlooker:
    match: str
    seats: int
    socket: Socket
    follower: Follower
    shown: list[bool] | None = None

    def show(self, connected: list[bool]) -> None:
        """A socket that is slow to read, or is catching up, is told at a later look."""
        if connected != self.shown and self.follower.is_listening and not self.socket.is_full:
            self.shown = connected
            self.socket.send(_encode(Present(self.match, connected)))


class Presence:
    def __init__(self, client: Relay) -> None:
        self._client = client
        self._onlookers: dict[str, set[Onlooker]] = {}

    def add(self, onlooker: Onlooker) -> None:
        """Its socket must have been let into the match."""
        self._onlookers.setdefault(onlooker.match, set()).add(onlooker)

    def remove(self, onlooker: Onlooker) -> None:
        (others := self._onlookers[onlooker.match]).remove(onlooker)
        if not others:
            del self._onlookers[onlooker.match]

    async def keep_fresh(self) -> NoReturn:
        has_warned = False
        while True:
            await asyncio.sleep(PAUSE_SECONDS)
            matches = list(self._onlookers)
            for at in range(0, len(matches), MATCHES_AT_ONCE):
                await asyncio.sleep(REST_SECONDS if at else 0)
                try:
                    await self._look_at(matches[at : at + MATCHES_AT_ONCE])
                except LOST as error:
                    if not (is_transient(error) or has_warned):
                        log.warning("cannot tell who is connected", cause=cause_of(error))
                        has_warned = True

    async def _look_at(self, matches: list[str]) -> None:
        """A follower stops listening once its match has ended, and so that match is passed over."""
        sizes = {}
        for match in matches:
            for onlooker in self._onlookers.get(match, ()):
                if onlooker.follower.is_listening:
                    sizes[match] = onlooker.seats
                    break
        seats = [(match, seat) for match, size in sizes.items() for seat in range(size)]
        found = iter(await self._client.listened_for(seats))
        for match, size in sizes.items():
            connected = list(itertools.islice(found, size))
            for onlooker in self._onlookers.get(match, ()):
                onlooker.show(connected)
