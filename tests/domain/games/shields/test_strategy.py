from tests.support.shields import GAME, SHIPPED
from turnlog_domain.bots.choose import Bot
from turnlog_domain.bots.selfplay import play_out
from turnlog_domain.games.shields.content.pack import Seat
from turnlog_domain.kernel.match.seating import lay

SETUP = lay(GAME, SHIPPED, None, 2)


def test_greedy_beats_random_from_either_seat():
    wins = 0
    for match in range(10):
        seat = match % 2
        bots = [Bot("greedy" if each == seat else "random") for each in (0, 1)]
        table, _ = play_out(GAME, SETUP, [Seat(), Seat()], bots, str(match))
        wins += table.state.verdict.winner == seat
    assert wins >= 9
