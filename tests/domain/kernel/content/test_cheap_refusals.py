"""A refusal takes little work. Work is counted in calls, which do not depend on the machine."""

import cProfile
import pstats

import pytest

from turnlog import catalog
from turnlog_domain.kernel import Refusal
from turnlog_domain.kernel.match.aggregate import Match
from turnlog_domain.kernel.match.commands import CreateMatch
from turnlog_domain.kernel.match.committing import Submission
from turnlog_domain.kernel.match.decider import decide


def pack(name):
    return catalog.shipped_pack(catalog.game_named(name))


def new_match(name):
    return Match.new("m", catalog.game_named(name), pack(name), bytes(32))


def refusal_and_calls(match, command):
    with cProfile.Profile() as profile:
        refusal = decide(match, Submission("refused", None, command, 0, 0))
    assert isinstance(refusal, Refusal)
    return refusal.message, pstats.Stats(profile).total_calls


CARD = {"level": 1, "sides": [1, 2, 3, 4]}
CASES = {
    "misspelt names": (
        "duel",
        [f"{name[1:]}e" for name in pack("duel").cards],
        "did you mean",
        12_000,
    ),
    "many lines": ("duel", "#\n" * 9000, "at most 1,000 lines", 12_000),
    "a long line": ("duel", f"Riptide{'()' * 9000}", "at most 2,000 characters", 1000),
    "a long array": ("tiles", [CARD] * 2000, "of length <= 100", 1000),
    "many faults": ("tiles", [{}] * 100, "more faults than these", 8000),
}


@pytest.mark.parametrize("name", CASES)
def test_a_bad_deck_is_refused_with_its_cause_in_few_calls(name):
    game, deck, cause, most = CASES[name]
    message, calls = refusal_and_calls(new_match(game), CreateMatch(game, ({"deck": deck}, {})))
    assert (cause in message, calls < most) == (True, True), calls


def test_a_short_join_does_not_have_the_hosts_long_deck_read_again():
    match, content = new_match("shields"), pack("shields")
    deck = "# note\n" * 800 + "\n".join(content.lists.read(next(iter(content.decks))).cards)
    create = CreateMatch("shields", ({"deck": deck}, {}), join=True)
    decide(match, Submission("c", None, create, 0, 0))
    join = match.codec.command(b'{"type": "JoinMatch", "guardian": "Nobody"}')
    message, calls = refusal_and_calls(match, join)
    assert ("unknown Guardian" in message, calls < 3000) == (True, True), calls
