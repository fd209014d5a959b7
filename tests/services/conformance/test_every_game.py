import pytest

from turnlog import conformance
from turnlog.runtime import catalog


@pytest.mark.parametrize("check", conformance.CHECKS)
@pytest.mark.parametrize("game", catalog.games())
def test_a_game_conforms(game, check):
    check(game)
