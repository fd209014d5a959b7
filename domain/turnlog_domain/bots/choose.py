"""What a bot is, and the three that are shipped."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

from turnlog_domain.bots.lookahead import Lookahead
from turnlog_domain.bots.search import search
from turnlog_domain.kernel import Command, Data, Dice, Game, Setup

MAX_OPTIONS = 150
"""From a longer list, a bot weighs this many, drawn by lot."""


class Bot(ABC):
    """Chooses a seat's commands. One instance plays many matches, so it keeps nothing of any."""

    def plays(self, game: Game[Any]) -> bool:
        """Whether it may be seated in this game. By default it plays them all."""
        return True

    @abstractmethod
    def choose(
        self,
        game: Game[Any],
        setup: Setup[Any, Any],
        seat: int,
        view: Any,
        legal: Sequence[Command],
        dice: Dice,
    ) -> Command:
        """One of `legal`. Draw lots with `dice` only, so that a seeded match repeats."""


class RandomBot(Bot):
    def choose(
        self,
        game: Game[Any],
        setup: Setup[Any, Any],
        seat: int,
        view: Data,
        legal: Sequence[Command],
        dice: Dice,
    ) -> Command:
        return dice.pick(legal)


class GreedyBot(Bot):
    def plays(self, game: Game[Any]) -> bool:
        return game.strategy is not None

    def choose(
        self,
        game: Game[Any],
        setup: Setup[Any, Any],
        seat: int,
        view: Data,
        legal: Sequence[Command],
        dice: Dice,
    ) -> Command:
        if len(legal) == 1:
            return dice.pick(legal)
        options = dice.shuffled(legal)[:MAX_OPTIONS]
        return self._best(Lookahead(game, setup, view, seat, dice), options)

    def _best(self, ahead: Lookahead, options: Sequence[Command]) -> Command:
        return ahead.by_worth(ahead.imagine(), ahead.seat, options)[0]


class SearchBot(GreedyBot):
    def __init__(self, budget: int | None = None) -> None:
        """It starts no play-out after `budget` steps, each an imagined state or command."""
        self._budget = budget

    def _best(self, ahead: Lookahead, options: Sequence[Command]) -> Command:
        return search(ahead, options, self._budget or ahead.strategy.budget)


SHIPPED_BOTS: dict[str, Bot] = {"random": RandomBot(), "greedy": GreedyBot(), "search": SearchBot()}


def usual_bot(game: Game[Any]) -> str:
    return "greedy" if game.strategy else "random"
