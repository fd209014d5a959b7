import pytest

from tests.support.hexwar import HEAD_START, battle, ours, skip_turn, theirs
from turnlog_domain.games.hexwar.commands import Fight
from turnlog_domain.kernel.contract.outcome import Result


def test_h23_a_seat_with_no_pieces_loses_at_once_whatever_the_points():
    table = battle(
        ours("E5", pieces=4, left=1, points=20), theirs("F5"), phase="melee", dice=[6, 6]
    )
    table.play(0, Fight(0, 1))
    assert table.result == Result((1, 2), (HEAD_START + 10, 60), "wiped_out")


@pytest.mark.parametrize(
    ("points", "rules", "head_start"), [(1250, 2, 75), (2500, 2, 100), (3500, 2, 150), (3500, 1, 0)]
)
def test_h35_the_seat_with_the_initiative_has_a_head_start(points, rules, head_start):
    options = {"points": points, "rounds": 1}
    table = battle(ours("E5"), theirs("K5"), options=options, rules=rules, first=1, active=1)
    while not table.over:
        skip_turn(table)
    assert table.result.scores == (0, head_start)


def test_h23_both_armies_gone_is_a_draw():
    broken = {"pieces": 2, "left": 1, "lost": 1}
    squads = ours("E5", **broken), theirs("K5", points=99, **broken)
    table = battle(*squads, phase="morale", dice=[1, 1])
    assert table.result == Result((1, 1), (HEAD_START + 198, 20), "wiped_out")


@pytest.mark.parametrize(("options", "rounds"), [(None, 6), ({"rounds": 2}, 2)])
@pytest.mark.parametrize(("price", "ranks"), [(11, (1, 2)), (10, (1, 1)), (9, (2, 1))])
def test_h23_after_the_last_round_points_by_the_piece_decide(options, rounds, price, ranks):
    squads = (
        ours("E5", pieces=2, left=1, points=HEAD_START + 10),
        theirs("K5", pieces=3, left=2, points=price, health=2, wounds=1),
    )
    table = battle(*squads, options=options)
    for _ in range(2 * rounds):
        assert not table.over
        skip_turn(table)
    assert table.result == Result(ranks, (HEAD_START + price, HEAD_START + 10), "round_limit")
