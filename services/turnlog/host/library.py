"""The games, packs and limits that aggregates may ask for."""

from typing import Any

from turnlog import catalog
from turnlog.runtime.guard import unguarded
from turnlog.runtime.settings import Settings
from turnlog.store.packs import Packs
from turnlog_domain.aggregates import DamagedError, Periods
from turnlog_domain.kernel import Content, Game
from turnlog_domain.kernel.log.records import Header


class InstalledLibrary:
    def __init__(self, packs: Packs, settings: Settings) -> None:
        self._packs = packs
        self._stored: dict[tuple[str, str], Content] = {}
        seconds = (getattr(settings, f"{name}_seconds") for name in Periods._fields)
        self.periods = Periods(*(int(1000 * each) for each in seconds))
        catalog.bots()  # Imported now, or a slow package would hold up the first match to name it.

    def games(self) -> dict[str, Game[Any]]:
        return catalog.games()

    def bots_for(self, game: Game[Any]) -> list[str]:
        return catalog.bots_for(game)

    def shipped_pack(self, game: Game[Any]) -> Content:
        return self._keep(game, catalog.shipped_pack(game))

    def added_pack(self, game: Game[Any], name: str) -> Content | None:
        with unguarded():
            source = self._packs.source(game.name, name)
        return self._keep(game, catalog.stored_pack(game, source)) if source else None

    def rules_for(self, header: Header) -> tuple[Game[Any], Content]:
        game, key = catalog.game_for(header), (header.game, header.pack)
        if key not in self._stored:
            with unguarded():
                source = self._packs.of_match(header.match, header.pack)
            if source is None:
                raise DamagedError(f"the pack {header.pack} is missing")
            self._stored[key] = catalog.stored_pack(game, source)
        return game, self._stored[key]

    def _keep(self, game: Game[Any], content: Content) -> Content:
        """A new match may be rolled back before the commit that stores its pack."""
        self._stored[game.name, content.hash] = content
        return content
