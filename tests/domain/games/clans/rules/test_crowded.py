"""Conformance from a crowded position, because random play from the corners seldom fights."""

import pytest

from tests.support.clans import crowded
from turnlog import conformance
from turnlog.conformance.trial import trials
from turnlog_domain.games.clans import Clans, events
from turnlog_domain.games.clans.scenarios.position import Position
from turnlog_domain.kernel import parse


@pytest.fixture(scope="module")
def game():
    game = Clans()
    game.initial = lambda setup: game.arrange(setup, parse(crowded(setup.seats), Position))
    game.start = lambda table, seats: None
    return game


@pytest.mark.full
@pytest.mark.parametrize("check", conformance.CHECKS)
def test_crowded_matches_conform(game, check):
    check(game)


def test_crowded_matches_are_full_of_battles(game):
    battles = 0
    for trial in trials(game, 1):
        trial.finish()
        battles += b"".join(trial.lines).count(events.BattleResolved.__name__.encode())
    assert battles >= 10
