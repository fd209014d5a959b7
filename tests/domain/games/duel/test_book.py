"""The players' book agrees with the pack and the vocabulary."""

import re
import tomllib
from typing import get_args

from tests.domain.games.books import BOOKS, examples
from tests.support.duel import GAME, SHIPPED
from turnlog_domain.games.duel.content import vocabulary
from turnlog_domain.games.duel.content.cards import Card
from turnlog_domain.kernel import parse

BOOK = BOOKS["duel"]


def test_the_books_card_is_the_packs():
    card = parse(tomllib.loads(examples("duel", "toml")[0])["cards"][0], Card)
    assert card == SHIPPED.cards[card.name]


def test_the_book_has_every_command_word_and_ready_deck():
    names = [command.__name__ for command in GAME.commands]
    names += [effect.__struct_config__.tag for effect in get_args(vocabulary.Effect)]
    for words in (vocabulary.Trigger, vocabulary.Target, vocabulary.Occasion, vocabulary.Stat):
        names += get_args(words)
    assert [name for name in names if f"`{name}`" not in BOOK] == []
    assert SHIPPED.ready() == {"deck": re.findall(r"^\| (\w+ and \w+) \|", BOOK, re.MULTILINE)}
