import pytest

from tests.domain.games.playing import choice
from tests.support.tiles import (
    A1,
    B1,
    B3,
    C1,
    C3,
    D3,
    GAME,
    all_but,
    at,
    card,
    on,
    phantom,
    spy,
    traitor,
)
from turnlog_domain.games.tiles.commands import PlaceCard


def worth(*board):
    return GAME.strategy.evaluate(at(*board).state, 0)


@pytest.mark.parametrize("name", ["greedy", "search"])
def test_a_bot_takes_a_double_flip(name):
    table = at(on(A1, 1, 7), on(C1, 1, 7), hands=[[card(9, id="x")], [card()]])
    assert choice(table, bot=name) == PlaceCard("x", B1)


def test_a_bot_turns_its_weak_sides_to_the_edge():
    table = at(hands=[[card((9, 1, 1, 9), id="x")], [card()]])
    assert choice(table) == PlaceCard("x", D3)


def test_a_counter_is_judged_by_whether_it_will_run_out_before_the_board_is_full():
    rest = all_but(A1, B3, C3, D3)
    plain, lost = worth(on(A1, 0), *rest), worth(on(A1, 1), *rest)
    nobody = pytest.approx((plain + lost) / 2)
    assert plain > lost
    assert worth(on(A1, 0, 5, spy(1)), *rest) == plain
    assert worth(on(A1, 0, 5, spy(2)), *rest) == nobody
    assert worth(on(A1, 0, 5, phantom(1)), *rest) == nobody
    assert worth(on(A1, 0, 5, phantom(2)), *rest) == plain
    assert worth(on(A1, 1, 5, traitor(1), played_by=0), *rest) == plain
    assert worth(on(A1, 1, 5, traitor(2), played_by=0), *rest) == lost
