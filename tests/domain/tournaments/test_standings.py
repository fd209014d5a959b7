"""The tie-breaks, against "Exercises in Tie-Breaking" by Mario Held (FIDE, 2024).

The figures are those of its sections 2.1 and 2.2, and of exercises 9, 12 and 14, as quoted by the
tests of github.com/sebastian-hanisch/tiebreak-demo. Each result is one round's pairing: `1>9` a
win, `1=2` a draw, `12F14` a win by forfeit, and `6+` and `4=` a bye for a point and for half.
"""

import re

from tests.support.tournaments import Cup
from turnlog_domain.tournaments.pairing import Pairing

SWISS = """
    1>9 2>10 3=11 4>12 13>5 14>6 7>15 8=16
    1=13 2>7 3>6 15>5 8>14 10>9 16>11 4= 12+
    1=2 3>8 4>13 5>11 16>7 15>10 12F14 6+ 9=
    1>15 2>16 3=4 5=7 6>10 8>13 11F9
    1=4 2=3 5>10 6>8 11>7 14>13 16>15 9+
"""
BUCHHOLZ = [12.5, 13, 15.5, 15, 8.5, 12, 14.5, 13.5, 9, 13, 13.5, 11.5, 14, 11, 12, 12.5]
SONNEBORN_BERGER = [8, 9.5, 10.5, 9.75, 4.25, 6.5, 3.25, 5.25, 2.25, 1.5, 5.75, 4, 4.25, 4.5, 3.5]
SONNEBORN_BERGER += [7.25]
ROUND_ROBIN = """
    1=5 2>6 3>4
    1>2 3>6 5>4
    1>3 2>5 4=6
    4>1 2=3 6F5
    1>6 2>4 3>5
"""


def standings_of(format, players, table, **terms):
    cup = Cup(format, 0, **terms)
    cup.state.players = [str(n) for n in range(1, players + 1)]
    for row in table.strip().splitlines():
        cup.state.rounds.append([])
        for one, sign, other in re.findall(r"(\d+)([>=F+])(\d*)", row):
            who, halves = (one, other)[: 1 + bool(other)], (1, 1) if sign == "=" else (2, 0)
            missed = (other,) * (sign == "F")
            cup.state.rounds[-1].append(Pairing(who, halves=halves[: len(who)], missed=missed))
    cup.state.round = len(cup.state.rounds)
    return cup.view.standings


def test_the_published_swiss():
    standings = standings_of("swiss", 16, SWISS, rounds=5)
    by_number = sorted(standings, key=lambda each: int(each.player))
    assert [each.buchholz for each in by_number] == BUCHHOLZ
    assert [each.sonneborn_berger for each in by_number] == SONNEBORN_BERGER
    assert [each.player for each in standings[:6]] == ["2", "3", "4", "1", "16", "6"]


def test_the_published_round_robin():
    standings = standings_of("round_robin", 6, ROUND_ROBIN)
    assert [each.sonneborn_berger for each in standings] == [9.25, 6.25, 6.25, 4.25, 3.25, 2.25]
    assert [each.rank for each in standings] == [1, 2, 2, 4, 5, 6]
