import pytest

from tests.support.shields import A1, A2, A3, B2, B3, C2, C3, GAME, SHIPPED, at, ground, stack
from tests.support.tables import played_against
from turnlog.testing import LocalMatch
from turnlog_domain.bots.choose import GreedyBot, RandomBot, SearchBot
from turnlog_domain.bots.selfplay import play_out
from turnlog_domain.games.shields.board import CENTRES
from turnlog_domain.games.shields.commands import (
    AttackGuardian,
    FinishOrganising,
    MoveShield,
    PlaceCard,
    TakeBack,
)
from turnlog_domain.games.shields.content.pack import Seat
from turnlog_domain.kernel.match.seating import lay

SETUP = lay(GAME, SHIPPED, None, 2)


def test_greedy_beats_random_from_either_seat():
    wins = 0
    for match in range(10):
        seat = match % 2
        bots = [GreedyBot() if each == seat else RandomBot() for each in (0, 1)]
        table, _ = play_out(GAME, SETUP, [Seat(), Seat()], bots, str(match))
        wins += table.state.verdict.winner == seat
    assert wins >= 9


def rush(table, seat):
    """Fill the middle stronghold, walk it straight ahead, and attack the Guardian."""
    cards, legal, gate = SHIPPED.cards, table.legal(seat), CENTRES[1 - seat]
    places = [each for each in legal if isinstance(each, PlaceCard) and each.space == CENTRES[seat]]
    ahead = [
        each
        for each in legal
        if isinstance(each, MoveShield) and each.path and each.path[-1][1] == gate[1]
        if abs(each.path[-1][0] - gate[0]) < abs(each.origin[0] - gate[0])
    ]
    places.sort(key=lambda each: -cards[each.card].number)
    attacks = [each for each in legal if each == AttackGuardian()]
    return next(iter(attacks + places + ahead), None) or table.default(seat)


def dig_in(table, seat):
    """Fill the strongholds, and never leave them."""
    places = (each for each in table.legal(seat) if isinstance(each, PlaceCard))
    return next(places, None) or table.default(seat)


@pytest.mark.parametrize("plan", [LocalMatch.default, rush, dig_in])
@pytest.mark.parametrize(
    ("bot", "matches"),
    [(GreedyBot(), 10), pytest.param(SearchBot(200), 4, marks=pytest.mark.full)],
)
def test_a_bot_beats_a_seat_with_one_plan_before_the_round_limit(bot, matches, plan):
    tables = [played_against(plan, bot, "shields", n % 2, str(n)) for n in range(matches)]
    verdicts = [table.state.verdict for table in tables]
    won = [each for n, each in enumerate(verdicts) if each.winner == n % 2]
    assert sum(each.reason != "round_limit" for each in won) >= 0.75 * matches


@pytest.mark.full
@pytest.mark.parametrize("bot", ["greedy", "search"])
def test_a_bot_that_loses_once_it_has_organised_does_not_rearrange_for_ever(bot):
    lands = [ground(1, space) for space in (A2, B2, C2, A3, B3, C3)]
    table = at(stack(0, A1, shield=None), phase="organise", terrain=lands)
    table.play(1, FinishOrganising())
    chosen = []
    while not table.over:
        chosen.append(table.choice(0, bot))
        table.play(0, chosen[-1])
    assert table.state.verdict.winner == 1
    assert sum(isinstance(each, TakeBack) for each in chosen) <= 3
