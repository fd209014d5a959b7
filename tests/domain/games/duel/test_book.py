"""The players' book and the shipped scenarios say what the game does."""

import json
import re
import tomllib
from importlib import resources
from pathlib import Path
from typing import get_args

import pytest

from tests.support.duel import GAME, SHIPPED
from turnlog_domain.games.duel import vocabulary
from turnlog_domain.games.duel.cards import Card
from turnlog_domain.kernel import parse
from turnlog_domain.kernel.scenario import Scenario, run

HERE = Path(__file__).parent
BOOK = (HERE.parents[3] / "docs/rules/duel.md").read_text(encoding="utf-8")
SCENARIOS = resources.files("turnlog_domain.games.duel") / "scenarios"


def example(language):
    return re.search(rf"```{language}\n(.*?)```", BOOK, re.DOTALL)[1]


def refused_rules(text):
    report = run(GAME, SHIPPED, parse(json.loads(text), Scenario))
    assert report.mismatches == []
    return [reply.error.rule for reply in report.replies if not reply.ok]


def test_the_books_scenario_plays_as_it_expects():
    assert refused_rules(example("json")) == []


@pytest.mark.parametrize(("name", "refused"), [("nested-secrets", []), ("shared-energy", ["D7"])])
def test_a_shipped_scenario_plays_as_it_expects(name, refused):
    assert refused_rules((SCENARIOS / f"{name}.json").read_text(encoding="utf-8")) == refused


def test_the_books_card_is_the_packs():
    card = parse(tomllib.loads(example("toml"))["cards"][0], Card)
    assert card == SHIPPED.cards[card.name]


def test_the_book_has_every_command_word_and_ready_deck():
    names = [command.__name__ for command in GAME.commands]
    names += [effect.__struct_config__.tag for effect in get_args(vocabulary.Effect)]
    for words in (vocabulary.Trigger, vocabulary.Target, vocabulary.Occasion, vocabulary.Stat):
        names += get_args(words)
    assert [name for name in names if f"`{name}`" not in BOOK] == []
    assert SHIPPED.ready() == {"deck": re.findall(r"^\| (\w+ and \w+) \|", BOOK, re.MULTILINE)}


def test_every_rule_in_the_book_has_a_test_that_names_it():
    tests = "".join(path.read_text(encoding="utf-8") for path in HERE.glob("test_*.py"))
    assert set(re.findall(r"\*\*D(\d+)\*\*", BOOK)) == set(re.findall(r"_d(\d+)(?=_)", tests))
