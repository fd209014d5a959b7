"""Two matches that differ only in a secret must look the same to whoever may not know it."""

import re

import msgspec
import pytest

from tests.support.tables import of_type
from tests.support.tiles import (
    A1,
    A2,
    B1,
    C1,
    MACE,
    RENEGADE,
    SAGE,
    VAMPIRE,
    at,
    berserker,
    card,
    idle,
    on,
    phantom,
    place,
    shadow,
    shown,
    spy,
    wall,
)
from turnlog.testing import LocalMatch
from turnlog_domain.games.tiles import events
from turnlog_domain.games.tiles.commands import PlaceCard, TakeNewHand
from turnlog_domain.kernel import Dice
from turnlog_domain.kernel.match.aggregate import seen

OTHERS = [1, None]
SECOND_ABILITIES = [
    VAMPIRE, SAGE, MACE, RENEGADE, shadow(), berserker(), phantom(), wall("right", "bottom")
]  # fmt: skip


def outlook(table, viewer, told=()):
    legal = () if viewer is None else table.legal(viewer)
    return table.view(viewer), legal, seen(told, viewer), table.waiting


def with_spy(sides, *abilities):
    table = at(on(A1, 0), on(B1, 1), on(C1, 1))
    return table, place(table, A1, sides, spy(3), *abilities, level=4 + len(abilities))


@pytest.mark.parametrize("viewer", OTHERS)
def test_t20_others_see_only_a_spys_colour_and_counter(viewer):
    table, told = with_spy(9, berserker(2))
    tile = shown(table, A1, viewer)
    assert (tile.owner, tile.counters, tile.face_down) == (0, {"Spy": 3}, True)
    assert (tile.card, tile.values, tile.shifts, tile.gains) == (None,) * 4
    assert of_type(seen(told, viewer), events.CardPlaced) == [events.CardPlaced(0, A1, 0, None, 3)]


def test_t20_a_seat_sees_its_own_spy():
    table, told = with_spy(9)
    assert shown(table, A1, 0).values == (9, 9, 9, 9)
    assert of_type(seen(told, 0), events.CardPlaced)[0].card.sides == (9, 9, 9, 9)


@pytest.mark.parametrize("viewer", OTHERS)
@pytest.mark.parametrize("ability", SECOND_ABILITIES, ids=lambda ability: ability.type)
def test_t20_nothing_betrays_a_spys_sides_or_second_ability_before_the_reveal(ability, viewer):
    def story(*printed):
        table, told = with_spy(*printed)
        outlooks = [outlook(table, viewer, told)]
        outlooks.append(outlook(table, viewer, place(table, A2, 5, RENEGADE, VAMPIRE)))
        outlooks += [outlook(table, viewer, idle(table)) for _ in range(3)]
        return outlooks, outlook(table, viewer, idle(table))

    (before, revealed), (twin_before, twin_revealed) = story(1), story(9, ability)
    assert before == twin_before
    assert revealed != twin_revealed


@pytest.mark.parametrize("viewer", OTHERS)
def test_a_hand_and_a_drawn_card_are_known_only_to_their_seat(viewer):
    def story(secret, viewer):
        hands = [[card(id="played"), card(secret, id=f"held{secret}")], [card()]]
        table = at(hands=hands, decks=[[card(secret, id=f"drawn{secret}")]])
        return outlook(table, viewer, table.play(0, PlaceCard("played", A1)))

    assert story(1, viewer) == story(9, viewer)
    assert story(1, 0) != story(9, 0)


@pytest.mark.parametrize("viewer", [0, 1, None])
def test_no_opening_event_or_view_names_a_card_outside_the_viewers_hand(viewer):
    table = LocalMatch("tiles")
    told = msgspec.json.encode([seen(table.events, viewer), table.view(viewer)]).decode()
    assert set(re.findall(r'"id":"(\w+)"', told)) == {face.id for face in table.view(viewer).hand}


@pytest.mark.parametrize("viewer", OTHERS)
def test_a_seats_player_level_and_both_its_opening_hands_are_its_own(viewer):
    def story(level):
        table = LocalMatch("tiles", [{"level": level}, {}], options={"abilities": False})
        return outlook(table, viewer, [*table.events, *table.play(0, TakeNewHand())])

    assert story(1) == story(10)


def test_a_seat_is_told_its_own_player_level_and_cards():
    table = LocalMatch("tiles", [{"level": 3}, {}])
    told = seen(table.events, 0)
    assert of_type(told, events.DeckChosen) == [events.DeckChosen(0, 3)]
    assert [len(event.cards) for event in of_type(told, events.CardsDrawn)] == [6, 0]


@pytest.mark.parametrize("viewer", OTHERS)
def test_everyone_is_told_a_card_that_is_placed_face_up(viewer):
    (placed,) = of_type(seen(place(at(), A1, 7, SAGE), viewer), events.CardPlaced)
    assert (placed.card.sides, placed.card.abilities) == ((7, 7, 7, 7), (SAGE,))


def test_a_refusal_does_not_tell_whether_a_card_is_in_a_deck_or_another_hand():
    table = at(hands=[[card()], [card(id="theirs")]], decks=[[card(id="later")]])
    refusals = {table.refusal(0, PlaceCard(name, A1)) for name in ("theirs", "later", "none")}
    assert len(refusals) == 1


def test_a_redeal_changes_every_hidden_card_and_no_other():
    table = at(on(A1, 0, 5, spy()), on(B1, 1, 5, spy(2)), on(C1, 1))

    def cards():
        (own, other), board = table.state.players, table.state.board
        hidden = [*own.deck, *other.deck, *other.hand, board[B1].card]
        return hidden, [*own.hand, board[A1].card, board[C1].card]

    hidden, known = cards()
    table.game.redeal(table.state, 0, Dice(b""))
    assert all(old != new for old, new in zip(hidden, cards()[0], strict=True))
    assert cards()[1] == known
