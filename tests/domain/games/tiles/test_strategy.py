import pytest

from tests.support.tables import played_against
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
from turnlog.testing import LocalMatch
from turnlog_domain.bots.choose import GreedyBot, SearchBot
from turnlog_domain.games.tiles.commands import ExchangeCards, PlaceCard


def worth(*board):
    return GAME.strategy.evaluate(at(*board).state, 0)


@pytest.mark.parametrize("name", ["greedy", "search"])
def test_a_bot_takes_a_double_flip(name):
    table = at(on(A1, 1, 7), on(C1, 1, 7), hands=[[card(9, id="x")], [card()]])
    assert table.choice(0, name) == PlaceCard("x", B1)


def test_a_bot_turns_its_weak_sides_to_the_edge():
    table = at(hands=[[card((9, 1, 1, 9), id="x")], [card()]])
    assert table.choice(0, "greedy") == PlaceCard("x", D3)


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


def test_the_move_is_worth_having_only_if_it_brings_one_more_of_the_empty_cells():
    def edge(*empty):
        mine, theirs = (at(*all_but(*empty), to_move=seat).state for seat in (0, 1))
        return GAME.strategy.evaluate(mine, 0) - GAME.strategy.evaluate(theirs, 0)

    assert edge(A1, B1, C1) > 0
    assert edge(A1, B1) == pytest.approx(0)


def only_exchange(table, seat):
    exchanges = (each for each in table.legal(seat) if isinstance(each, ExchangeCards))
    return next(exchanges, None) or table.default(seat)


def strongest_first(table, seat):
    """Lay the card with the highest sum on the first cell that takes it."""
    hand = {each.id: sum(each.sides) for each in table.state.players[seat].hand}
    places = (each for each in table.legal(seat) if isinstance(each, PlaceCard))
    return max(places, key=lambda each: hand[each.card], default=None) or table.default(seat)


@pytest.mark.parametrize("plan", [LocalMatch.default, only_exchange, strongest_first])
@pytest.mark.parametrize(
    ("bot", "matches"),
    [(GreedyBot(), 10), pytest.param(SearchBot(1000), 4, marks=pytest.mark.full)],
)
def test_a_bot_beats_a_seat_with_one_plan(bot, matches, plan):
    tables = [played_against(plan, bot, "tiles", n % 2, str(n)) for n in range(matches)]
    assert sum(each.result.ranks[1 - n % 2] == 2 for n, each in enumerate(tables)) >= 0.75 * matches
