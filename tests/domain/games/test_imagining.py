"""A bot thinks in a state that it imagines from its seat's view."""

from itertools import chain

import pytest

from tests.support.clans import crowded
from turnlog.testing import LocalMatch
from turnlog_domain.games.tiles.board import GRIDS
from turnlog_domain.kernel import Dice


@pytest.mark.parametrize(
    ("name", "seats", "options", "seed"),
    [
        *(("tiles", grid.seats, {"mode": mode}, "a") for mode, grid in GRIDS.items()),
        *((name, 2, None, seed) for name in ("shields", "duel") for seed in ("a", "b")),
        ("clans", 2, None, "a"),
    ],
)
def test_an_imagined_state_gives_the_view_that_it_came_from(name, seats, options, seed):
    if name == "clans":
        table = LocalMatch(name, position=crowded(seats))
    else:
        table = LocalMatch(name, [{}] * seats, options=options, seed=seed)
    game, dice = table.game, Dice(seed.encode())
    for _ in chain([table.events], table.moves()):
        for seat in table.waiting:
            real = table.view(seat)
            assert game.view(game.strategy.imagine(table.setup, real, seat, dice), seat) == real
