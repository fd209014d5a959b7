"""Impostor: hidden roles, a timed talk and free text. rulebook.md has the rules in words."""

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
    known,
    ranked,
)

WORDS = ("airport", "bakery", "circus", "harbour", "library", "museum", "orchard", "theatre")
SMALL_TALK = ("I go there often.", "It can be crowded.", "I went there as a child.")
SECONDS, LINES, LINE_LENGTH = 60, 3, 80


class Say(Command, frozen=True):
    text: str


class Done(Command, frozen=True):
    pass


class Vote(Command, frozen=True):
    suspect: int


class Guess(Command, frozen=True):
    word: str


class RolesDealt(Event, frozen=True):
    """The impostor is told who it is, and every other seat is told the word."""

    impostor: int | None = None
    word: str | None = None

    def seen_by(self, viewer: Viewer) -> Event:
        if viewer == self.impostor:
            return RolesDealt(impostor=viewer)
        return RolesDealt() if viewer is None else RolesDealt(word=self.word)

    def reveals_to(self, viewer: Viewer) -> bool:
        return viewer is not None


class Said(Event, frozen=True):
    seat: int
    text: str


class FellSilent(Event, frozen=True):
    seat: int


class Voted(Private, frozen=True):
    suspect: int


class Unmasked(Reveal, frozen=True):
    impostor: int
    votes: tuple[int, ...]  # How many each seat got.
    caught: bool


class Guessed(Reveal, frozen=True):
    guess: str
    word: str


class State(Record):
    seats: int
    talking: list[int]
    lines: list[tuple[int, str]]
    votes: dict[int, int]
    impostor: int | None = None
    word: str | None = None
    caught: bool | None = None
    guess: str | None = None


class View(Data, frozen=True):
    word: str | None
    impostor: int | None
    lines: tuple[tuple[int, str], ...]


fold = Fold[State]()


@fold.on(RolesDealt)
def roles_dealt(state: State, event: RolesDealt) -> None:
    state.impostor, state.word = event.impostor, event.word


@fold.on(Said)
def said(state: State, event: Said) -> None:
    state.lines.append((event.seat, event.text))


@fold.on(FellSilent)
def fell_silent(state: State, event: FellSilent) -> None:
    state.talking.remove(event.seat)


@fold.on(Voted)
def voted(state: State, event: Voted) -> None:
    state.votes[event.seat] = event.suspect


@fold.on(Unmasked)
def unmasked(state: State, event: Unmasked) -> None:
    state.caught = event.caught


@fold.on(Guessed)
def guessed(state: State, event: Guessed) -> None:
    state.guess = event.guess


class Talk(Question[State]):
    rule = "I2"
    prompt = "Talk about the word, without giving it away."

    def seconds(self, state: State) -> int:
        return SECONDS

    def asked(self, state: State) -> Sequence[int]:
        return state.talking

    def options(self, state: State, seat: int) -> Sequence[Command]:
        return [Done()]

    def forms(self, state: State, seat: int) -> Sequence[Form]:
        if sum(speaker == seat for speaker, _ in state.lines) == LINES:
            return []
        return [Form(Say(SMALL_TALK[0]), {"text": Words(1, LINE_LENGTH, SMALL_TALK)})]

    def answer(self, table: Table[State], seat: int, command: Command) -> None:
        table.emit(Said(seat, command.text) if isinstance(command, Say) else FellSilent(seat))


class Ballot(Question[State]):
    rule = "I3"
    prompt = "Vote for the seat that you take for the impostor."

    def asked(self, state: State) -> Sequence[int]:
        return [seat for seat in range(state.seats) if seat not in state.votes]

    def options(self, state: State, seat: int) -> Sequence[Command]:
        # The next seat comes first, so that default votes single nobody out.
        return [Vote((seat + offset) % state.seats) for offset in range(1, state.seats)]

    def answer(self, table: Table[State], seat: int, command: Command) -> None:
        assert isinstance(command, Vote)
        table.emit(Voted(seat, command.suspect))
        if not self.asked(state := table.state):
            votes = tuple(list(state.votes.values()).count(each) for each in range(state.seats))
            accused = [each for each, count in enumerate(votes) if count == max(votes)]
            table.emit(Unmasked(known(state.impostor), votes, caught=accused == [state.impostor]))


class LastChance(Question[State]):
    rule = "I4"
    prompt = "You are caught. Guess the word."

    def asked(self, state: State) -> Sequence[int]:
        return [known(state.impostor)]

    def forms(self, state: State, seat: int) -> Sequence[Form]:
        return [Form(Guess("no idea"), {"word": Words(1, 20, WORDS)})]

    def answer(self, table: Table[State], seat: int, command: Command) -> None:
        assert isinstance(command, Guess)
        table.emit(Guessed(command.word.strip().casefold(), known(table.state.word)))


TALK, BALLOT, LAST_CHANCE = Talk(), Ballot(), LastChance()


class Impostor(Game[State]):
    name = "impostor"
    summary = "Talk about a secret word, and find the one who does not know it."
    seats = (3, 4, 5, 6)
    commands = (Say, Done, Vote, Guess)
    state_type = State
    view_type = View
    fold = fold

    def initial(self, setup: Setup[Any, Any]) -> State:
        return State(setup.seats, talking=list(range(setup.seats)), lines=[], votes={})

    def start(self, table: Table[State], seats: Sequence[Any]) -> None:
        table.emit(RolesDealt(table.dice.below(len(seats)), table.dice.pick(WORDS)))  # I1

    def step(self, state: State) -> Step[State] | None:
        if state.talking:
            return TALK
        if state.caught is None:
            return BALLOT
        return LAST_CHANCE if state.caught and state.guess is None else None

    def teams(self, state: State) -> Sequence[int]:
        return [int(seat == state.impostor) for seat in range(state.seats)]

    def points(self, state: State) -> Sequence[int]:
        winners = None if self.step(state) else int(not state.caught or state.guess == state.word)
        return [int(team == winners) for team in self.teams(state)]

    def outcome(self, state: State) -> Outcome:
        points = tuple(self.points(state))
        reason = "guessed" if state.guess == state.word else "caught" if state.caught else "escaped"
        return Outcome(ranked(points), points, reason)

    def fielded(self, state: State, seat: int) -> list[tuple[str, str]]:
        return [("faction", "impostor" if seat == state.impostor else "team")]

    def view(self, state: State, viewer: Viewer) -> View:
        knows_word = viewer not in (None, state.impostor) or not self.step(state)
        impostor = state.impostor if viewer == state.impostor or state.caught is not None else None
        return View(state.word if knows_word else None, impostor, tuple(state.lines))

    def redeal(self, state: State, viewer: Viewer, dice: Dice) -> None:
        if viewer in (None, state.impostor) and self.step(state):
            state.word = dice.pick(WORDS)
        if state.caught is None:
            if viewer != state.impostor:
                state.impostor = dice.pick([seat for seat in range(state.seats) if seat != viewer])
            for voter in sorted(state.votes.keys() - {viewer}):
                state.votes[voter] = (voter + dice.roll(state.seats - 1)) % state.seats
