"""The names of the players whom open sockets show, kept fresh so that an erased one goes."""

import asyncio
import contextlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from weakref import WeakValueDictionary

from turnlog.client import Client, RefusedError
from turnlog.client.connection import LOST
from turnlog_domain.kernel.match.events import Place

REFRESH_SECONDS = 2
GATHER_SECONDS = 0.03
"""The sockets that want names within this time share one query, as a crowd that comes back does."""
FIRST_LOOK_SECONDS = 1
"""Play does not wait longer than this for a name: the id will do."""
LATER_LOOK_SECONDS = 5
NAMES_AT_ONCE = 200


@dataclass
class Name:
    text: str = ""


class Names:
    """A name is looked up again and again, for as long as some socket holds it."""

    def __init__(self, client: Client) -> None:
        self._client = client
        self._held: WeakValueDictionary[str, Name] = WeakValueDictionary()
        self._wanted: set[str] = set()
        self._next_look: asyncio.Task[None] | None = None

    async def hold(self, players: Sequence[str]) -> dict[str, Name]:
        held = {player: self._held.setdefault(player, Name()) for player in players}
        self._wanted.update(players)
        self._next_look = self._next_look or asyncio.create_task(self._look_up_wanted())
        await asyncio.shield(self._next_look)
        return held

    async def keep_fresh(self) -> None:
        """A name that cannot be confirmed is dropped, since it may have been erased."""
        while True:
            await asyncio.sleep(REFRESH_SECONDS)
            players = list(self._held)
            for at in range(0, len(players), NAMES_AT_ONCE):
                if not await self._look_up(players[at : at + NAMES_AT_ONCE], LATER_LOOK_SECONDS):
                    self._set(players[at:], {})
                    break

    async def _look_up_wanted(self) -> None:
        await asyncio.sleep(GATHER_SECONDS)
        players, self._wanted, self._next_look = list(self._wanted), set(), None
        pages = (players[at : at + NAMES_AT_ONCE] for at in range(0, len(players), NAMES_AT_ONCE))
        await asyncio.gather(*(self._look_up(page, FIRST_LOOK_SECONDS) for page in pages))

    async def _look_up(self, players: Sequence[str], seconds: float) -> bool:
        with contextlib.suppress(RefusedError, TimeoutError, *LOST):
            async with asyncio.timeout(seconds):
                self._set(players, (await self._client.query("GetNames", players=players))["names"])
                return True
        return False

    def _set(self, players: Iterable[str], found: dict[str, str]) -> None:
        for player in players:
            if name := self._held.get(player):
                name.text = found.get(player, "")


class Called:
    """What one socket calls the players of its match."""

    def __init__(self, names: Names) -> None:
        self._names = names
        self._held: dict[str, Name] = {}

    def known_at(self, places: Iterable[Place]) -> dict[str, str] | None:
        """The names by player, or None if some must first be looked up."""
        for place in places:
            if place.player and place.player not in self._held:
                return None
        return {player: name.text for player, name in self._held.items()}

    async def look_up(self, places: Iterable[Place]) -> None:
        new = [each.player for each in places if each.player and each.player not in self._held]
        self._held |= await self._names.hold(new)
