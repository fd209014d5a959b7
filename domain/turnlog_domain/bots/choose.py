"""What a bot is, and the three that are shipped."""

import itertools
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

from turnlog_domain.bots.lookahead import Lookahead
from turnlog_domain.bots.search import search
from turnlog_domain.kernel import Command, Data, Dice, Form, Game, Setup, Table, known

MAX_OPTIONS = 150
"""From a longer list, a bot weighs this many, drawn by lot."""
DRAWS = 24
"""How many ways of filling in a form a bot weighs."""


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

    def fill(
        self, game: Game[Any], setup: Setup[Any, Any], seat: int, view: Any, form: Form, dice: Dice
    ) -> Sequence[Command]:
        """Ways to fill in a form, which `choose` then finds in `legal`. By default, one by lot.

        If the rules refuse the one that is chosen, the bot chooses again with the form's example.
        """
        return [form.draw(dice)]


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

    def fill(
        self, game: Game[Any], setup: Setup[Any, Any], seat: int, view: Any, form: Form, dice: Dice
    ) -> Sequence[Command]:
        imagined = known(game.strategy).imagine(setup, view, seat, dice)
        return Table(game, imagined, dice).draws(seat, form, dice, DRAWS)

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


def answer(
    bot: Bot,
    game: Game[Any],
    setup: Setup[Any, Any],
    seat: int,
    view: Any,
    legal: Sequence[Command],
    forms: Sequence[Form],
    dice: Dice,
) -> Command:
    """The bot's choice, once it has filled in the forms whose examples end `legal`."""
    if forms:
        filled = (bot.fill(game, setup, seat, view, form, dice) or [form.example] for form in forms)
        legal = [*legal[: -len(forms)], *itertools.chain.from_iterable(filled)]
    return bot.choose(game, setup, seat, view, legal, dice)


def usual_bot(game: Game[Any]) -> str:
    return "greedy" if game.strategy else "random"
