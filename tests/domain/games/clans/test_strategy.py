import pytest

from tests.support.clans import (
    GAME,
    SHIPPED,
    army_at,
    at,
    crowded,
    fight,
    guard_out_the_round,
    hurt,
    squad,
    team,
)
from tests.support.tables import of_type, played_against
from turnlog.testing import LocalMatch
from turnlog_domain.bots.choose import GreedyBot, SearchBot
from turnlog_domain.bots.selfplay import play_out
from turnlog_domain.games.clans import events
from turnlog_domain.games.clans.board import distance
from turnlog_domain.games.clans.commands import (
    Build,
    EndPhase,
    FoundMine,
    MoveGroup,
    Recruit,
    Retreat,
    Upgrade,
)
from turnlog_domain.games.clans.content.pack import Seat
from turnlog_domain.kernel import Dice
from turnlog_domain.kernel.match.seating import lay

GREEDY = GreedyBot()
SETUP = lay(GAME, SHIPPED, {}, 2)


def test_c3_a_bot_does_not_look_up_a_rivals_faction():
    seen, dice = LocalMatch("clans", position=crowded(2)).view(0), Dice(b"")
    assert len({GAME.strategy.imagine(SETUP, seen, 0, dice).clans[1].traits for _ in range(9)}) > 1


def test_greedy_founds_a_mine_near_home():
    assert at("#0 $", team(0, (0, 1))).choice(0, "greedy") == FoundMine(1)


def test_greedy_builds_what_its_first_soldier_lacks():
    assert at("#0 B0 _0", phase="buildings").choice(0, "greedy") == Build((0, 2), "inn")


def test_greedy_does_not_spend_a_soldiers_gold_on_a_spare_inn_because_it_is_cheap():
    masons = [{"faction": "Deep Masons", "gold": 4}, {}]
    assert at("#0 B0 I0 _0", phase="buildings", clans=masons).choice(0, "greedy") == EndPhase()


@pytest.mark.parametrize(("enemies", "attacks"), [(1, True), (4, False)])
def test_greedy_attacks_only_a_weaker_squad(enemies, attacks):
    sides = squad(0, (0, 1), "warrior", "warrior"), squad(1, (0, 2), *["warrior"] * enemies)
    assert (army_at("#0 . .", *sides).choice(0, "greedy") == MoveGroup(1, (0, 2))) == attacks


def test_greedy_retreats_from_a_lost_battle():
    table = fight([hurt("warrior", 3)], ["warrior", "warrior"])
    guard_out_the_round(table)
    assert table.choice(0, "greedy") == Retreat()


@pytest.mark.full
def test_greedy_clans_meet_and_fight():
    table, _ = play_out(GAME, SETUP, [Seat(), Seat()], [GREEDY, GREEDY], "meeting")
    assert of_type(table.events, events.BattleResolved)
    assert ("card", "warrior") in GAME.fielded(table.state, 0)
    assert ("faction", table.state.clans[0].faction) in GAME.fielded(table.state, 0)


def test_greedy_takes_a_fortress_however_far_it_has_marched():
    army = [squad(0, (0, column), *["warrior"] * 6) for column in range(1, 5)]
    table = army_at("#0 . . . . #1", *army, team(1, (0, 5)))
    assert table.choice(0, "greedy").to == (0, 5)


def test_greedy_goes_home_when_its_fortress_is_about_to_fall():
    rows = "#0 . . _1\n. ? ? ?\n. ? ? ?\n. ? ? ?"
    table = army_at(rows, squad(0, (0, 2), "warrior", "warrior"), squad(1, (3, 0)))
    assert table.choice(0, "greedy").to in {(0, 0), (1, 0)}


def test_search_makes_room_for_the_soldiers_that_it_can_soon_buy():
    army = squad(0, (0, 0), *["warrior"] * 4, barracks=(0, 1))
    table = at("#0 B0 I0+ _0", army, phase="buildings", gold=16)
    assert table.choice(0, SearchBot(300)) == Upgrade((0, 1))


@pytest.mark.parametrize(("kind", "attacks"), [("crossbowman", True), ("warrior", False)])
def test_search_attacks_an_even_squad_only_if_it_strikes_first(kind, attacks):
    enemy = squad(1, (0, 2), *["warrior"] * 3, hurt("warrior", 9))
    table = army_at("#0 . .", squad(0, (0, 1), *[kind] * 4), enemy)
    assert (table.choice(0, SearchBot(300)) == MoveGroup(1, (0, 2))) == attacks


def test_search_does_not_march_into_the_reach_of_a_stronger_squad():
    sides = squad(0, (0, 7), "warrior", "warrior"), squad(1, (0, 12), *["warrior"] * 3)
    table = army_at("#0 . . . . . . . . . . . . #1", *sides)
    assert table.choice(0, SearchBot(300)) == MoveGroup(1, (0, 8))


def rush(table, seat):
    """Build a Barracks and an Inn, recruit, and send every group straight at the enemy."""
    state, legal = table.state, table.legal(seat)
    goal, built = (
        state.clans[1 - seat].fortress,
        {t.kind for t in state.tiles.values() if t.owner == seat},
    )
    builds = [c for c in of_type(legal, Build) if c.building in {"barracks", "inn"} - built]
    moves = [
        each
        for each in sorted(of_type(legal, MoveGroup), key=lambda each: distance(each.to, goal))
        if distance(each.to, goal) < distance(state.groups[each.group].cell, goal)
    ]
    return next(iter(builds + of_type(legal, Recruit) + moves), None) or table.default(seat)


@pytest.mark.parametrize("plan", [LocalMatch.default, rush])
@pytest.mark.parametrize(
    ("bot", "matches"), [(GREEDY, 4), pytest.param(SearchBot(), 4, marks=pytest.mark.full)]
)
def test_a_bot_conquers_a_clan_with_one_plan(bot, matches, plan):
    results = [played_against(plan, bot, "clans", n % 2, str(n)).result for n in range(matches)]
    won = [each.reason for n, each in enumerate(results) if each.ranks[n % 2] == 1]
    assert won.count("last_clan") >= 0.75 * matches
