from collections import Counter

import pytest

from tests.support.shields import A2, A3, A4, CONTENT, asking, at, ground, stack
from tests.support.tables import of_type, only
from turnlog.testing import LocalMatch
from turnlog_domain.games.shields import events
from turnlog_domain.games.shields.commands import KeepHand, Redraw
from turnlog_domain.games.shields.content.pack import Seat
from turnlog_domain.kernel.log.records import KERNEL


def start(*seats, **how):
    return LocalMatch("shields", seats, content=CONTENT, **how)


def faults(**brings):
    return [str(fault) for fault in CONTENT.seat_faults(Seat(**brings), KERNEL)]


def test_s1_a_deck_has_at_least_55_cards():
    assert faults(deck="55 Plain") == []
    assert faults(deck="54 Plain") == ["deck: has 54 cards, and 55 is the least (S1)"]


def test_s1_five_of_a_name_is_the_most_but_for_shields_and_terrain():
    assert faults(deck="5 M1\n25 Shield\n25 Plain") == []
    assert faults(deck="6 Beer\n50 Shield") == ["deck: has 6 of Beer, and 5 is the most (S1)"]


def test_s1_every_broken_limit_is_named():
    assert faults(deck="6 M1\n7 Boost\n2 Sheild", guardian="Wardon") == [
        "deck.line 3: unknown name 'Sheild'; did you mean 'Shield'?",
        "deck: has 15 cards, and 55 is the least (S1)",
        "deck: has 6 of M1, and 5 is the most (S1)",
        "deck: has 7 of Boost, and 5 is the most (S1)",
        "guardian: unknown Guardian 'Wardon'; did you mean 'Warden'?",
    ]


@pytest.mark.parametrize(
    ("brings", "guardian", "stones"),
    [
        ({"deck": "mixed"}, "Seer", 1),
        ({"deck": "Mixed", "guardian": "warden"}, "Warden", 4),
        ({"deck": "55 Plain"}, "Warden", 4),
    ],
)
def test_s1_a_seat_has_a_guardian_and_its_stones(brings, guardian, stones):
    player = start(brings, {}).view().players[0]
    assert (player.guardian.name, player.stones) == (guardian, stones)


def test_s2_six_lands_lie_between_two_rows_of_strongholds():
    board = start({}, {}).view().board
    rows = [(0, "stronghold"), (0, "land"), (1, "land"), (1, "stronghold")]
    assert [(place.space, place.home, place.kind) for place in board] == [
        ((row, column), *rows[row]) for row in range(4) for column in range(3)
    ]


def test_s3_each_seat_draws_twelve_from_its_own_shuffled_deck():
    player = start({"deck": "Mixed"}, {}).state.players[0]
    assert len(player.hand) == 12
    assert Counter(player.hand + player.deck) == {"Shield": 25, "Plain": 25, "M5": 5}
    assert player.deck != start({"deck": "Mixed"}, {}, seed="other").state.players[0].deck


def test_s3_both_seats_are_asked_but_only_a_hand_with_no_shield_is_redrawn():
    table = start({"deck": "55 Shield"}, {"deck": "Shieldless"})
    assert asking(table) == ("OfferRedraw", [0, 1])
    assert table.refusal(0, Redraw()).rule == "S3"
    assert table.legal(1) == [KeepHand(), Redraw()]


def test_s3_a_redraw_costs_a_stone_and_is_allowed_once():
    table = start({"deck": "Shieldless"}, {})
    told = table.play(0, Redraw())
    player = table.state.players[0]
    assert only(told, events.DeckShuffled).count == 55
    assert (len(player.hand), len(player.deck), player.stones) == (12, 43, 3)
    assert table.legal(0) == ()


def test_s3_there_is_no_redraw_without_a_stone():
    assert at(phase="redraw", first={"stones": 0}).refusal(0, Redraw()).rule == "S3"


@pytest.mark.parametrize(
    ("space", "stacks", "terrain", "owner"),
    [
        (A2, [], [], 0),
        (A3, [], [], 1),
        (A3, [], [ground(0, A3)], 0),
        (A3, [stack(0, A3)], [], 0),
        (A3, [stack(0, A3)], [ground(1, A3)], 0),
        (A3, [stack(1, A3)], [ground(0, A3)], 1),
        (A3, [stack(0, A3, shield=None)], [], 1),
        (A4, [], [], 1),
        (A4, [stack(0, A4)], [], 0),
    ],
)
def test_s4_a_space_goes_by_shield_then_terrain_then_side(space, stacks, terrain, owner):
    assert at(*stacks, terrain=terrain, phase="organise").state.owner(space) == owner


@pytest.mark.parametrize(("card", "number"), [("Shield", 3), ("Plain", 4), ("Beer", 7), ("M9", 9)])
def test_s5_every_card_has_a_number_that_counts_for_initiative(card, number):
    for rival, first in ((number - 1, 0), (number + 1, 1)):
        table = at(phase="initiative", first={"deck": [card]}, second={"deck": [f"M{rival}"]})
        assert of_type(table.events, events.InitiativeWon)[0].seat == first


def hands_after_drawing(deck, **position):
    table = at(phase="draw", first={"deck": deck}, second={"deck": deck}, **position)
    return [player.hand for player in table.state.players]


def test_s6_nothing_more_is_drawn_in_the_first_round():
    assert hands_after_drawing(["M1"] * 9) == [[], []]


def test_s6_later_a_seat_draws_its_guardians_number_from_the_top():
    assert hands_after_drawing(["M4", "M3", "M2", "M1"], round=2) == [["M2", "M3", "M4"]] * 2


def test_s6_modifiers_go_by_who_holds_more_lands():
    hands = hands_after_drawing(["M1"] * 9, round=2, terrain=[ground(0, A3)])
    assert [len(hand) for hand in hands] == [2, 5]


def test_s6_an_empty_deck_is_not_reshuffled():
    table = at(phase="draw", round=2, first={"deck": ["M1"], "discards": ["M2", "M3"]})
    player = table.state.players[0]
    assert (player.hand, player.deck, player.discards) == (["M1"], [], ["M2", "M3"])


def test_s35_a_deck_has_at_most_200_cards():
    assert faults(deck="200 Plain") == []
    assert faults(deck="201 Plain") == ["deck: has 201 cards, and 200 is the most (S35)"]


@pytest.mark.parametrize(("face", "deck"), [(1, "Mixed"), (2, "Shieldless")])
def test_s35_a_seat_that_brings_no_deck_gets_a_ready_one_by_lot(face, deck):
    assert start({}, {}, dice=[face]).state.players[0].deck_name == deck


def cards_of(state, seat):
    player = state.players[seat]
    found = player.deck + player.hand + player.discards + player.unseen
    for each in player.stacks.values():
        found += [*each.creatures, each.shield] if each.shield else each.creatures
    found += (each.card for each in state.grounds.values() if each.owner == seat)
    return Counter(found + state.players[1 - seat].trophies)


@pytest.mark.parametrize("seed", "abc")
def test_every_card_is_always_in_exactly_one_place(seed):
    table = LocalMatch("shields", seed=seed)
    decks = [cards_of(table.state, seat) for seat in (0, 1)]
    for _ in table.moves():
        assert [cards_of(table.state, seat) for seat in (0, 1)] == decks
