"""Impostor: find the one seat that does not know the word. See rulebook.md."""

from collections.abc import Sequence
from typing import Any

from turnlog_domain.kernel import (
    Command,
    Data,
    Dice,
    Event,
    Fold,
    Form,
    Game,
    Outcome,
    Private,
    Question,
    Record,
    Reveal,
    Setup,
    Step,
    Table,
    Viewer,
    Words,
    ranked,
)

WORDS = ("airport", "bakery", "circus", "harbour", "library", "museum", "orchard", "theatre")
SMALL_TALK = ("I have been there.", "It can get crowded.", "Children like it.")
LINES = 3


class Say(Command, frozen=True):
    text: str


class Done(Command, frozen=True):
    pass


class Vote(Command, frozen=True):
    suspect: int


class Guess(Command, frozen=True):
    word: str


class RoleDealt(Private, frozen=True):
    word: str | None
    """The impostor gets none."""

    def reveals_to(self, viewer: Viewer) -> bool:
        return viewer == self.seat


class Said(Event, frozen=True):
    seat: int
    text: str


class FellSilent(Event, frozen=True):
    seat: int


class Voted(Private, frozen=True):
    suspect: int


class Unmasked(Reveal, frozen=True):
    impostor: int
    votes: tuple[int, ...]
    caught: bool


class Guessed(Reveal, frozen=True):
    guess: str
    word: str


class State(Record):
    lines_left: list[int]
    votes: dict[int, int]
    talk: list[tuple[int, str]]
    word: str = ""
    impostor: int = 0
    caught: bool | None = None
    impostor_won: bool | None = None


class View(Data, frozen=True):
    role: str | None
    word: str | None
    talk: tuple[tuple[int, str], ...]


fold = Fold[State]()


@fold.on(RoleDealt)
def role_dealt(state: State, event: RoleDealt) -> None:
    if event.word is None:
        state.impostor = event.seat
    else:
        state.word = event.word


@fold.on(Said)
def said(state: State, event: Said) -> None:
    state.talk.append((event.seat, event.text))
    state.lines_left[event.seat] -= 1


@fold.on(FellSilent)
def fell_silent(state: State, event: FellSilent) -> None:
    state.lines_left[event.seat] = 0


@fold.on(Voted)
def voted(state: State, event: Voted) -> None:
    state.votes[event.seat] = event.suspect


@fold.on(Unmasked)
def unmasked(state: State, event: Unmasked) -> None:
    state.caught, state.impostor_won = event.caught, None if event.caught else True


@fold.on(Guessed)
def guessed(state: State, event: Guessed) -> None:
    state.impostor_won = event.guess.strip().casefold() == event.word


def seats_of(state: State) -> range:
    return range(len(state.lines_left))


class Talk(Question[State]):
    rule = "I2"
    prompt = "Show that you know the word, without giving it away."

    def seconds(self, state: State) -> int:
        return 60

    def asked(self, state: State) -> Sequence[int]:
        return [seat for seat in seats_of(state) if state.lines_left[seat]]

    def options(self, state: State, seat: int) -> Sequence[Command]:
        return [Done()]

    def forms(self, state: State, seat: int) -> Sequence[Form]:
        return [Form(Say(SMALL_TALK[0]), {"text": Words(1, 80, SMALL_TALK)})]

    def answer(self, table: Table[State], seat: int, command: Command) -> None:
        table.emit(Said(seat, command.text) if isinstance(command, Say) else FellSilent(seat))


class Ballot(Question[State]):
    rule = "I3"
    prompt = "Vote for the seat that you take for the impostor."

    def asked(self, state: State) -> Sequence[int]:
        return [seat for seat in seats_of(state) if seat not in state.votes]

    def options(self, state: State, seat: int) -> Sequence[Command]:
        return [Vote(other) for other in seats_of(state) if other != seat]

    def answer(self, table: Table[State], seat: int, command: Command) -> None:
        assert isinstance(command, Vote)
        table.emit(Voted(seat, command.suspect))
        if not self.asked(state := table.state):
            votes = tuple(state.votes[each] for each in seats_of(state))
            rival = max(votes.count(each) for each in seats_of(state) if each != state.impostor)
            table.emit(Unmasked(state.impostor, votes, votes.count(state.impostor) > rival))


class LastChance(Question[State]):
    rule = "I4"
    prompt = "You are caught. Guess the word."

    def asked(self, state: State) -> Sequence[int]:
        return (state.impostor,)  # It is no secret by now.

    def forms(self, state: State, seat: int) -> Sequence[Form]:
        return [Form(Guess("no idea"), {"word": Words(1, 20, WORDS)})]

    def answer(self, table: Table[State], seat: int, command: Command) -> None:
        assert isinstance(command, Guess)
        table.emit(Guessed(command.word, table.state.word))


TALK, BALLOT, LAST_CHANCE = Talk(), Ballot(), LastChance()


class Impostor(Game[State]):
    name = "impostor"
    summary = "Talk for a minute, and find the one who does not know the word."
    seats = (3, 4, 5, 6)
    commands = (Say, Done, Vote, Guess)
    state_type = State
    view_type = View
    fold = fold

    def initial(self, setup: Setup[Any, Any]) -> State:
        return State([LINES] * setup.seats, votes={}, talk=[])

    def start(self, table: Table[State], seats: Sequence[Any]) -> None:
        impostor, word = table.dice.below(len(seats)), table.dice.pick(WORDS)
        for seat in range(len(seats)):
            table.emit(RoleDealt(seat, None if seat == impostor else word))

    def step(self, state: State) -> Step[State] | None:
        if state.caught is None:
            return TALK if any(state.lines_left) else BALLOT
        return LAST_CHANCE if state.impostor_won is None else None

    def teams(self, state: State) -> Sequence[int]:
        return [int(seat == state.impostor) for seat in seats_of(state)]

    def points(self, state: State) -> Sequence[int]:
        return [int(bool(team) is state.impostor_won) for team in self.teams(state)]

    def outcome(self, state: State) -> Outcome:
        points = tuple(self.points(state))
        return Outcome(ranked(points), points, "guessed" if state.caught else "escaped")

    def view(self, state: State, viewer: Viewer) -> View:
        if viewer is None:
            return View(None, None, tuple(state.talk))
        role = ("impostor", None) if viewer == state.impostor else ("insider", state.word)
        return View(*role, tuple(state.talk))

    def redeal(self, state: State, viewer: Viewer, dice: Dice) -> None:
        if viewer in (None, state.impostor) and not (state.caught and self.step(state) is None):
            state.word = dice.pick(WORDS)
        if state.caught is None:
            if viewer != state.impostor:
                state.impostor = dice.pick([seat for seat in seats_of(state) if seat != viewer])
            for voter in state.votes.keys() - {viewer}:
                state.votes[voter] = dice.pick([seat for seat in seats_of(state) if seat != voter])
