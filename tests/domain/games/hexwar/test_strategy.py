from tests.domain.games.playing import choice, random_play, setup_of, view
from tests.support.hexwar import BOW, GAME, battle, moving, ours, theirs
from tests.support.tables import opened
from turnlog_domain.games.hexwar.board.hexes import distance
from turnlog_domain.games.hexwar.commands import Charge, Shoot
from turnlog_domain.kernel import Dice


def test_a_view_holds_the_whole_state():
    table = opened("hexwar")
    for _ in random_play(table, b"play"):
        for seat in table.waiting:
            imagined = GAME.strategy.imagine(setup_of(table), view(table, seat), seat, Dice(b""))
            assert imagined == table.state


def test_greedy_closes_with_a_distant_enemy():
    run = choice(moving(ours("A1"), theirs("P13")))
    assert distance(run.to, "P13") == distance("A1", "P13") - 6


def test_greedy_charges_with_a_squad_that_is_made_for_it():
    table = moving(ours("C5", charge=6, melee={"hit": 6}), theirs("F5", health=9, points=200))
    assert isinstance(choice(table), Charge)


def test_greedy_shoots_at_the_dearer_target():
    archers = ours("C5", shot=BOW | {"attacks": 12})
    table = battle(archers, theirs("F5"), theirs("F7", points=200), phase="shooting")
    assert choice(table) == Shoot(0, 2)
