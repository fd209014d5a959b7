"""The support desk's console."""

import contextlib
import json
import time
from pathlib import Path

import pytest

from tests.support.backend import KEY
from tests.support.browser import link_for, serve
from tests.support.receiver import Receiver
from tests.support.waiting import until
from turnlog.gateway import staff
from turnlog.store.store import Store

pytestmark = pytest.mark.full

MARKUP = "<img src=x> & a/b"


@pytest.fixture(scope="module")
def receiver():
    with Receiver() as receiver:
        yield receiver


@pytest.fixture(scope="module")
def site(receiver, tmp_path_factory):
    settings = receiver.settings | {"backend_key": KEY, "require_sign_in": "true"}
    variables = {f"TURNLOG_{name.upper()}": value for name, value in settings.items()}
    with serve(tmp_path_factory.mktemp("site"), **variables) as serving:
        yield serving.announcement()


def token(support=True, key=KEY, seconds=600):
    return staff.token_for(staff.Sender("sam", support), key, seconds)


@pytest.fixture
def desk(visitor):
    visitor.go(f"console/token/{token()}")
    visitor.button("Sign out sam").wait_for()
    assert visitor.page.url.endswith("/#/console")
    return visitor


def find(desk, by, text):
    desk.page.get_by_label("Find by").select_option(label=by)
    desk.page.get_by_label("Search for").fill(text)
    desk.press(desk.button("Find"))


def act(desk, action, news, fields=None):
    desk.press(desk.page.get_by_role("button", name=action, exact=True))
    for label, value in ({"Reason": f"why {action}"} | (fields or {})).items():
        desk.page.get_by_label(label).fill(value)
    desk.press(desk.page.locator("dialog .primary"))
    desk.page.get_by_role("status").get_by_text(news).wait_for()


def test_only_a_support_token_opens_the_console(visitor):
    visitor.go("console")
    refusals = {
        token(support=False): "not a support token",
        token(key="k" * 32): "token is not valid",
        token(seconds=-600): "expired",
    }
    for given, words in refusals.items():
        visitor.page.get_by_label("Support token").fill(given)
        visitor.press(visitor.button("Sign in"))
        visitor.page.get_by_role("alert").get_by_text(words).wait_for()
    visitor.page.get_by_label("Support token").fill(token())
    visitor.press(visitor.button("Sign in"))
    visitor.press(visitor.button("Sign out sam"))
    visitor.page.reload()
    visitor.page.get_by_label("Support token").wait_for()


def test_the_desk_finds_a_match_puts_it_right_and_sees_no_secret(desk, back_end):
    page, answers = desk.page, []
    page.on("response", lambda each: "/api/backend" in each.url and answers.append(each))
    terms = {"private": True, "labels": {"cup": MARKUP}, "clock": {"bank_seconds": 600}}
    back_end.create("final", "tiles", [{"player": "ann"}, {"player": "bob"}], **terms)
    back_end.send("final", {"type": "KeepHand"}, seat=0).unwrap()
    until(lambda: back_end.query("ListMatches", player="ann")["matches"])
    find(desk, "Label (KEY=VALUE)", f"cup={MARKUP}")
    page.get_by_role("heading", name=MARKUP).wait_for()
    desk.press(page.get_by_role("link", name="final"))
    page.get_by_text("before the deadline").wait_for()

    desk.press(desk.button("Pause"))
    desk.press(page.locator("dialog .primary"))
    assert page.locator("dialog input:invalid").count() == 1, "a reason is required"
    desk.assert_sound()
    desk.press(desk.button("Go back"))
    act(desk, "Pause", "is paused", {"Reason": MARKUP})

    # The first answer is lost, and the command is sent again.
    before = back_end.observe("final").banks[0]
    page.route("**/api/backend/commands", lambda route: (route.fetch(), route.abort()), times=1)
    act(desk, "Add time", "time is added", {"Seconds": "90"})
    assert back_end.observe("final").banks[0] == before + 90_000
    act(desk, "Resume", "goes on")
    page.get_by_text("why Resume").wait_for()
    seen = "".join(each.text() for each in answers)
    hands = [card["id"] for seat in (0, 1) for card in back_end.observe("final", seat).view["hand"]]
    assert hands
    assert [each for each in (*hands, "KeepHand") if json.dumps(each) in seen] == []

    act(desk, "Adjudicate", "is adjudicated", {"Rank of ann": "2", "Rank of bob": "1"})
    act(desk, "Void", "is void")
    page.get_by_text("why Void").wait_for()
    desk.assert_sound()
    now = back_end.observe("final")
    assert (now.result.ranks, now.voided) == ([2, 1], True)
    entries = back_end.query("GetTimeline", match="final")["entries"][2:]
    reasons = [MARKUP, "why Add time", "why Resume", "why Adjudicate", "why Void"]
    assert [(each["actor"], each["reason"]) for each in entries] == [("sam", r) for r in reasons]
    assert page.locator("main img").count() == 0

    find(desk, "Match id", "absent")
    page.get_by_role("alert").get_by_text("absent").wait_for()


def test_the_desk_bans_a_player_and_exports_their_data(desk, back_end):
    back_end.send_player("eve/1", {"type": "RegisterPlayer", "name": "Eve"}).unwrap()
    find(desk, "Player id", "eve/1")
    act(desk, "Ban", "is banned")
    desk.page.get_by_role("heading", name="Banned until").wait_for()
    standing = back_end.query("GetPlayer", player="eve/1")
    assert standing["until"] / 1000 == pytest.approx(time.time() + 86_400, abs=3600)
    headers = {"Authorization": f"Bearer {link_for('eve/1').partition('/')[2]}"}

    def status():
        return desk.page.request.get(f"{desk.address}/api/me", headers=headers).status

    until(lambda: status() == 403)
    desk.assert_sound()
    act(desk, "Lift the ban", "is lifted")
    until(lambda: status() == 200)
    act(desk, "Revoke tokens", "are revoked")
    until(lambda: status() == 401)
    with desk.page.expect_download() as saved:
        act(desk, "Export data", "is exported")
    data = json.loads(Path(saved.value.path()).read_text())
    assert (data["name"], data["log"][-1]["actor"]) == ("Eve", "sam")


def test_the_desk_sees_what_is_set_aside_paused_or_owed_and_acts(desk, site, back_end, receiver):
    receiver.status = 500
    back_end.create("held", "tiles", [{"player": "cy"}, {"player": "di"}])
    back_end.send("held", {"type": "PauseMatch"}).unwrap()
    with contextlib.closing(Store(site["redis"], "turnlog")) as store:
        store.set_aside.add("bots", "held", "a bot failed")
    until(lambda: any(each["cause"] for each in back_end.query("ListWebhooks")["webhooks"]))
    until(lambda: back_end.query("ListStuck")["paused"])
    desk.press(desk.page.get_by_role("link", name="Needs attention"))
    for words in ("a bot failed", "Playing, paused", "match.turn"):
        desk.page.get_by_text(words).first.wait_for()
    desk.assert_sound()
    act(desk, "Retry all", "Trying 1 again")
    desk.page.get_by_text("Nothing is set aside").wait_for()
    act(desk, "Resend all", "Sending")
    receiver.status = 204
    until(lambda: not back_end.query("ListWebhooks")["webhooks"])

    find(desk, "Match id", "held")
    act(desk, "Abort", "is aborted")
    assert back_end.observe("held").status == "aborted"
