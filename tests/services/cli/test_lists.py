"""Lists from a file to the deal, in each game that takes one."""

import json

import msgspec
import pytest

from turnlog import catalog
from turnlog.cli.setups import seats_from
from turnlog.errors import TurnlogError
from turnlog_domain.kernel.log.records import KERNEL
from turnlog_domain.kernel.match.aggregate import Match
from turnlog_domain.kernel.match.commands import CreateMatch
from turnlog_domain.kernel.match.committing import Submission
from turnlog_domain.kernel.match.decider import decide
from turnlog_domain.kernel.match.events import MatchCreated
from turnlog_domain.kernel.match.seating import lay

FIELDS = {"duel": "deck", "shields": "deck", "hexwar": "army"}


@pytest.fixture
def brought(tmp_path):
    def brought(name, text):
        game = catalog.game_named(name)
        (tmp_path / "list").write_text(text, encoding="utf-8")
        setup = lay(game, catalog.shipped_pack(game), {}, 2)
        return seats_from(game, setup, [str(tmp_path / "list")])[0]

    return brought


def first_list(name):
    content = catalog.shipped_pack(catalog.game_named(name))
    ready = next(iter(content.armies if name == "hexwar" else content.decks))
    return ready, content.lists.read(ready).cards


def dealt(name, seat, kernel=KERNEL):
    game = catalog.game_named(name)
    content = catalog.shipped_pack(game)
    header = Match.new("m", game, content, bytes(32)).header
    match = Match(msgspec.structs.replace(header, kernel=kernel), game, content)
    create = CreateMatch(name, (seat, {}))
    events = decide(match, Submission("c", None, create, 0, 0)).events
    return [event for event in events if not isinstance(event, MatchCreated)]


@pytest.mark.parametrize("name", FIELDS)
def test_an_export_is_dealt_as_the_clean_list_is(brought, name):
    _, cards = first_list(name)
    export = ["[Main]", *(f"- 1x {card} (ABC) 7" for card in cards), "", "// Sideboard", cards[0]]
    assert dealt(name, brought(name, "\n".join(export))) == dealt(name, {FIELDS[name]: cards})


@pytest.mark.parametrize("name", FIELDS)
def test_a_ready_name_after_a_comment_is_that_ready_list(brought, name):
    ready, _ = first_list(name)
    assert dealt(name, brought(name, f"# mine\n{ready}\n")) == dealt(name, {FIELDS[name]: ready})


@pytest.mark.parametrize("name", FIELDS)
def test_a_match_of_kernel_version_1_still_deals_what_follows_a_sideboard_comment(name):
    _, cards = first_list(name)
    seat = {FIELDS[name]: (*cards[:-4], "// Sideboard", *cards[-4:])}
    assert dealt(name, seat, 1) == dealt(name, {FIELDS[name]: cards}, 1)


def test_a_factions_name_after_a_comment_is_its_ready_list(brought):
    seat = brought("hexwar", "// mine\nlantern league")
    assert dealt("hexwar", seat) == dealt("hexwar", {"army": "Lantern Patrol"})


def test_a_tiles_deck_may_follow_a_comment_and_stand_in_a_code_fence(brought):
    deck = [{"level": 1, "sides": [1, 2, 3, 4]}] * 24
    assert brought("tiles", f"# mine\n```json\n{json.dumps(deck)}\n```\n") == {"deck": deck}
    with pytest.raises(TurnlogError, match="line 3, column 11"):
        brought("tiles", '// mine\n```\n[{"level" 1}]\n```')
    with pytest.raises(TurnlogError, match="a deck of tiles is a JSON array"):
        brought("tiles", "3x Spy")
