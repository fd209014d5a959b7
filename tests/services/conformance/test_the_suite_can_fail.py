"""Each game here has one fault, which the suite must find."""

import msgspec
import pytest

from tests.support import slips
from tests.support.games import Liars, liars
from tests.support.slips import with_turn
from turnlog import catalog, conformance
from turnlog.conformance import play, secrecy
from turnlog_domain.games.tiles import events as tiles_events
from turnlog_domain.kernel import illegal


@pytest.mark.parametrize("check", conformance.CHECKS)
def test_the_sound_game_passes(check):
    check(Liars())


def test_a_view_that_shows_the_other_cup_is_caught():
    class Leaky(Liars):
        def view(self, state, viewer):
            return msgspec.structs.replace(super().view(state, viewer), own_cup=(*state.cups[0],))

    with pytest.raises(AssertionError, match="the view leaks"):
        secrecy.check_secrecy(Leaky())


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


SLIPS = slips.IN_A_COMMAND | slips.IN_SHOWING | slips.AROUND_PLAY
del SLIPS["one seat"]  # A game for one is sound, although it has nothing to rate.


@pytest.mark.parametrize("slip", SLIPS)
def test_each_slip_that_a_host_would_meet_is_caught(slip):
    with pytest.raises(AssertionError):
        conformance.check_hosting(SLIPS[slip])
