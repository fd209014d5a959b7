from collections import Counter

import pytest

from tests.support.tables import as_json, of_type
from tests.support.tiles import (
    A1,
    FOUR,
    GAME,
    MACE,
    MAGNET,
    SAGE,
    SHIPPED,
    at,
    card,
    colours,
    idle,
    phantom,
    place,
    placing,
    shadow,
    spy,
    traitor,
    wall,
)
from turnlog.testing import LocalMatch
from turnlog_domain.games.tiles import events
from turnlog_domain.games.tiles.board import GRIDS
from turnlog_domain.games.tiles.commands import KeepHand, PlaceCard, TakeNewHand
from turnlog_domain.games.tiles.content.cards import KINDS, Ability
from turnlog_domain.games.tiles.content.pack import Seat
from turnlog_domain.kernel import FaultsError, parse
from turnlog_domain.kernel.match.seating import lay

KEYS = [str(number) for number in range(12)]
PLAIN = card(3)


def dealt(mode="3x4", key="", seat=None, **options):
    seats = [seat or {}] * GRIDS[mode].seats
    return LocalMatch("tiles", seats, options={"mode": mode, **options}, seed=key)


def cards_of(table, seat=0):
    player = table.state.players[seat]
    return player.hand + player.deck


def bringing(deck):
    return {"deck": as_json(deck)}


def faults_of(seat):
    setup = lay(GAME, SHIPPED, {}, 2)
    return [str(fault) for fault in GAME.seat_faults(setup, parse(seat, Seat))]


@pytest.mark.parametrize(
    ("mode", "rows", "columns", "decks"),
    [("3x4", 3, 4, [24] * 2), ("4x5", 4, 5, [40] * 2), (FOUR, 4, 5, [20] * 4)],
)
def test_t1_a_mode_fixes_the_board_the_seats_and_the_decks(mode, rows, columns, decks):
    start = dealt(mode).view()
    assert (start.rows, start.columns) == (rows, columns)
    assert [player.hand + player.deck for player in start.players] == decks


def test_t1_the_default_mode_is_3x4():
    assert LocalMatch("tiles").view().mode == "3x4"


@pytest.mark.parametrize(("mode", "seats"), [("3x4", 4), ("4x5", 4), (FOUR, 2)])
def test_t1_a_mode_takes_only_its_own_number_of_seats(mode, seats):
    with pytest.raises(FaultsError, match=r"seats.*T1"):
        lay(GAME, SHIPPED, {"mode": mode}, seats)


@pytest.mark.parametrize("cell", [(3, 0), (0, 4), (-1, 0), (3, 2)])
def test_t1_a_cell_is_a_row_and_a_column_from_the_top_left(cell):
    table = at()
    assert table.refusal(0, placing(table, cell)).rule == "T1"
    place(table, (2, 3))
    assert colours(table) == ["....", "....", "...0"]


def test_t2_a_view_shows_a_cards_level_sides_and_sum():
    (face,) = at(hands=[[card((1, 2, 3, 9), level=2)]]).view(0).hand
    assert (face.level, face.sides, face.sum) == (2, (1, 2, 3, 9), 15)


@pytest.mark.parametrize("level", range(1, 11))
def test_t2_generated_decks_keep_to_the_limits_of_a_seats_own(level):
    for key in KEYS:
        deck = cards_of(dealt(key=key, seat={"level": level}))
        assert faults_of(bringing(deck)) == []


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (card((0, 3, 3, 3)), "run from 1 to 10 (T2)"),
        (card((11, 1, 1, 1)), "run from 1 to 10 (T2)"),
        (card((4, 4, 4, 3)), "add up to 4 to 14 (T2)"),
        (card((4, 4, 3, 3), level=2), "add up to 15 to 19 (T2)"),
        (card(3, SAGE, MACE), "a lower card at most one (T2)"),
        (card(8, SAGE, level=5), "a level 5 card has two"),
        (card(8, SAGE, SAGE, level=5), "Sage is never paired with Sage (T2)"),
        (card(8, spy(), traitor(), level=5), "Spy is never paired with Traitor (T2)"),
        (card(8, MAGNET, spy(), level=5), "Magnet is never paired with Spy (T2)"),
        (card(3, spy(0)), "starts at 1 to 3 (T14)"),
        (card(3, phantom(4)), "starts at 1 to 3 (T14)"),
        (card(3, Ability("Spy")), "Spy needs `rounds` (T14)"),
        (card(3, Ability("Mace", 1)), "Mace takes no `rounds` (T14)"),
        (card(3, shadow(3)), "lasts 1 or 2 rounds (T15)"),
        (card(3, wall()), "one or two different sides (T19)"),
        (card(3, wall("top", "top")), "one or two different sides (T19)"),
        (card(3, wall("top", "left", "right")), "one or two different sides (T19)"),
        (card(3, Ability("Sage", sides=("top",))), "Sage takes no `sides` (T19)"),
    ],
)
def test_t2_t32_a_bad_card_in_a_seats_own_deck_is_refused_with_its_place(bad, cause):
    (fault,) = faults_of(bringing([PLAIN] * 23 + [bad]))
    assert fault.startswith("deck[23].")
    assert cause in fault


@pytest.mark.parametrize("pair", [(wall("top"), wall("top")), (spy(3), shadow(2))])
def test_t2_a_level_5_card_may_have_wall_twice_or_two_counters(pair):
    assert faults_of(bringing([PLAIN] * 23 + [card(8, *pair, level=5)])) == []


def test_t3_each_player_level_deals_stronger_decks_than_the_one_below():
    def strength(level):
        decks = [cards_of(dealt(key=key, seat={"level": level})) for key in KEYS]
        return sum(sum(each.sides) for deck in decks for each in deck)

    strengths = [strength(level) for level in range(1, 11)]
    assert strengths == sorted(set(strengths))


def test_t3_the_default_player_level_is_5():
    assert cards_of(dealt()) == cards_of(dealt(seat={"level": 5}))


def test_t3_there_is_no_player_level_beyond_the_pack_s():
    assert faults_of({"level": 11}) == ["level: player levels run from 1 to 10 (T3)"]


@pytest.mark.parametrize("mode", GRIDS)
def test_t3_the_default_level_deals_every_ability_in_every_deck(mode):
    for key in KEYS:
        deck = cards_of(dealt(mode, key))
        assert {ability.type for each in deck for ability in each.abilities} == set(KINDS)


def test_t3_without_abilities_there_are_only_plain_low_cards_and_no_walls():
    table = dealt(abilities=False, seat={"level": 10})
    assert {(each.level <= 3, each.abilities) for each in cards_of(table)} == {(True, ())}
    assert table.view().walls == ()
    with pytest.raises(FaultsError, match="T3"):
        dealt(abilities=False, walls=1)


def test_t3_a_seat_plays_the_deck_that_it_brings_shuffled():
    deck = [card(3, id=f"own{number}") for number in range(24)]
    played = cards_of(dealt(seat=bringing(deck)))
    assert played != deck
    assert set(played) == set(deck)


@pytest.mark.parametrize("size", [23, 25])
def test_t3_a_seats_own_deck_has_exactly_the_modes_size(size):
    assert faults_of(bringing([PLAIN] * size)) == [
        f"deck: this mode takes exactly 24 cards, not {size} (T3)"
    ]


def test_t32_a_seats_own_deck_keeps_its_abilities_when_the_generator_deals_none():
    table = dealt(abilities=False, seat=bringing([card(3, SAGE)] * 24))
    assert {each.abilities for each in cards_of(table)} == {(SAGE,)}


def test_a_card_that_comes_without_an_id_gets_one_of_its_own():
    deck = [card(3, id="a1"), card(3, id="a3"), *[PLAIN] * 22]
    ids = {each.id for each in cards_of(dealt(seat=bringing(deck)))}
    assert len(ids - {""}) == 24


def test_two_cards_of_a_deck_cannot_share_an_id():
    deck = [card(3, id="twin")] * 2 + [PLAIN] * 22
    assert faults_of(bringing(deck)) == ["deck: the id 'twin' is used 2 times"]


def test_t4_every_seat_draws_six_and_all_decide_at_the_same_time():
    table = dealt(FOUR)
    assert [player.hand for player in table.view().players] == [6] * 4
    assert list(table.waiting) == [0, 1, 2, 3]
    hand = table.view(2).hand
    table.play(2, KeepHand())
    assert list(table.waiting) == [0, 1, 3]
    assert table.view(2).hand == hand


def test_t4_a_new_hand_must_be_kept():
    table = dealt()
    old = table.view(0).hand
    table.play(0, TakeNewHand())
    assert len(table.view(0).hand) == 6
    assert table.view(0).hand != old
    assert table.refusal(0, TakeNewHand()).code == "not_your_turn"
    table.play(1, KeepHand())
    assert table.refusal(table.waiting[0], TakeNewHand()).rule == "T4"


def test_t4_the_old_hand_is_shuffled_back_before_the_new_one_is_drawn():
    came_back = 0
    for key in KEYS:
        table = dealt(key=key)
        before = cards_of(table)
        table.play(0, TakeNewHand())
        assert Counter(cards_of(table)) == Counter(before)
        came_back += len(set(before[:6]) & set(cards_of(table)[:6]))
    assert came_back > 0


def test_t4_no_card_is_placed_until_every_hand_is_settled():
    table = dealt()
    assert table.refusal(0, PlaceCard(table.view(0).hand[0].id, A1)).rule == "T4"


@pytest.mark.parametrize(
    ("mode", "asked", "laid"),
    [("3x4", None, 2), ("4x5", None, 4), (FOUR, None, 4), ("3x4", 0, 0), ("3x4", 17, 17)],
)
def test_t5_the_number_of_walls_is_an_option(mode, asked, laid):
    walls = dealt(mode, walls=asked).view().walls
    assert len(set(walls)) == laid
    assert all(abs(a[0] - b[0]) + abs(a[1] - b[1]) == 1 for a, b in walls)


def test_t5_there_are_no_more_walls_than_edges():
    with pytest.raises(FaultsError, match=r"17 edges \(T5\)"):
        dealt(walls=18)


def test_t5_the_walls_and_the_first_seat_are_drawn_by_lot():
    starts = [dealt(FOUR, str(number)).view() for number in range(30)]
    assert {start.to_move for start in starts} == {0, 1, 2, 3}
    assert len({start.walls for start in starts}) > 20


def test_t5_play_goes_up_in_seat_order():
    table = at(mode=FOUR, to_move=2)
    assert [each.seat for each in of_type(idle(table, 4), events.TurnStarted)] == [3, 0, 1, 2]
