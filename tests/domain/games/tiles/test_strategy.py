import pytest

from tests.support.tables import opened, play
from tests.support.tiles import (
    A1,
    B1,
    B3,
    C1,
    C3,
    D3,
    all_but,
    at,
    card,
    on,
    phantom,
    spy,
    traitor,
    view,
)
from turnlog import catalog
from turnlog_domain.bots.choose import Bot
from turnlog_domain.games.tiles import Tiles
from turnlog_domain.games.tiles.commands import PlaceCard
from turnlog_domain.games.tiles.grid import GRIDS
from turnlog_domain.kernel import Dice
from turnlog_domain.kernel.seating import lay

GAME = Tiles()


def setup_for(mode="3x4"):
    return lay(GAME, catalog.shipped_pack(GAME), {"mode": mode}, None)


def choice(name, table):
    bot = Bot(name, budget=300)
    return bot.choose(GAME, setup_for(), 0, view(table, 0), table.legal(0), Dice(b""))


def worth(*board):
    return GAME.strategy.evaluate(at(*board).state, 0)


@pytest.mark.parametrize("mode", GRIDS)
def test_an_imagined_state_gives_the_view_that_it_came_from(mode):
    setup, dice = setup_for(mode), Dice(b"")
    table = opened("tiles", [{}] * setup.seats, options={"mode": mode})
    while not table.over:
        seat = table.waiting[0]
        imagined = GAME.strategy.imagine(setup, view(table, seat), seat, dice)
        assert GAME.view(imagined, seat) == view(table, seat)
        play(table, seat, dice.pick(table.legal(seat)))


@pytest.mark.parametrize("name", ["greedy", "search"])
def test_a_bot_takes_a_double_flip(name):
    table = at(on(A1, 1, 7), on(C1, 1, 7), hands=[[card(9, id="x")], [card()]])
    assert choice(name, table) == PlaceCard("x", B1)


def test_a_bot_turns_its_weak_sides_to_the_edge():
    table = at(hands=[[card((9, 1, 1, 9), id="x")], [card()]])
    assert choice("greedy", table) == PlaceCard("x", D3)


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
