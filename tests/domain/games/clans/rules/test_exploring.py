import pytest

from tests.support.clans import (
    DEPOSIT,
    EMPTY,
    EVENT,
    FOUNDATION,
    act,
    at,
    end_phases,
    gold_of,
    hps,
    hurt,
    pack,
    reach,
    squad,
    team,
)
from tests.support.tables import of_type
from turnlog.testing import LocalMatch
from turnlog_domain.games.clans import events
from turnlog_domain.games.clans.board import Tile
from turnlog_domain.games.clans.commands import FoundMine, MoveGroup, TakeGold

HOME = team(0, (0, 0))


def test_c7_at_first_only_the_fortresses_are_visible():
    board = LocalMatch("clans").view(0).board
    assert [(t.cell, t.kind) for t in board] == [((0, 0), "fortress"), ((13, 13), "fortress")]


@pytest.mark.parametrize("viewer", [None, 0, 1])
@pytest.mark.parametrize(
    ("face", "kind"),
    [(EMPTY, "empty"), (DEPOSIT, "deposit"), (FOUNDATION, "foundation"), (EVENT, "empty")],
)
def test_c7_a_tile_that_a_team_enters_is_drawn_and_shown_to_all(face, kind, viewer):
    table = at("", HOME, dice=[face])
    act(table, MoveGroup(1, (0, 1)))
    assert {t.cell: t.kind for t in table.view(viewer).board}[0, 1] == kind


def test_c7_nothing_tells_what_an_unknown_tile_will_hold():
    """Not even the whole state does: equal states go on to every kind of find."""
    tables = [
        LocalMatch("clans", [{"gender": "female"}] * 2, dice=[1], seed=str(k)) for k in range(40)
    ]
    assert all((t.state, t.events) == (tables[0].state, tables[0].events) for t in tables)
    found = [of_type(act(table, MoveGroup(1, (0, 1))), events.TileRevealed) for table in tables]
    assert {each.find for (each,) in found} == {"empty", "deposit", "foundation", "event"}


def test_c7_finds_follow_the_packs_odds():
    finds = []
    for face in range(1, 21):
        happened = act(at("", HOME, dice=[face]), MoveGroup(1, (0, 1)))
        finds += [each.find for each in of_type(happened, events.TileRevealed)]
    assert finds == ["empty"] * 12 + ["deposit"] * 3 + ["foundation"] * 3 + ["event"] * 2


@pytest.mark.parametrize(
    ("reveals", "found", "sure"),
    [
        (0, 0, False),
        (1, 0, True),
        (1, 1, True),
        (2, 1, False),
        (3, 1, True),
        (3, 2, False),
        (5, 0, False),
    ],
)
def test_c7_the_second_and_fourth_reveals_are_foundations_until_two_are_found(reveals, found, sure):
    table = at("", HOME, dice=[EMPTY], clans=[{"reveals": reveals, "foundations_found": found}])
    act(table, MoveGroup(1, (0, 1)))
    clan = table.state.clans[0]
    assert table.state.tiles[0, 1].kind == ("foundation" if sure else "empty")
    assert (clan.reveals, clan.foundations_found) == (reveals + 1, found + sure)


def test_c8_a_team_goes_on_after_an_empty_tile():
    table = at("", HOME, dice=[EMPTY])
    act(table, MoveGroup(1, (0, 1)))
    assert reach(table, 1) == {(0, 0), (1, 0), (0, 2), (1, 1)}


@pytest.mark.parametrize("face", [DEPOSIT, FOUNDATION, EVENT])
def test_c8_any_find_but_an_empty_tile_ends_a_teams_movement(face):
    table = at("", HOME, dice=[face, 1])
    act(table, MoveGroup(1, (0, 1)))
    assert table.refusal(0, MoveGroup(1, (0, 0))).rule == "C8"


def test_c10_taking_gold_gives_four_and_exhausts_the_deposit():
    table = at("#0 $", team(0, (0, 1)), gold=0)
    act(table, TakeGold(1))
    assert (gold_of(table), table.state.tiles[0, 1]) == ([4, 0], Tile("empty"))
    assert table.refusal(0, TakeGold(1)).rule == "C10"


def test_c10_founding_a_mine_uses_up_the_team():
    table = at("#0 $", team(0, (0, 1)), gold=0)
    assert act(table, FoundMine(1)) == [events.MineFounded(0, 1, (0, 1))]
    assert (table.state.tiles[0, 1], table.state.groups) == (Tile("mine", 0), {})
    assert gold_of(table) == [0, 0]


def test_c10_a_team_that_has_taken_gold_cannot_found_a_mine():
    table = at("#0 $", team(0, (0, 1)), dice=[DEPOSIT])
    act(table, TakeGold(1))
    act(table, MoveGroup(1, (0, 2)))
    assert table.refusal(0, FoundMine(1)).rule == "C10"
    assert TakeGold(1) in table.legal(0)


def test_c10_a_returned_team_is_a_new_one():
    content = pack(events=[{"name": "Cave-in", "wound": 9}])
    table = at("#0 $", team(0, (0, 0), took_gold=True), dice=[EVENT], content=content)
    act(table, MoveGroup(1, (1, 0)))
    end_phases(table, 6)
    returned = table.state.teams(0)[0].id
    act(table, MoveGroup(returned, (0, 1)))
    assert FoundMine(returned) in table.legal(0)


def test_c10_with_no_choice_every_deposit_is_taken_as_gold():
    table = at("#0 $ $", team(0, (0, 1)), team(0, (0, 2)), gold=0)
    end_phases(table)
    assert gold_of(table) == [8, 0]
    assert [each.took_gold for each in table.state.teams(0)] == [True, True]


def test_c10_only_a_clans_own_team_works_a_deposit():
    table = at("#0 $ $", team(1, (0, 1)), squad(0, (0, 2)))
    assert [table.refusal(0, TakeGold(group)).rule for group in (1, 2, 3)] == ["C10"] * 3


def test_c11_a_foundation_belongs_to_the_clan_that_revealed_it():
    table = at("#0 .", team(1, (0, 1)), to_move=1, dice=[FOUNDATION])
    act(table, MoveGroup(1, (1, 1)))
    assert table.state.tiles[1, 1] == Tile("foundation", 1)


def test_c11_an_event_is_drawn_from_the_table_and_happens_once():
    listed = [{"name": "Small", "weight": 2, "gold": 1}, {"name": "Large", "gold": 9}]
    table = at("", HOME, dice=[EVENT, 3], gold=0, content=pack(events=listed))
    drawn = of_type(act(table, MoveGroup(1, (0, 1))), events.EventDrawn)
    assert drawn == [events.EventDrawn(0, "Large", "The clan gains 9 gold.")]
    end_phases(table, 6)
    act(table, MoveGroup(1, (0, 0)))
    assert act(table, MoveGroup(1, (0, 1))) == [events.GroupMoved(0, 1, ((0, 1),))]
    assert gold_of(table)[0] == 10


def befallen(*groups, **effect):
    content = pack(events=[{"name": "Tested", **effect}])
    table = at("#0 .", *(groups or [HOME]), dice=[EVENT], gold=3, seats=3, content=content)
    act(table, MoveGroup(1, (1, 0)))
    return table


def test_c27_an_event_takes_no_more_gold_than_a_clan_has():
    assert gold_of(befallen(gold=-5)) == [0, 3, 3]
    assert gold_of(befallen(rivals_gold=-5)) == [3, 0, 0]


def test_c27_gold_from_an_event_does_not_stop_a_team_from_founding_a_mine():
    assert not befallen(gold=5).state.groups[1].took_gold


def test_c27_an_event_can_wound_a_team_or_destroy_it():
    assert hps(befallen(wound=3), 1) == [1]
    assert befallen(wound=4, send_home=True).state.groups == {}


def test_c27_an_event_can_heal_the_whole_clan():
    table = befallen(team(0, (0, 0), hp=3), squad(0, (0, 1), hurt("warrior", 2)), heal=4)
    assert (hps(table, 1), hps(table, 2)) == ([4], [6])


def test_c27_an_event_can_carry_a_team_home():
    table = befallen(send_home=True)
    assert (table.state.groups[1].cell, reach(table, 1)) == ((0, 0), set())
