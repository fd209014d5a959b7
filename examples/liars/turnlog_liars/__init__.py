"""Liars: two seats bid on dice of which each sees only its own. See rulebook.md."""

from collections.abc import Sequence
from typing import Any

from turnlog_domain.kernel import (
    Automatic,
    Command,
    Data,
    Dice,
    Event,
    Fold,
    Game,
    Outcome,
    Question,
    Record,
    Refusal,
    Reveal,
    Setup,
    Step,
    Table,
    Viewer,
    illegal,
    known,
    ranked,
)


class Bid(Command, frozen=True):
    count: int
    face: int


class Call(Command, frozen=True):
    pass


class DiceRolled(Event, frozen=True):
    seat: int
    faces: tuple[int, ...] = ()

    def seen_by(self, viewer: Viewer) -> Event:
        return self if viewer == self.seat else DiceRolled(self.seat)

    def reveals_to(self, viewer: Viewer) -> bool:
        return viewer == self.seat


class BidMade(Event, frozen=True):
    seat: int
    count: int
    face: int


class BidCalled(Reveal, frozen=True):
    cups: tuple[tuple[int, ...], ...]
    loser: int


class State(Record):
    dice: list[int]
    cups: list[list[int]]
    to_move: int = 0
    bid: tuple[int, int] | None = None


class View(Data, frozen=True):
    dice: tuple[int, ...]
    own_cup: tuple[int, ...]
    to_move: int
    bid: tuple[int, int] | None


fold = Fold[State]()


@fold.on(DiceRolled)
def dice_rolled(state: State, event: DiceRolled) -> None:
    state.cups[event.seat] = list(event.faces)


@fold.on(BidMade)
def bid_made(state: State, event: BidMade) -> None:
    state.bid, state.to_move = (event.count, event.face), 1 - event.seat


@fold.on(BidCalled)
def bid_called(state: State, event: BidCalled) -> None:
    state.dice[event.loser] -= 1
    state.cups, state.bid, state.to_move = [[], []], None, event.loser


class Roll(Automatic[State]):
    def run(self, table: Table[State]) -> None:
        for seat, count in enumerate(table.state.dice):
            table.emit(DiceRolled(seat, tuple(table.dice.roll() for _ in range(count))))


class Turn(Question[State]):
    rule = "L2"
    prompt = "Bid higher than the last bid, or call it."

    def asked(self, state: State) -> Sequence[int]:
        return (state.to_move,)

    def options(self, state: State, seat: int) -> Sequence[Command]:
        bids = [(count, face) for count in range(1, sum(state.dice) + 1) for face in range(1, 7)]
        higher = [Bid(*bid) for bid in bids if bid > (state.bid or (0, 0))]
        return [Call(), *higher] if state.bid else higher

    def objection(self, state: State, seat: int, command: Command) -> Refusal | None:
        if isinstance(command, Call) and state.bid is None:
            return illegal("L3", "There is no bid to call.")
        return None

    def answer(self, table: Table[State], seat: int, command: Command) -> None:
        if isinstance(command, Bid):
            table.emit(BidMade(seat, command.count, command.face))
            return
        (count, face), cups = known(table.state.bid), table.state.cups
        true = sum(cup.count(face) for cup in cups) >= count
        table.emit(BidCalled(tuple(map(tuple, cups)), loser=seat if true else 1 - seat))


TURN = Turn()


class Liars(Game[State]):
    name = "liars"
    summary = "Bid on dice that you cannot see, and call the other's bluff."
    commands = (Bid, Call)
    state_type = State
    view_type = View
    fold = fold

    def initial(self, setup: Setup[Any, Any]) -> State:
        return State(dice=[3, 3], cups=[[], []])

    def start(self, table: Table[State], seats: Sequence[Any]) -> None:
        """There is nothing to deal: the first step rolls."""

    def step(self, state: State) -> Step[State] | None:
        if 0 in state.dice:
            return None
        return TURN if state.cups[0] else Roll()

    def points(self, state: State) -> Sequence[int]:
        return state.dice

    def outcome(self, state: State) -> Outcome:
        return Outcome(ranked(state.dice), tuple(state.dice), "last_die")

    def view(self, state: State, viewer: Viewer) -> View:
        own = () if viewer is None else tuple(state.cups[viewer])
        return View(tuple(state.dice), own, state.to_move, state.bid)

    def redeal(self, state: State, viewer: Viewer, dice: Dice) -> None:
        for seat, cup in enumerate(state.cups):
            if seat != viewer:
                state.cups[seat] = [dice.roll() for _ in cup]
