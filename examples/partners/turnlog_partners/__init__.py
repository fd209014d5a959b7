"""Partners: two teams of two pass cards and take tricks. See rulebook.md."""

from collections.abc import Sequence
from typing import Any

from turnlog_domain.kernel import (
    CardsDrawn,
    Command,
    Data,
    Dice,
    Event,
    Fold,
    Form,
    Game,
    Outcome,
    Question,
    Record,
    Refusal,
    Reveal,
    Setup,
    Several,
    Step,
    Table,
    Viewer,
    illegal,
    ranked,
)

SEATS = range(4)
DECK = [f"{suit}{number}" for suit in "♣♦♥♠" for number in range(1, 6)]


class PassCards(Command, frozen=True):
    cards: tuple[str, ...]


class PlayCard(Command, frozen=True):
    card: str


class CardsChosen(Event, frozen=True):
    seat: int
    cards: tuple[str, ...] = ()

    def seen_by(self, viewer: Viewer) -> Event:
        return self if viewer == self.seat else CardsChosen(self.seat)


class CardPlayed(Reveal, frozen=True):
    seat: int
    card: str


class TrickTaken(Event, frozen=True):
    seat: int


class State(Record):
    hands: list[list[str]]
    passed: list[list[str]]
    trick: list[str]
    tricks: list[int]
    """By team."""
    leader: int = 0


class View(Data, frozen=True):
    hand: tuple[str, ...]
    trick: tuple[str, ...]
    leader: int
    tricks_by_team: tuple[int, ...]


fold = Fold[State]()


@fold.on(CardsDrawn)
def cards_drawn(state: State, event: CardsDrawn) -> None:
    state.hands[event.seat] = sorted([*state.hands[event.seat], *event.cards])


@fold.on(CardsChosen)
def cards_chosen(state: State, event: CardsChosen) -> None:
    state.hands[event.seat] = [card for card in state.hands[event.seat] if card not in event.cards]
    state.passed[event.seat] = list(event.cards)


@fold.on(CardPlayed)
def card_played(state: State, event: CardPlayed) -> None:
    state.hands[event.seat].remove(event.card)
    state.trick.append(event.card)


@fold.on(TrickTaken)
def trick_taken(state: State, event: TrickTaken) -> None:
    state.tricks[event.seat % 2] += 1
    state.trick, state.leader = [], event.seat


class Passing(Question[State]):
    rule = "P2"
    prompt = "Choose two cards for your partner."

    def asked(self, state: State) -> Sequence[int]:
        return [seat for seat in SEATS if not state.passed[seat]]

    def forms(self, state: State, seat: int) -> Sequence[Form]:
        hand = tuple(state.hands[seat])
        return [Form(PassCards(hand[:2]), {"cards": Several(2, 2, hand)})]

    def answer(self, table: Table[State], seat: int, command: Command) -> None:
        assert isinstance(command, PassCards)
        table.emit(CardsChosen(seat, command.cards))
        if all(table.state.passed):
            for giver, cards in enumerate(table.state.passed):
                table.emit(CardsDrawn((giver + 2) % 4, 2, tuple(cards)))


class Playing(Question[State]):
    rule = "P3"
    prompt = "Play a card."

    def asked(self, state: State) -> Sequence[int]:
        return ((state.leader + len(state.trick)) % 4,)

    def options(self, state: State, seat: int) -> Sequence[Command]:
        following = [card for card in state.hands[seat] if follows(card, state.trick)]
        return [PlayCard(card) for card in following or state.hands[seat]]

    def objection(self, state: State, seat: int, command: Command) -> Refusal | None:
        is_held = isinstance(command, PlayCard) and command.card in state.hands[seat]
        if is_held and command not in self.options(state, seat):
            return illegal("P3", "You must follow suit.")
        return None

    def answer(self, table: Table[State], seat: int, command: Command) -> None:
        assert isinstance(command, PlayCard)
        table.emit(CardPlayed(seat, command.card))
        if len(trick := table.state.trick) == 4:
            highest = max(card for card in trick if follows(card, trick))  # P4
            table.emit(TrickTaken((table.state.leader + trick.index(highest)) % 4))


def follows(card: str, trick: Sequence[str]) -> bool:
    return not trick or card[0] == trick[0][0]


PASSING, PLAYING = Passing(), Playing()


class Partners(Game[State]):
    name = "partners"
    summary = "Pass two cards to your partner, and take the most tricks together."
    seats = (4,)
    commands = (PassCards, PlayCard)
    state_type = State
    view_type = View
    fold = fold

    def initial(self, setup: Setup[Any, Any]) -> State:
        return State([[] for _ in SEATS], [[] for _ in SEATS], trick=[], tricks=[0, 0])

    def start(self, table: Table[State], seats: Sequence[Any]) -> None:
        deck = table.dice.shuffled(DECK)
        for seat in SEATS:
            table.emit(CardsDrawn(seat, 5, tuple(deck[seat::4])))

    def step(self, state: State) -> Step[State] | None:
        if not all(state.passed):
            return PASSING
        return PLAYING if any(state.hands) else None

    def teams(self, state: State) -> Sequence[int]:
        return (0, 1, 0, 1)

    def points(self, state: State) -> Sequence[int]:
        return [state.tricks[team] for team in self.teams(state)]

    def outcome(self, state: State) -> Outcome:
        points = tuple(self.points(state))
        return Outcome(ranked(points), points, "last_trick")

    def view(self, state: State, viewer: Viewer) -> View:
        hand = () if viewer is None else tuple(state.hands[viewer])
        return View(hand, tuple(state.trick), state.leader, tuple(state.tricks))

    def redeal(self, state: State, viewer: Viewer, dice: Dice) -> None:
        """The other seats' cards change places, but for those that the viewer passed."""
        known = [] if viewer is None else state.passed[viewer]
        piles = state.hands + ([] if all(state.passed) else state.passed)
        hidden = [pile for number, pile in enumerate(piles) if number % 4 != viewer]
        cards = dice.shuffled(card for pile in hidden for card in pile if card not in known)
        for pile in hidden:
            pile[:] = sorted(card if card in known else cards.pop() for card in pile)
