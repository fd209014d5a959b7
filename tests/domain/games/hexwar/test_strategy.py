from tests.support.hexwar import BOW, GAME, battle, moving, ours, theirs
from tests.support.tables import opened
from turnlog_domain.bots.choose import Bot
from turnlog_domain.games.hexwar.commands import Charge, Shoot
from turnlog_domain.games.hexwar.hexes import distance
from turnlog_domain.kernel import Dice, Setup


def setup_of(table):
    return Setup(1, table.state.content, table.state.options, 2)


def greedy(table):
    view = GAME.view(table.state, 0)
    return Bot("greedy").choose(GAME, setup_of(table), 0, view, table.legal(0), Dice(b"bot"))


def test_a_view_holds_the_whole_state():
    table, dice = opened("hexwar"), Dice(b"play")
    while not table.over:
        seat = table.waiting[0]
        view = GAME.view(table.state, seat)
        assert GAME.strategy.imagine(setup_of(table), view, seat, dice) == table.state
        table.play(seat, dice.pick(table.legal(seat)))


def test_greedy_closes_with_a_distant_enemy():
    assert (
        distance(greedy(moving(ours("A1"), theirs("P13"))).to, "P13") == distance("A1", "P13") - 6
    )


def test_greedy_charges_with_a_squad_that_is_made_for_it():
    table = moving(ours("C5", charge=6, melee={"hit": 6}), theirs("F5", health=9, points=200))
    assert isinstance(greedy(table), Charge)


def test_greedy_shoots_at_the_dearer_target():
    archers = ours("C5", shot=BOW | {"attacks": 12})
    table = battle(archers, theirs("F5"), theirs("F7", points=200), phase="shooting")
    assert greedy(table) == Shoot(0, 2)
