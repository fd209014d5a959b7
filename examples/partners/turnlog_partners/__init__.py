"""Partners: a game of tricks for two teams. rulebook.md has the rules in words."""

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
    Private,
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
TEAMS = (0, 1, 0, 1)
DECK = tuple(f"{number}{suit}" for suit in "♣♦♥♠" for number in range(1, 6))
HAND, GIFT = 5, 2


def partner(seat: int) -> int:
    return (seat + 2) % 4


def suit(card: str) -> str:
    return card[-1]


class Give(Command, frozen=True):
    cards: tuple[str, ...]


class Play(Command, frozen=True):
    card: str


class GiftChosen(Private, frozen=True):
    cards: tuple[str, ...]


class GiftReceived(Private, frozen=True):
    cards: tuple[str, ...]

    def reveals_to(self, viewer: Viewer) -> bool:
        return viewer == self.seat


class CardPlayed(Reveal, frozen=True):
    seat: int
    card: str


class TrickTaken(Event, frozen=True):
    seat: int


class State(Record):
    hands: list[list[str]]
    gifts: list[tuple[str, ...]]  # They stay in their hands until every seat has chosen.
    trick: list[str]
    tricks: list[int]  # By team.
    leader: int = 0


class View(Data, frozen=True):
    hand: tuple[str, ...]
    given: tuple[str, ...]
    trick: tuple[str, ...]
    leader: int
    tricks: tuple[int, ...]


fold = Fold[State]()


@fold.on(CardsDrawn)
def cards_drawn(state: State, event: CardsDrawn) -> None:
    state.hands[event.seat] = sorted(event.cards, key=DECK.index)


@fold.on(GiftChosen)
def gift_chosen(state: State, event: GiftChosen) -> None:
    state.gifts[event.seat] = event.cards


@fold.on(GiftReceived)
def gift_received(state: State, event: GiftReceived) -> None:
    kept = [card for card in state.hands[event.seat] if card not in state.gifts[event.seat]]
    state.hands[event.seat] = sorted([*kept, *event.cards], key=DECK.index)


@fold.on(CardPlayed)
def card_played(state: State, event: CardPlayed) -> None:
    state.hands[event.seat].remove(event.card)
    state.trick.append(event.card)


@fold.on(TrickTaken)
def trick_taken(state: State, event: TrickTaken) -> None:
    state.tricks[TEAMS[event.seat]] += 1
    state.trick, state.leader = [], event.seat


class Exchange(Question[State]):
    rule = "P2"
    prompt = "Choose two cards for your partner."

    def asked(self, state: State) -> Sequence[int]:
        return [seat for seat in SEATS if not state.gifts[seat]]

    def forms(self, state: State, seat: int) -> Sequence[Form]:
        hand = tuple(state.hands[seat])
        return [Form(Give(hand[:GIFT]), {"cards": Several(GIFT, GIFT, hand)})]

    def answer(self, table: Table[State], seat: int, command: Command) -> None:
        assert isinstance(command, Give)
        table.emit(GiftChosen(seat, command.cards))
        if all(table.state.gifts):
            for giver, cards in enumerate(table.state.gifts):
                table.emit(GiftReceived(partner(giver), cards))


class Turn(Question[State]):
    rule = "P3"
    prompt = "Play a card."

    def asked(self, state: State) -> Sequence[int]:
        return [(state.leader + len(state.trick)) % 4]

    def options(self, state: State, seat: int) -> Sequence[Command]:
        hand = state.hands[seat]
        following = [card for card in hand if state.trick and suit(card) == suit(state.trick[0])]
        return [Play(card) for card in following or hand]

    def objection(self, state: State, seat: int, command: Command) -> Refusal | None:
        held = isinstance(command, Play) and command.card in state.hands[seat]
        revokes = held and command not in self.options(state, seat)
        return illegal("P3", f"You must follow {suit(state.trick[0])}.") if revokes else None

    def answer(self, table: Table[State], seat: int, command: Command) -> None:
        assert isinstance(command, Play)
        table.emit(CardPlayed(seat, command.card))
        trick = table.state.trick
        if len(trick) == len(SEATS):
            best = max(card for card in trick if suit(card) == suit(trick[0]))  # P4
            table.emit(TrickTaken((table.state.leader + trick.index(best)) % 4))


EXCHANGE, TURN = Exchange(), Turn()


class Partners(Game[State]):
    name = "partners"
    summary = "Pass two cards to your partner, and take more tricks than the other team."
    seats = (4,)
    commands = (Give, Play)
    state_type = State
    view_type = View
    fold = fold

    def initial(self, setup: Setup[Any, Any]) -> State:
        return State([[] for _ in SEATS], [() for _ in SEATS], trick=[], tricks=[0, 0])

    def start(self, table: Table[State], seats: Sequence[Any]) -> None:
        deck = table.dice.shuffled(DECK)  # P1
        for seat in SEATS:
            table.emit(CardsDrawn(seat, HAND, tuple(deck.pop() for _ in range(HAND))))

    def step(self, state: State) -> Step[State] | None:
        if not all(state.gifts):
            return EXCHANGE
        return TURN if any(state.hands) else None

    def teams(self, state: State) -> Sequence[int]:
        return TEAMS

    def points(self, state: State) -> Sequence[int]:
        return [state.tricks[team] for team in TEAMS]

    def outcome(self, state: State) -> Outcome:
        points = tuple(self.points(state))
        return Outcome(ranked(points), points, "last_trick")  # P5

    def view(self, state: State, viewer: Viewer) -> View:
        hand, given = ((), ()) if viewer is None else (state.hands[viewer], state.gifts[viewer])
        return View(tuple(hand), given, tuple(state.trick), state.leader, tuple(state.tricks))

    def redeal(self, state: State, viewer: Viewer, dice: Dice) -> None:
        """Swap the cards that the viewer has never held for one another, wherever they are."""
        held = () if viewer is None else (*state.hands[viewer], *state.gifts[viewer])
        unseen = [card for hand in state.hands for card in hand if card not in held]
        swap = dict(zip(unseen, dice.shuffled(unseen), strict=True))
        state.hands = [[swap.get(card, card) for card in hand] for hand in state.hands]
        state.gifts = [tuple(swap.get(card, card) for card in gift) for gift in state.gifts]
