import pytest

from tests.support.duel import FILLERS, GAME, SHIPPED, duel, pack
from tests.support.tables import of_type
from turnlog.testing import LocalMatch
from turnlog_domain.games.duel import events
from turnlog_domain.games.duel.content.pack import DuelContent, Seat
from turnlog_domain.kernel import FaultsError
from turnlog_domain.kernel.match.seating import lay

CONTENT = DuelContent.load(pack())
FOURS = [f"4x {name}" for name in FILLERS]


def deck_faults(lines):
    setup = lay(GAME, CONTENT, None, 2)
    return [str(fault) for fault in GAME.seat_faults(setup, Seat(tuple(lines)))]


def test_d1_a_duel_has_two_seats():
    with pytest.raises(FaultsError, match="takes 2 seats, not 3"):
        lay(GAME, CONTENT, None, 3)


@pytest.mark.parametrize(("size", "legal"), [(39, False), (40, True), (50, True), (51, False)])
def test_d1_a_deck_has_40_to_50_cards(size, legal):
    faults = deck_faults((FILLERS * 4)[:size])
    assert faults == ([] if legal else [f"deck: has {size} cards, not 40 to 50 (D1)"])


def test_d1_a_deck_may_hold_four_of_a_name_and_one_of_a_hero():
    assert deck_faults([*FOURS[:10], "Chief"]) == []


def test_d1_an_illegal_deck_is_refused_with_every_limit_that_it_breaks():
    assert deck_faults(["5x Pawn", "2x chief", "Swrod"]) == [
        "deck.line 3: unknown name 'Swrod'; did you mean 'Sword'?",
        "deck: has 8 cards, not 40 to 50 (D1)",
        "deck: has 5 of Pawn, and 4 is the most (D1)",
        "deck: has 2 of Chief, and 1 is the most (D1)",
    ]


def test_a_seat_plays_the_deck_that_it_brings():
    table = LocalMatch("duel", [{"deck": FOURS[1:12]}, {"deck": "plain"}], content=CONTENT)
    own, ready = of_type(table.events, events.DeckShuffled)
    assert sorted(own.cards) == sorted(FILLERS[1:12] * 4)
    assert sorted(ready.cards) == sorted(FILLERS[:10] * 4)
    assert [next(GAME.fielded(table.state, seat))[1] for seat in (0, 1)] == ["own deck", "Plain"]


def test_a_seat_that_brings_no_deck_gets_a_ready_one_by_lot():
    table = LocalMatch("duel", dice=[3, 1])
    names = [shuffle.ready_deck for shuffle in of_type(table.events, events.DeckShuffled)]
    assert names == [SHIPPED.pack.decks[2].name, SHIPPED.pack.decks[0].name]


def test_d2_the_top_five_cards_are_shields_and_the_next_five_the_hand():
    table = LocalMatch("duel")
    for shuffle in of_type(table.events, events.DeckShuffled):
        player, cards = table.state.players[shuffle.seat], list(shuffle.cards)
        assert cards != list(SHIPPED.decks[shuffle.ready_deck])
        assert (player.shields, player.hand) == (cards[:5], sorted(cards[5:10]))
        assert player.deck == cards[10:]


@pytest.mark.parametrize("viewer", [0, 1, None])
def test_d2_nobody_sees_the_shields(viewer):
    one, other = (duel(ours={"shields": [name]}) for name in ("Pawn", "Sword"))
    assert one.view(viewer) == other.view(viewer)
    assert one.view(viewer).sides[0].shields == 1


@pytest.mark.parametrize("face", [1, 2])
def test_d2_the_first_seat_is_drawn_by_lot(face):
    table = LocalMatch("duel", [{"deck": "Plain"}] * 2, dice=[face], content=CONTENT)
    assert table.waiting == (face - 1,)
