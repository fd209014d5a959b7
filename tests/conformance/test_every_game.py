import pytest

from turnlog import catalog, conformance


@pytest.mark.parametrize("check", conformance.CHECKS)
@pytest.mark.parametrize("game", catalog.games())
def test_a_game_conforms(game, check):
    check(game)
