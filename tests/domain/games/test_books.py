"""The rule books and the shipped scenarios say what the games do."""

import json
import re
from pathlib import Path

import pytest

from tests.domain.games.books import BOOKS, examples
from turnlog import catalog
from turnlog_domain.kernel import parse
from turnlog_domain.kernel.content.scenario import Scenario, run

REFUSALS = {"duel:shared-energy": ["D7"], "tiles:magnet-trap": ["T21"]}
"""The rules that a scenario breaks on purpose."""


def broken_rules(text):
    """Play a scenario, which must expect something and come out so."""
    scenario = parse(json.loads(text), Scenario)
    game = catalog.game_named(scenario.game)
    report = run(game, catalog.shipped_pack(game), scenario)
    assert scenario.expect
    assert report.mismatches == []
    return [reply.error.rule for reply in report.replies if not reply.ok]


@pytest.mark.parametrize("name", BOOKS)
def test_every_rule_in_a_book_has_a_test_that_names_it(name):
    letter = name[0]
    rules = re.findall(rf"\*\*{letter.upper()}(\d+)\*\*", BOOKS[name])
    files = (Path(__file__).parent / name).rglob("test_*.py")
    tests = re.findall(r"def (test_\w+)", "".join(file.read_text("utf-8") for file in files))
    assert rules
    assert sorted(map(int, rules)) == list(range(1, len(rules) + 1))
    assert set(re.findall(rf"_{letter}(\d+)(?=_)", " ".join(tests))) == set(rules)


@pytest.mark.parametrize("name", BOOKS)
def test_a_books_scenario_plays_as_it_expects(name):
    (text,) = (each for each in examples(name, "json") if '"game"' in each)
    assert broken_rules(text) == []


@pytest.mark.parametrize("name", catalog.scenarios())
def test_a_shipped_scenario_plays_as_it_expects(name):
    text = catalog.scenarios()[name].read_text(encoding="utf-8")
    assert broken_rules(text) == REFUSALS.get(name, [])
