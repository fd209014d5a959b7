import itertools
from fractions import Fraction

import pytest

from tests.support.hexwar import rows
from turnlog_domain.games.hexwar.board.areas import area_of, grown, hexes_in
from turnlog_domain.games.hexwar.board.hexes import AXIAL, crossings, distance, named, neighbour
from turnlog_domain.games.hexwar.board.terrain import Field, Map, sight
from turnlog_domain.kernel import Dice


def test_even_rows_lie_half_a_hex_to_the_east():
    assert [neighbour("E5", each) for each in range(6)] == ["F5", "E6", "D6", "D5", "D4", "E4"]
    assert [neighbour("E6", each) for each in range(6)] == ["F6", "F7", "E7", "D6", "E5", "F5"]


def test_an_area_grows_by_exactly_its_neighbours_even_at_the_rim():
    grid = area_of(AXIAL)
    for start in ("A1", "Z1", "A2", "Z2", "M13", "A25", "Z25", "A26", "Z26"):
        area = area_of([start])
        for steps in (1, 2, 3):
            area = grown(area) & grid
            assert hexes_in(area) == [each for each in AXIAL if distance(start, each) <= steps]


@pytest.mark.parametrize(
    ("start", "end", "passed"),
    [
        ("C5", "D5", []),
        ("C5", "F5", [{"D5"}, {"E5"}]),
        ("E5", "E7", [{"D6", "E6"}]),
        ("E3", "E7", [{"E5"}, {"D4", "E4"}, {"D6", "E6"}]),
        ("A1", "A3", []),
    ],
)
def test_h19_a_line_crosses_hexes_and_runs_along_edges(start, end, passed):
    assert sorted(map(sorted, crossings(start, end))) == sorted(map(sorted, passed))


def test_h19_lines_agree_with_points_sampled_along_them():
    """A point belongs to the nearest centre, or to two if it lies on an edge."""

    def nearest(q, r):
        near = itertools.product(range(int(q) - 1, int(q) + 2), range(int(r) - 1, int(r) + 2))
        squares = {(a, b): (a - q) ** 2 + (a - q) * (b - r) + (b - r) ** 2 for a, b in near}
        return frozenset(place for place in squares if squares[place] == min(squares.values()))

    start = "H7"
    for end in (each for each in AXIAL if distance(start, each) == 5):
        (q, r), (end_q, end_r) = AXIAL[start], AXIAL[end]
        points = (Fraction(step, 53) for step in range(54))
        sampled = {nearest(q + (end_q - q) * t, r + (end_r - r) * t) for t in points}
        found = {
            frozenset(map(AXIAL.get, each)) for each in [(start,), *crossings(start, end), (end,)]
        }
        assert found == sampled, end


@pytest.mark.parametrize("seed", range(6))
def test_h19_sight_is_mutual_for_every_pair_of_hexes_on_random_terrain(seed):
    dice = Dice(bytes([seed]))
    terrain = {named(c, r): dice.pick("....#^=f") for c in range(9) for r in range(9)}
    field = Field(Map("Random", tuple(rows(terrain, 9, 9))))
    along_edges = set()
    for one, other in itertools.combinations(field.terrain, 2):
        blocked = sight(field, one, other) == "blocked"
        assert blocked == (sight(field, other, one) == "blocked"), (one, other)
        if [len(each) for each in crossings(one, other)] == [2]:
            along_edges.add(blocked)
    assert along_edges == {True, False}
