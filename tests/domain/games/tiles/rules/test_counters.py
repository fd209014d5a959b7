from collections import Counter

import pytest

from tests.support.tables import of_type
from tests.support.tiles import (
    A1,
    A3,
    B1,
    B2,
    B3,
    C1,
    C3,
    D1,
    D3,
    FOUR,
    MACE,
    SAGE,
    at,
    berserker,
    colours,
    flips,
    idle,
    kinds,
    on,
    open_cells,
    phantom,
    place,
    placing,
    shadow,
    shown,
    spy,
    traitor,
)
from turnlog.testing import LocalMatch
from turnlog_domain.games.tiles import events
from turnlog_domain.kernel import Timed


def test_t14_a_counter_drops_at_the_start_of_each_turn_of_the_seat_that_played_it():
    table = at(mode=FOUR)
    place(table, A1, 5, phantom(3))
    left = []
    for _ in range(8):
        left.append(shown(table, A1).counters["Phantom"])
        idle(table)
    assert left == [3, 3, 3, 2, 2, 2, 2, 1]


def test_t14_a_flipped_card_keeps_its_abilities_and_counts_on_its_players_turns():
    table = at(on(B1, 0, 1, berserker(2), phantom(3)), to_move=1)
    assert flips(place(table, A1)) == {B1}
    assert shown(table, B1).counters == {"Berserker": 1, "Phantom": 2}
    idle(table)
    assert shown(table, B1).counters == {"Berserker": 1, "Phantom": 2}
    assert shown(table, B1).values == (2, 2, 2, 2)


def test_t14_counters_drop_then_abilities_end_then_sages_grow_then_effects_resolve():
    board = (
        on(A1, 1, 5, spy()),
        on(C1, 1, 5, SAGE),
        on(A3, 1, 5, shadow()),
        on(C3, 1, 5, phantom(2)),
    )
    told = idle(at(*board))
    timed = (events.SpyRevealed, events.TraitorTurned, events.PhantomLeft)
    order = kinds(told, events.CounterDropped, events.AbilityEnded, events.SageGrew, *timed)
    assert order == [*["CounterDropped"] * 3, "AbilityEnded", "SageGrew", "SpyRevealed"]


@pytest.mark.parametrize("ability", [shadow(), berserker()])
def test_t14_a_spy_fights_after_its_seats_shadows_and_berserkers_have_ended(ability):
    table = at(on(A1, 1, 5, spy()), on(B1, 0, 4, ability, played_by=1))
    assert flips(idle(table)) == {B1}


def test_t14_a_traitor_fights_with_what_its_sage_has_just_gained():
    table = at(on(A1, 0, 5, traitor(), SAGE, played_by=1), on(B1, 0, 5), dice=[2])
    assert flips(idle(table)) == {B1}


@pytest.mark.parametrize(("step", "flipped"), [(1, {B1}), (-1, set())])
def test_t14_effects_resolve_one_by_one_the_earliest_played_first(step, flipped):
    board = [on(C1, 1, 9, spy()), on(B1, 0, 1, phantom(), played_by=1)]
    assert flips(idle(at(*board[::step]))) == flipped


def test_t14_a_sacrifice_is_the_latest_played_wherever_it_lies():
    table = at(on(A1, 0, 5, SAGE), on(C1, 0, 5, spy()))
    place(table, A1, 5, spy(), level=4)
    assert [event.cell for event in of_type(idle(table), events.SpyRevealed)] == [C1, A1]


def test_t14_on_one_card_the_phantom_resolves_last():
    table = at(on(A1, 0, 9, phantom(), traitor(), played_by=1), on(B1, 0, 1))
    idle(table)
    assert colours(table) == [".1..", "....", "...."]


@pytest.mark.parametrize("ability", [spy(), traitor(), phantom()])
def test_t14_nobody_acts_until_a_counter_at_zero_has_resolved(ability):
    table = at(on(A1, 1, 5, ability))
    table.send(0, placing(table, D3))
    assert isinstance(table.step, Timed)
    assert table.refusal(1, placing(table, D1)).code == "not_your_turn"
    table.wait(0)
    assert table.waiting == (1,)


@pytest.mark.parametrize("rounds", [1, 2])
def test_t15_a_shadow_cannot_be_flipped_until_its_rounds_are_over(rounds):
    table = at()
    place(table, B2, 1, shadow(rounds))
    idle(table, 2 * (rounds - 1))
    assert shown(table, B2).shadowed
    assert flips(place(table, B1, 9, MACE)) == set()
    assert not shown(table, B2).shadowed
    idle(table)
    assert flips(place(table, B3, 9)) == {B2}


def test_t15_a_generated_shadow_rarely_lasts_two_rounds():
    players = [LocalMatch("tiles", seed=str(key)).state.players[0] for key in range(100)]
    abilities = [a for player in players for c in player.hand + player.deck for a in c.abilities]
    rounds = Counter(ability.rounds for ability in abilities if ability.type == "Shadow")
    assert set(rounds) == {1, 2}
    assert rounds[1] > 4 * rounds[2]


def test_t16_a_berserker_has_its_bonus_in_its_first_fight_and_in_defence():
    table = at(on(A1, 1, 5))
    assert flips(place(table, B1, 5, berserker())) == {A1}
    assert flips(place(table, C1, 6)) == set()


def test_t16_the_bonus_lasts_for_its_rounds():
    table = at()
    place(table, A1, (1, 2, 3, 4), berserker(2))
    idle(table, 2)
    assert shown(table, A1).values == (2, 3, 4, 5)
    idle(table)
    assert shown(table, A1).values == (1, 2, 3, 4)


def test_t17_a_sage_gains_one_for_good_on_a_side_drawn_by_lot_each_round():
    table = at(dice=[2, 4, 2])
    place(table, A1, 9, SAGE)
    assert shown(table, A1).values == (9, 9, 9, 9)
    idle(table, 5)
    assert shown(table, A1).values == (9, 11, 9, 10)


def test_t17_growth_starts_no_fight():
    table = at(on(A1, 1, 5, SAGE), on(B1, 0, 1), dice=[2])
    assert flips(idle(table)) == set()
    assert shown(table, A1).values == (5, 6, 5, 5)


def test_t17_a_flipped_sage_keeps_its_gains_and_grows_on_its_players_turns():
    table = at(on(B1, 1, 1, SAGE), dice=[1, 1])
    idle(table, 2)
    place(table, A1)
    assert (shown(table, B1).owner, shown(table, B1).values) == (0, (3, 1, 1, 1))


def test_t25_a_phantom_fights_as_usual_and_leaves_after_its_rounds():
    table = at(on(B1, 1, 1))
    place(table, A1, 9, phantom(2))
    idle(table, 2)
    assert colours(table) == ["00..", "....", "...."]
    idle(table)
    assert colours(table) == [".0..", "....", "...."]
    assert A1 in open_cells(table, placing(table, A1))


def test_t25_a_phantom_goes_to_the_discards_of_the_seat_that_played_it():
    table = at(on(A1, 0, 7, phantom(), played_by=1))
    place(table, D3)
    assert [len(player.discards) for player in table.view().players] == [0, 1]
