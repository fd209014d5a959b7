"""The three bots. Each gets its seat's view and legal commands, and never the state."""

from collections.abc import Sequence
from typing import Any

from turnlog_domain.bots.lookahead import Lookahead
from turnlog_domain.bots.search import search
from turnlog_domain.kernel import Command, Data, Dice, Game, Setup
from turnlog_domain.kernel.match.events import BotName

MAX_OPTIONS = 150
"""From a longer list, a bot weighs this many, drawn by lot."""


class Bot(Data, frozen=True):
    name: BotName
    budget: int | None = None
    """`search` starts no play-out after so many steps, each an imagined state or command."""

    def choose(
        self,
        game: Game[Any],
        setup: Setup[Any, Any],
        seat: int,
        view: Data,
        legal: Sequence[Command],
        dice: Dice,
    ) -> Command:
        if self.name == "random" or len(legal) == 1:
            return dice.pick(legal)
        options = dice.shuffled(legal)[:MAX_OPTIONS]
        ahead = Lookahead(game, setup, view, seat, dice)
        if self.name == "greedy":
            return ahead.by_worth(ahead.imagine(), seat, options)[0]
        return search(ahead, options, self.budget or ahead.strategy.budget)


def usual_bot(game: Game[Any]) -> BotName:
    return "greedy" if game.strategy else "random"
