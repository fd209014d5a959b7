"""The example games through the queue. tests/browser/test_outside_game.py has them in a browser."""

import subprocess
import sys

import pytest

from tests.support.games import ROOT, example, install
from tests.support.stepping import Stepped, stepped_store
from turnlog.roles.bots import Bots

partners = example("turnlog_partners", "partners/turnlog_partners/__init__.py")
impostor = example("turnlog_impostor", "impostor/turnlog_impostor/__init__.py")


@pytest.mark.full
@pytest.mark.parametrize("name", ["partners", "impostor"])
def test_its_own_tests_pass_and_with_them_the_conformance_suite(name):
    tests = [sys.executable, "-m", "pytest", "-q", "--disable-plugin-autoload"]
    done = subprocess.run(tests, cwd=ROOT / "examples" / name, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


def test_partners_win_together_in_the_result_and_on_the_ladder(service, monkeypatch):
    install(monkeypatch, partners.Partners())
    service.client.create("m", "partners", [{"player": name} for name in "nesw"])
    hand = service.client.observe("m", 0).view["hand"]
    service.client.send("m", {"type": "Give", "cards": [hand[4], hand[1]]}, seat=0).unwrap()
    ended = service.finish("m")
    winners = {name for name, rank in zip("nesw", ended.result.ranks, strict=True) if rank == 1}
    assert winners in ({"n", "s"}, {"e", "w"})
    assert service.log("m").verify([ended.head]).ok
    service.projected()
    ladder = service.client.query("GetRatings", game="partners")["ratings"]
    assert {each["player"] for each in ladder[:2]} == winners


def test_bots_play_impostor_to_its_end(service, monkeypatch):
    install(monkeypatch, impostor.Impostor())
    service.run(Bots)
    service.client.create("m", "impostor", [{"bot": "random"}] * 6)
    *_, ended = service.client.follow("m")
    assert sorted(ended.result.teams) == [0, 0, 0, 0, 0, 1]
    assert service.log("m").verify([ended.head]).ok


@pytest.mark.full
def test_the_talk_of_impostor_ends_after_its_minute_and_the_match_goes_on(server, monkeypatch):
    install(monkeypatch, impostor.Impostor())
    with stepped_store(server.url, "turnlog:impostor", 1) as store:
        match = Stepped(store)
        match.pass_time(1000)
        match.send("create", None, type="CreateMatch", game="impostor", seats=[{}] * 3)
        match.pass_time(58_000)
        assert match.send("early", 0, type="Say", text="<b>Just in time</b>")["ok"]
        match.pass_time(2_000)
        assert not match.send("late", 0, type="Say", text="Too late")["ok"]
        for seat in range(3):
            ended = match.send(f"vote{seat}", seat, type="Vote", suspect=(seat + 1) % 3)
        assert ended["view"]["lines"] == [[0, "<b>Just in time</b>"]]
        assert ended["result"]["reason"] == "escaped"
        assert store.events.log("m").verify([ended["head"]]).ok
