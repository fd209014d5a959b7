from collections import Counter

import pytest

from tests.support.shields import random_play, view
from tests.support.tables import opened
from turnlog import catalog
from turnlog_domain.bots.choose import Bot
from turnlog_domain.bots.selfplay import play_out
from turnlog_domain.games.shields import Shields
from turnlog_domain.games.shields.content import Seat
from turnlog_domain.kernel import Dice
from turnlog_domain.kernel.seating import lay

GAME = Shields()
SETUP = lay(GAME, catalog.shipped_pack(GAME), None, 2)


def cards_of(state, seat):
    player = state.players[seat]
    found = player.deck + player.hand + player.discards + player.unseen
    for each in player.stacks.values():
        found += [*each.creatures, each.shield] if each.shield else each.creatures
    found += (each.card for each in state.grounds.values() if each.owner == seat)
    return Counter(found + state.players[1 - seat].trophies)


@pytest.mark.parametrize("seed", [b"a", b"b", b"c"])
def test_every_card_is_always_in_exactly_one_place(seed):
    table = opened("shields", key=seed)
    decks = [cards_of(table.state, seat) for seat in (0, 1)]
    for _ in random_play(table, seed):
        assert [cards_of(table.state, seat) for seat in (0, 1)] == decks


@pytest.mark.parametrize("seed", [b"a", b"b"])
def test_an_imagined_state_gives_the_view_that_it_was_imagined_from(seed):
    table, dice = opened("shields", key=seed), Dice(seed)
    for _ in random_play(table, seed):
        for seat in table.waiting:
            real = view(table, seat)
            assert GAME.view(GAME.strategy.imagine(SETUP, real, seat, dice), seat) == real


def test_greedy_beats_random_from_either_seat():
    wins = 0
    for match in range(10):
        seat = match % 2
        bots = [Bot("greedy" if each == seat else "random") for each in (0, 1)]
        table, _ = play_out(GAME, SETUP, [Seat(), Seat()], bots, str(match))
        wins += table.state.verdict.winner == seat
    assert wins >= 9
