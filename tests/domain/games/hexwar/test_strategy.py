import pytest

from tests.support.hexwar import BOW, GAME, battle, moving, ours, theirs
from tests.support.tables import of_type, played_against
from turnlog.testing import LocalMatch
from turnlog_domain.bots.choose import GreedyBot, SearchBot
from turnlog_domain.games.hexwar.board.hexes import distance
from turnlog_domain.games.hexwar.commands import Charge, Fight, SelectSquad, Shoot, Walk
from turnlog_domain.kernel import Dice


def test_a_view_holds_the_whole_state():
    table = LocalMatch("hexwar")
    for _ in table.moves():
        for seat in table.waiting:
            imagined = GAME.strategy.imagine(table.setup, table.view(seat), seat, Dice(b""))
            assert imagined == table.state


def test_greedy_closes_with_a_distant_enemy():
    run = moving(ours("A1"), theirs("P13")).choice(0, "greedy")
    assert distance(run.to, "P13") == distance("A1", "P13") - 6


def test_greedy_charges_with_a_squad_that_is_made_for_it():
    table = moving(ours("C5", charge=6, melee={"hit": 6}), theirs("F5", health=9, points=200))
    assert isinstance(table.choice(0, "greedy"), Charge)


def test_greedy_shoots_at_the_dearer_target():
    archers = ours("C5", shot=BOW | {"attacks": 12})
    table = battle(archers, theirs("F5"), theirs("F7", points=200), phase="shooting")
    assert table.choice(0, "greedy") == Shoot(0, 2)


def advance(table, seat):
    """Walk every squad at the nearest enemy, and attack whenever it can."""
    legal = table.legal(seat)
    enemies = [squad.lead for squad in table.state.on_field(1 - seat)]
    walks = sorted(of_type(legal, Walk), key=lambda w: min(distance(w.to, at) for at in enemies))
    wanted = of_type(legal, Charge | Shoot | Fight | SelectSquad) + walks
    return next(iter(wanted), None) or table.default(seat)


@pytest.mark.full
@pytest.mark.parametrize("plan", [LocalMatch.default, advance])
@pytest.mark.parametrize(("bot", "matches"), [(GreedyBot(), 8), (SearchBot(), 2)])
def test_a_bot_outscores_a_seat_with_one_plan(bot, matches, plan):
    results = [played_against(plan, bot, "hexwar", n % 2, str(n)).result for n in range(matches)]
    assert sum(each.scores[n % 2] - each.scores[1 - n % 2] for n, each in enumerate(results)) > 0
    assert sum(each.ranks[1 - n % 2] == 2 for n, each in enumerate(results)) >= matches / 2
