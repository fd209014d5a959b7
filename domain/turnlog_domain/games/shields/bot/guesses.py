"""Random guesses at hidden cards, weighted by how often the pack's ready decks hold them."""

import bisect

from turnlog_domain.games.shields.content.cards import MAX_VITALITY
from turnlog_domain.games.shields.content.pack import ShieldsContent
from turnlog_domain.games.shields.state import Side, Stage
from turnlog_domain.kernel import Dice


class Guesser:
    def __init__(self, content: ShieldsContent, dice: Dice) -> None:
        self._content = content
        self._dice = dice

    def card(self) -> str:
        return self._dice.pick(self._content.stock)

    def cards(self, count: int) -> list[str]:
        return self._dice.pick_each([self._content.stock] * count)

    def creatures(self, count: int, room: int = MAX_VITALITY) -> list[str]:
        """Guess a sorted stack of `count` creatures, within `room` vitality if that can be done."""
        stock = self._content.creature_stock
        drawn: list[str] = []
        for to_come in reversed(range(count)):
            most = room - to_come * stock[0].number
            fitting = bisect.bisect_right(stock, most, key=lambda creature: creature.number)
            # Players field their better creatures, so take the stronger of two.
            creature = stock[max(self._dice.below(max(1, fitting)) for _ in range(2))]
            room -= creature.number
            drawn.append(creature.name)
        return sorted(drawn)

    def beside(self, shown: list[str], count: int) -> list[str]:
        """Guess the rest of a stack, of which some creatures have been shown."""
        return self.creatures(count, MAX_VITALITY - self._content.vitality(shown))

    def pick(self, side: Side, stage: Stage) -> str | None:
        """Guess which creature a side has picked in secret."""
        if stage == "primary":
            return self._dice.pick(side.waiting)
        creatures = self._content.creatures
        able = [card for card in side.waiting if creatures[card].command is not None]
        return self._dice.pick([None, *able])
