"""Bots that other packages register by entry point."""

import json

import pytest

from tests.support.bots import Hangs
from tests.support.waiting import until
from turnlog import catalog, cli
from turnlog.client import RefusedError
from turnlog.roles.bots import Bots
from turnlog.store.operations.status import status_of

pytestmark = pytest.mark.filterwarnings("ignore:the bot")

ENTRY_POINTS = """\
[turnlog.bots]
last = tests.support.bots:Last
raises = tests.support.bots:Raises
cheats = tests.support.bots:Cheats
mumbles = tests.support.bots:Mumbles
hangs = tests.support.bots:Hangs
unsure = tests.support.bots:Unsure
absent = no_such_package:Bot
plain = builtins:object
random = tests.support.bots:Raises
friend = tests.support.bots:Last
"""
SHIPPED = ["random", "greedy", "search"]
PLAIN = {"abilities": False}


@pytest.fixture(autouse=True)
def installed(tmp_path, monkeypatch):
    (record := tmp_path / "site/bots-1.dist-info").mkdir(parents=True)
    (record / "METADATA").write_text("Name: bots\nVersion: 1\n")
    (record / "entry_points.txt").write_text(ENTRY_POINTS)
    monkeypatch.syspath_prepend(record.parent)
    catalog.bots.cache_clear()
    yield
    catalog.bots.cache_clear()


def test_those_that_cannot_be_loaded_are_left_out_with_a_warning():
    with pytest.warns(UserWarning, match="the bot") as warned:
        assert catalog.bots_for(catalog.game_named("duel")) == SHIPPED
    left_out = [str(each.message).split()[2] for each in warned]
    assert left_out == ["absent", "friend", "plain", "random", "unsure"]


def test_one_that_does_not_play_a_game_is_not_called_unknown():
    with pytest.raises(catalog.UnsupportedError, match="the bot last does not play duel; choose"):
        catalog.bot_named("last", catalog.game_named("duel"))


def test_one_is_offered_and_seated_and_its_match_audits_where_it_is_not_installed(service):
    service.run(Bots)
    offered = {each["name"]: each["bots"] for each in service.client.query("ListGames")["games"]}
    assert ("last" in offered["tiles"], offered["duel"]) == (True, SHIPPED)
    with pytest.raises(RefusedError, match=r"seats\[1\].bot: unknown duel bot 'last'"):
        service.client.create("no", "duel", [{}, {"bot": "last"}])
    service.client.create("m", "tiles", [{"bot": "last"}] * 2, options=PLAIN)
    ended = until(lambda: (seen := service.client.observe("m")).result and seen)
    assert service.commits("m")[1]["command"] == {"type": "TakeNewHand"}
    del catalog.bots()["last"]
    assert service.log("m").verify([ended.head]).ok


@pytest.mark.parametrize("bot", [["last"], 7, "", "a" * 500])
def test_what_is_no_bots_name_is_refused(service, bot):
    with pytest.raises(RefusedError, match=r"seats\[0\].bot: unknown tiles bot"):
        service.client.create("m", "tiles", [{"bot": bot}, {}])


def test_one_that_is_broken_missing_or_stuck_holds_up_no_other_match(service):
    broken = {"raises", "cheats", "mumbles", "last"}
    for name in (*broken, "hangs"):
        service.client.create(name, "tiles", [{"bot": name}, {}])
    del catalog.bots()["last"]
    service.run(Bots)
    service.exits.callback(Hangs.released.set)
    until(Hangs.entered.is_set)
    service.client.create("other", "tiles", [{"bot": "random"}] * 2, options=PLAIN)
    until(lambda: service.client.observe("other").result)
    until(lambda: {each.match for each in status_of(service.store).examples} == broken)
    causes = {each.match: each.cause for each in status_of(service.store).examples}
    assert "unknown tiles bot 'last'" in causes["last"]


def test_one_is_simulated_and_may_not_cheat(capsys, monkeypatch):
    monkeypatch.setattr("turnlog.tools.parallel.cores", lambda: 1)
    flags = ["simulate", "tiles", "--matches", "2", "--json", "--bot", "random", "--bot"]
    assert cli.run([*flags, "last"]) == 0
    wins = json.loads(capsys.readouterr().out)["wins"]
    played = {each["name"]: each["played"] for each in wins if each["kind"] == "bot"}
    assert played == {"last": 2, "random": 2}
    assert (cli.run([*flags, "cheats"]), cli.run([*flags, "lats"])) == (2, 2)
    complaints = capsys.readouterr().err
    assert "Cheats chose PlaceCard" in complaints
    assert "did you mean 'last'?" in complaints
