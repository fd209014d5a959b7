"""Trying commands out on states imagined from a seat's view."""

from collections.abc import Hashable, Sequence
from typing import Any

from turnlog_domain.kernel import Command, Data, Dice, Game, Setup, Table, known
from turnlog_domain.kernel.match.codec import codec_of

WIN = 3.0
"""What a won game is worth beside an evaluation, whose clear lead is about 1."""


class World(Data, frozen=True):
    """One guess at the hidden state and the dice. Options are compared in the same worlds."""

    state: bytes
    dice_key: bytes
    turn: Hashable


class Lookahead:
    """Tries out commands for a seat. It counts steps, not time, so that a search is repeatable."""

    def __init__(
        self, game: Game[Any], setup: Setup[Any, Any], view: Data, seat: int, dice: Dice
    ) -> None:
        self.game = game
        self.strategy = known(game.strategy)
        self.seat = seat
        self.dice = dice
        self.steps = 0
        self._codec = codec_of(game)
        self._judge = self.strategy.evaluate
        self._setup = setup
        self._view = view

    def look_further(self) -> None:
        """Judge states by the strategy's foresight from now on."""
        self._judge = self.strategy.foresee

    def imagine(self) -> World:
        self.steps += 1
        state = self.strategy.imagine(self._setup, self._view, self.seat, self.dice)
        return self.fork(state, self.dice)

    def fork(self, state: object, dice: Dice) -> World:
        key = dice.below(1 << 32).to_bytes(4)
        return World(self._codec.freeze(state), key, self.strategy.turn(state))

    def after(self, world: World, seat: int, command: Command) -> Table[Any]:
        self.steps += 1
        state = self._codec.thaw(world.state, self._setup.content)
        table = Table(self.game, state, Dice(world.dice_key))
        table.play(seat, command)
        table.settle()
        return table

    def worth(self, table: Table[Any], seat: int) -> float:
        standing = self._judge(table.state, seat)
        if not table.over:
            return standing
        outcome = table.outcome()
        ranks = known(outcome.ranks)
        teams = outcome.teams or range(len(ranks))
        rivals = [rank for rank, team in zip(ranks, teams, strict=True) if team != teams[seat]]
        if not rivals:
            return (WIN if ranks[seat] == 1 else -WIN) + standing / 100
        edge = sum((rank > ranks[seat]) - (rank < ranks[seat]) for rank in rivals)
        return WIN * edge / len(rivals) + standing / 100

    def by_worth(self, world: World, seat: int, options: Sequence[Command]) -> list[Command]:
        """The options, best first by the state that each leads to. Ties keep their order."""
        return sorted(options, key=lambda each: -self.worth(self.after(world, seat, each), seat))
