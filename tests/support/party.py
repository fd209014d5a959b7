"""Small games for the optional parts of the contract."""

from turnlog_domain.kernel import (
    Command,
    Data,
    Event,
    Fold,
    Form,
    Game,
    Number,
    Outcome,
    Question,
    Record,
    Several,
    Strategy,
    Words,
    illegal,
    ranked,
)


class Pull(Command, frozen=True):
    force: int


class Grunt(Command, frozen=True):
    pass


class SidesDrawn(Event, frozen=True):
    sides: tuple[int, ...] = ()

    def seen_by(self, viewer):
        return SidesDrawn()


class Pulled(Event, frozen=True):
    seat: int
    force: int | None


class Rope(Record):
    sides: list[int]
    pulls: list[int | None]


class RopeView(Data, frozen=True):
    pulls: tuple[int | None, ...]


rope = Fold[Rope]()


@rope.on(SidesDrawn)
def sides_drawn(state, event):
    state.sides = list(event.sides)


@rope.on(Pulled)
def pulled(state, event):
    state.pulls[event.seat] = event.force


class Pulling(Question):
    rule, prompt = "R1", "Pull."

    def asked(self, state):
        return [seat for seat, force in enumerate(state.pulls) if force is None]

    def options(self, state, seat):
        return [Pull(force) for force in range(1, 10)]

    def answer(self, table, seat, command):
        table.emit(Pulled(seat, command.force))


class Tug(Game):
    """Each seat pulls once, and the team of the strongest wins. The teams are secret."""

    name, summary = "tug", "Pull for a team that you do not know."
    seats, commands = (4, 5, 12), (Pull,)
    state_type, view_type, fold = Rope, RopeView, rope
    question = Pulling()

    def initial(self, setup):
        return Rope([], [None] * setup.seats)

    def start(self, table, seats):
        table.emit(SidesDrawn(tuple(table.dice.shuffled(n % 2 for n in range(len(seats))))))

    def step(self, state):
        return self.question if None in state.pulls else None

    def teams(self, state):
        return state.sides

    def points(self, state):
        return [force or 0 for force in state.pulls]

    def outcome(self, state):
        return Outcome(ranked(state.pulls), tuple(state.pulls), "pulled")

    def view(self, state, viewer):
        return RopeView(tuple(state.pulls))

    def redeal(self, state, viewer, dice):
        state.sides = dice.shuffled(state.sides)


class Partners(Tug):
    """Partners sit opposite."""

    def teams(self, state):
        return [seat % 2 for seat in range(len(state.pulls))]


class GoesOn(Partners):
    def playing(self, state, seat):
        return state.pulls[seat] != 0

    def retire(self, table, seat):
        table.emit(Pulled(seat, 0))


class Chat(Pulling):
    """A seat may grunt as often as it likes, until it pulls."""

    def seconds(self, state):
        return 60

    def options(self, state, seat):
        return [*super().options(state, seat), Grunt()]

    def answer(self, table, seat, command):
        table.emit(Pulled(seat, getattr(command, "force", None)))


class Hurried(Partners):
    """Seats 0 to 2 have a minute between them. Then seat 3 pulls, on its own clock."""

    seats, commands = (4,), (Pull, Grunt)

    class Three(Chat):
        def asked(self, state):
            return [seat for seat in super().asked(state) if seat < 3]

    chat = Three()

    def step(self, state):
        return self.chat if None in state.pulls[:3] else super().step(state)


class Together(Tug):
    """All are one team, which wins if somebody pulls hard."""

    seats = (1, 2)

    def teams(self, state):
        return [0] * len(state.pulls)

    def outcome(self, state):
        ranks = tuple(1 if force > 5 else 2 for force in state.pulls)
        return Outcome(ranks, tuple(state.pulls), "pulled")


class Clue(Command, frozen=True):
    word: str
    count: int


class Give(Command, frozen=True):
    to: int
    cards: tuple[str, ...]


class Said(Event, frozen=True):
    seat: int
    word: str
    count: int


class Given(Event, frozen=True):
    seat: int
    cards: tuple[str, ...]


class Gifts(Record):
    said: list[str]
    given: list[tuple[str, ...]]


class GiftsView(Data, frozen=True):
    said: tuple[str, ...]
    given: tuple[tuple[str, ...], ...]


HAND = tuple("23456789TJQKA")
gifts = Fold[Gifts]()


@gifts.on(Said)
def said(state, event):
    state.said.append(event.word)


@gifts.on(Given)
def given(state, event):
    state.given[event.seat] = event.cards


class Giving(Question):
    rule, prompt = "G1", "Give clues, and then three cards."

    def asked(self, state):
        return [seat for seat, cards in enumerate(state.given) if not cards]

    def forms(self, state, seat):
        give = Form(Give(1 - seat, HAND[:3]), {"cards": Several(3, 3, HAND)})
        clue = Form(Clue("sun", 1), {"word": Words(1, 40, ("sun", "moon")), "count": Number(0, 9)})
        return [give, clue] if len(state.said) < 6 else [give]

    def objection(self, state, seat, command):
        if isinstance(command, Give) and {"A", "K"}.intersection(command.cards):
            return illegal("G2", "Keep your ace and your king.")
        return None

    def answer(self, table, seat, command):
        if isinstance(command, Give):
            table.emit(Given(seat, command.cards))
        else:
            table.emit(Said(seat, command.word, command.count))


class Generous(Strategy):
    budget = 100

    def imagine(self, setup, view, seat, dice):
        return Gifts(list(view.said), list(view.given))

    def evaluate(self, state, seat):
        return Swap().points(state)[seat] / 30


class Swap(Game):
    """Every answer is a form. The seat that gives the highest cards wins."""

    name, summary = "swap", "Give clues and cards."
    commands, strategy = (Clue, Give), Generous()
    state_type, view_type, fold = Gifts, GiftsView, gifts
    question = Giving()

    def initial(self, setup):
        return Gifts([], [(), ()])

    def start(self, table, seats):
        pass

    def step(self, state):
        return None if all(state.given) else self.question

    def points(self, state):
        return [sum(map(HAND.index, cards)) for cards in state.given]

    def outcome(self, state):
        return Outcome(ranked(points := self.points(state)), tuple(points), "given")

    def view(self, state, viewer):
        return GiftsView(tuple(state.said), tuple(state.given))

    def redeal(self, state, viewer, dice):
        pass
