"""Games with one small slip each, of the kinds that a game from another package will have."""

import sys

import msgspec

from tests.support.games import Liars, liars
from turnlog_domain.kernel import Fold, Outcome, Refusal

TRIGGER = liars.Bid(1, 6)
"""Each slip in play shows only once this is bid."""


def bid_was_made(state):
    return state.bid == (1, 6)


def with_turn(turn, **members):
    def step(self, state):
        usual = Liars.step(self, state)
        return turn if usual is liars.TURN else usual

    return type("Slipping", (Liars,), {"step": step, **members})()


def after_the_trigger(slip, **members):
    class Turn(liars.Turn):
        def answer(self, table, seat, command):
            super().answer(table, seat, command)
            if command == TRIGGER:
                slip(table)

    return with_turn(Turn(), **members)


class Whispered(liars.Event, frozen=True):
    text: str

    def seen_by(self, viewer):
        if viewer == 0 and self.text == "raise":
            raise KeyError("hidden")
        return Whispered(range(3)) if viewer == 1 and self.text == "range" else self


whispering = Fold()
whispering.handlers |= liars.fold.handlers
whispering.ignore(Whispered)


def whispers(text):
    return after_the_trigger(lambda table: table.emit(Whispered(text)), fold=whispering)


class UnsendableOptions(liars.Turn):
    def options(self, state, seat):
        usual = super().options(state, seat)
        return [*usual, liars.Bid(range(3), 1)] if bid_was_made(state) else usual


class AsksNobody(liars.Turn):
    def asked(self, state):
        return (-1,) if bid_was_made(state) else super().asked(state)


class UnsendableRefusal(liars.Turn):
    def objection(self, state, seat, command):
        return Refusal("illegal_move", range(3)) if command == TRIGGER else None


class UnsendableView(Liars):
    def view(self, state, viewer):
        view = super().view(state, viewer)
        return msgspec.structs.replace(view, dice=range(3)) if bid_was_made(state) else view


class Solitaire(Liars):
    seats = (1,)

    def step(self, state):
        return None if state.bid else liars.TURN

    def outcome(self, state):
        return Outcome((1,), (0,), "bid")


class OneRankShort(Liars):
    def outcome(self, state):
        return Outcome((1,), (0,), "last_die")


class NumberedDecks(Liars):
    def fielded(self, state, seat):
        return [("deck", seat)]


class Unlistable(Liars):
    summary = range(3)


def spin(table):
    while True:
        pass


IN_A_COMMAND = {
    "seen_by raises for a seat": whispers("raise"),
    "a seat's copy cannot be encoded": whispers("range"),
    "an event cannot be read back": whispers(7),
    "a seat that is not there is asked": with_turn(AsksNobody()),
    "a refusal cannot be encoded": with_turn(UnsendableRefusal()),
}
IN_SHOWING = {
    "an option cannot be encoded": with_turn(UnsendableOptions()),
    "the view cannot be encoded": UnsendableView(),
}
AROUND_PLAY = {
    "one seat": Solitaire(),
    "a rank is missing": OneRankShort(),
    "a statistic's name is no text": NumberedDecks(),
    "the summary is no text": Unlistable(),
}
NEVER_RETURNING = {
    "a rule spins": after_the_trigger(spin),
    "a rule exits": after_the_trigger(sys.exit),
}
