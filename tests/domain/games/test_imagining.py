"""A bot thinks in a state that it imagines from its seat's view."""

from itertools import chain

import pytest

from tests.domain.games.playing import random_play, view
from tests.support.clans import crowded
from tests.support.tables import opened, table_at
from turnlog_domain.games.tiles.board import GRIDS
from turnlog_domain.kernel import Dice
from turnlog_domain.kernel.match.seating import lay


@pytest.mark.parametrize(
    ("name", "seats", "options", "seed"),
    [
        *(("tiles", grid.seats, {"mode": mode}, b"a") for mode, grid in GRIDS.items()),
        *((name, 2, None, seed) for name in ("shields", "duel") for seed in (b"a", b"b")),
        ("clans", 2, None, b"a"),
    ],
)
def test_an_imagined_state_gives_the_view_that_it_came_from(name, seats, options, seed):
    if name == "clans":
        table = table_at(name, crowded(seats))
    else:
        table = opened(name, [{}] * seats, options=options, key=seed)
    game, dice = table.game, Dice(seed)
    setup = lay(game, table.state.content, options, seats)
    for _ in chain([table.events], random_play(table, seed)):
        for seat in table.waiting:
            real = view(table, seat)
            assert game.view(game.strategy.imagine(setup, real, seat, dice), seat) == real
