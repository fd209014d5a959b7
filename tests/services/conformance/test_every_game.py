import pytest

from turnlog import catalog, conformance

LONG = ("clans", "hexwar")


@pytest.mark.parametrize("check", conformance.CHECKS)
@pytest.mark.parametrize(
    "game",
    [pytest.param(name, marks=[pytest.mark.full] * (name in LONG)) for name in catalog.games()],
)
def test_a_game_conforms(game, check):
    check(game)


@pytest.mark.full
@pytest.mark.parametrize(
    ("name", "version"),
    [(name, version) for name, game in catalog.games().items() for version in game.rules[:-1]],
)
def test_an_older_version_of_the_rules_still_conforms(name, version, monkeypatch):
    monkeypatch.setattr(type(catalog.game_named(name)), "rules", (version,))
    for check in conformance.CHECKS:
        check(name)
