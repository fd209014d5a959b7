import pytest

from tests.support.tables import as_json, faults_in
from tests.support.tiles import (
    A1,
    A2,
    B1,
    B2,
    C1,
    MACE,
    MAGNET,
    at,
    card,
    colours,
    flips,
    on,
    phantom,
    shadow,
    shown,
    spy,
    wall,
)
from turnlog.testing import LocalMatch
from turnlog_domain.games.tiles.board import GRIDS
from turnlog_domain.games.tiles.commands import PlaceCard
from turnlog_domain.games.tiles.content.cards import Ability


def test_a_positions_counters_have_already_dropped():
    assert shown(at(on(A1, 0, 5, phantom(1))), A1).counters == {"Phantom": 1}


def test_a_counter_given_as_zero_has_already_run():
    table = at(on(A1, 1, 5, spy(0), shadow(0)))
    assert (shown(table, A1).values, shown(table, A1).counters) == ((5, 5, 5, 5), {})


def test_a_position_is_not_held_to_the_limits_on_decks_cards_or_walls():
    giant = card((0, 50, 0, 0), shadow(7), MACE, id="giant")
    table = at(on(B1, 1, 49), hands=[[giant, *[card()] * 9]], walls=GRIDS["3x4"].edges)
    assert flips(table.play(0, PlaceCard("giant", A1))) == {B1}


def test_seats_and_the_board_may_use_the_same_id():
    twin = card(id="twin")
    table = at({"cell": C1, "owner": 0, "card": twin}, hands=[[twin], [twin]])
    table.play(0, PlaceCard("twin", A1))
    table.play(1, PlaceCard("twin", B1))
    assert colours(table) == ["010.", "....", "...."]


def test_a_position_may_name_the_magnet_that_binds_the_seat_to_move():
    assert at(on(A1, 1, 5, MAGNET), magnet=A1).view().pull == (B1, A2)
    assert at(on(A1, 1, 5, MAGNET)).view().pull == ()


@pytest.mark.parametrize(
    ("position", "place_of_fault"),
    [
        ({"to_move": 2}, "to_move"),
        ({"walls": [(A1, B2)]}, "walls[0]"),
        ({"board": [on((3, 0), 0)]}, "board[0].cell"),
        ({"board": [on(A1, 0), on(A1, 1)]}, "board[1].cell"),
        ({"board": [on(A1, -1)]}, "board[0].owner"),
        ({"board": [on(A1, 0, played_by=2)]}, "board[0].played_by"),
        ({"board": [on(A1, 0, 5, spy(), MAGNET)]}, "board[0].card.abilities"),
        ({"board": [on(A1, 0, 5, Ability("Spie"))]}, "board[0].card.abilities[0].type"),
        ({"board": [on(A1, 0)], "magnet": A1}, "magnet"),
        ({"magnet": A1}, "magnet"),
        ({"hands": [[], [], []]}, "hands"),
        ({"hands": [[card(5, spy(0))]]}, "hands[0][0]"),
        ({"decks": [[], [card(5, wall())]]}, "decks[1][0].abilities[0]"),
        ({"hands": [[card(id="x")]], "decks": [[card(id="x")]]}, "decks[0][0].id"),
    ],
)
def test_a_bad_position_is_refused_with_the_place_of_its_fault(position, place_of_fault):
    (fault,) = faults_in(LocalMatch, "tiles", position=as_json(position))
    assert fault.startswith(f"position.{place_of_fault}: ")
