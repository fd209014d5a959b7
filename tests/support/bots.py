"""Bots as another package would bring them, sound and broken."""

import threading

from turnlog_domain.bots import Bot
from turnlog_domain.games.tiles.commands import PlaceCard


class Last(Bot):
    def plays(self, game):
        return game.name == "tiles"

    def choose(self, game, setup, seat, view, legal, dice):
        return legal[-1]


class Raises(Last):
    def choose(self, *_):
        raise TimeoutError("its model did not answer")


class Cheats(Last):
    def choose(self, *_):
        return PlaceCard("none", (0, 0))


class Mumbles(Last):
    def choose(self, *_):
        return {"type": "Observe"}


class Hangs(Last):
    entered, released = threading.Event(), threading.Event()

    def choose(self, *arguments):
        self.entered.set()
        self.released.wait()
        return super().choose(*arguments)


class Unsure(Last):
    def plays(self, game):
        raise KeyError(game.name)
