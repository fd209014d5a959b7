"""Each game here has one fault, which the suite must find."""

import msgspec
import pytest

from tests.support import slips
from tests.support.games import Liars, liars
from tests.support.slips import with_turn
from turnlog import catalog, conformance
from turnlog.conformance import declarations, play, secrecy
from turnlog_domain.games.tiles import events as tiles_events
from turnlog_domain.kernel import Command, Event, Fold, Form, Number, Question, illegal


@pytest.mark.parametrize("check", conformance.CHECKS)
def test_the_sound_game_passes(check):
    check(Liars())


def test_a_view_that_shows_the_other_cup_is_caught():
    class Leaky(Liars):
        def view(self, state, viewer):
            return msgspec.structs.replace(super().view(state, viewer), own_cup=(*state.cups[0],))

    with pytest.raises(AssertionError, match="the view leaks"):
        secrecy.check_secrecy(Leaky())


def test_a_redeal_that_changes_nothing_is_caught():
    class Idle(Liars):
        def redeal(self, state, viewer, dice):
            pass

    with pytest.raises(AssertionError, match="DiceRolled tells a secret, but `redeal` changes"):
        secrecy.check_secrecy(Idle())


def test_a_redeal_that_trusts_the_view_is_caught():
    class Trusting(Liars):
        def redeal(self, state, viewer, dice):
            if not self.view(state, viewer).own_cup:
                super().redeal(state, viewer, dice)

    with pytest.raises(AssertionError, match="`redeal` must not call `view`"):
        secrecy.check_secrecy(Trusting())


def test_options_in_an_order_that_depends_on_a_secret_are_caught():
    class Turn(liars.Turn):
        def options(self, state, seat):
            return super().options(state, seat)[:: 1 if state.cups[1 - seat][0] > 3 else -1]

    with pytest.raises(AssertionError, match="`legal` leaks"):
        secrecy.check_secrecy(with_turn(Turn()))


def test_a_refusal_that_quotes_a_secret_is_caught():
    class Turn(liars.Turn):
        def objection(self, state, seat, command):
            if command not in self.options(state, seat):
                return illegal("L2", f"Not against {state.cups[1 - seat]}.")
            return None

    with pytest.raises(AssertionError, match=r"the refusal of .* leaks"):
        secrecy.check_secrecy(with_turn(Turn()))


def test_an_event_that_shows_another_seats_draw_is_caught(monkeypatch):
    monkeypatch.setattr(tiles_events.CardsDrawn, "seen_by", lambda event, viewer: event)
    with pytest.raises(AssertionError, match=r"sees of .* leaks"):
        secrecy.check_secrecy("tiles")


def test_an_opening_that_shows_a_decks_order_is_caught(monkeypatch):
    monkeypatch.setattr(tiles_events.DeckShuffled, "seen_by", lambda event, viewer: event)
    with pytest.raises(AssertionError, match="DeckShuffled leaks"):
        secrecy.check_opening_secrecy(catalog.game_named("tiles"))


def test_a_rule_that_changes_the_state_without_an_event_is_caught():
    class Turn(liars.Turn):
        def answer(self, table, seat, command):
            table.state.cups[seat].sort()
            super().answer(table, seat, command)

    with pytest.raises(AssertionError, match="the fold differs"):
        play.check_folding(with_turn(Turn()))


def test_accepting_what_is_not_listed_is_caught():
    class Turn(liars.Turn):
        objects_to_all = True

    with pytest.raises(AssertionError, match="got Accepted"):
        play.check_near_misses(with_turn(Turn()))


class Resign(Command, frozen=True):
    pass


class Stamped(Event, frozen=True):
    version: int


class Unruly(Question):
    asked, options, answer = liars.Turn.asked, liars.Turn.options, liars.Turn.answer


def liars_with(**members):
    return type("Slipped", (Liars,), members)()


def turn_with(**members):
    return with_turn(type("Turn", (liars.Turn,), members)())


def fold_ignoring(event):
    (fold := Fold()).ignore(event)
    return fold


CAUSES = {
    "Turn offers Bid: add it to `commands`": liars_with(commands=(liars.Call,)),
    r"rename \S+Resign: \S+ has that name": liars_with(commands=(*Liars.commands, Resign)),
    "rename Stamped.version": liars_with(fold=fold_ignoring(Stamped)),
    "DiceRolled has no handler": liars_with(fold=fold_ignoring(Event)),
    "`teams` must give a whole number for each seat": liars_with(teams=lambda *_: "ab"),
    "Unruly needs the attribute `rule`": with_turn(Unruly()),
    "Turn.seconds must be a whole number": turn_with(seconds=lambda *_: 1.5),
    "the blank `pips` is no field of Bid": turn_with(
        forms=lambda *_: [Form(liars.Bid(1, 2), {"pips": Number(1, 6)})]
    ),
}


@pytest.mark.parametrize("cause", CAUSES)
def test_a_slip_in_what_a_game_declares_is_named(cause):
    with pytest.raises(Exception, match=cause):
        declarations.check_declarations(CAUSES[cause])


SLIPS = slips.IN_A_COMMAND | slips.IN_SHOWING | slips.AROUND_PLAY
del SLIPS["one seat"]  # A game for one is sound, although it has nothing to rate.


@pytest.mark.parametrize("slip", SLIPS)
def test_each_slip_that_a_host_would_meet_is_caught(slip):
    with pytest.raises(AssertionError):
        conformance.check_hosting(SLIPS[slip])
