import pytest

from turnlog.testing import LocalMatch
from turnlog_domain.bots.lookahead import Lookahead
from turnlog_domain.bots.search import search
from turnlog_domain.kernel import Dice


@pytest.mark.parametrize("budget", [100, 600])
def test_a_search_uses_its_budget_and_overruns_it_by_at_most_one_play_out(budget):
    table = LocalMatch("shields", [{}, {}])
    for _ in table.moves():
        if len(options := table.legal(seat := table.waiting[0])) >= 8:
            break
    ahead = Lookahead(table.game, table.setup, table.view(seat), seat, Dice(b""))
    assert search(ahead, options, budget) in options
    longest = 1 + ahead.strategy.horizon * (ahead.strategy.breadth + 2)
    assert budget <= ahead.steps <= budget + longest
