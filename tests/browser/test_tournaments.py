"""Tournaments in the web app and in the console."""

import pytest

from tests.browser.test_console import act, token
from tests.support.backend import KEY
from tests.support.browser import serve
from tests.support.cups import Cup
from tests.support.venue import audit
from tests.support.waiting import until

pytestmark = pytest.mark.full

MARKUP = "<img src=x> Spring Open"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with serve(tmp_path_factory.mktemp("site"), TURNLOG_BACKEND_KEY=KEY) as serving:
        yield serving.announcement()


def test_a_visitor_finds_one_enters_and_is_taken_to_each_match(visitor, back_end):
    terms = {"format": "swiss", "rounds": 2, "title": MARKUP, "sit_seconds": 300}
    cup = Cup(back_end, "spring", ("ann", "bob", "cy"), **terms)
    page, played = visitor.page, []
    until(lambda: back_end.query("ListTournaments")["tournaments"])
    visitor.go()
    visitor.press(page.get_by_role("link", name="Tournaments"))
    page.get_by_text(MARKUP).wait_for()
    visitor.assert_sound()
    visitor.press(page.get_by_text(MARKUP))
    page.get_by_label("Your name").fill("Newcomer")
    visitor.press(visitor.button("Enter"))
    page.get_by_text("You have entered.").wait_for()
    visitor.assert_sound()
    cup.start()
    for _ in range(2):
        own, other = sorted(cup.playing(played), key=lambda p: visitor.player not in p["players"])
        page.wait_for_url(f"**/#/join/{own['match']}")
        visitor.press(visitor.button("Take the seat"))
        [rival] = set(own["players"]) - {visitor.player}
        cup.sit(own, rival)
        visitor.button("Resign").wait_for()
        back_end.send(own["match"], {"type": "Resign"}, seat=own["players"].index(rival)).unwrap()
        page.locator(".escort").get_by_role("link", name=MARKUP).wait_for()
        page.reload()
        page.locator(".escort").get_by_role("link", name=MARKUP).wait_for()
        cup.play(other)
        played += (own["match"], other["match"])
    visitor.press(page.locator(".escort").get_by_role("link", name=MARKUP))
    page.get_by_text("You came first!").wait_for()
    assert "guest Newcomer you" in page.locator(".standings tbody tr").first.inner_text()
    visitor.assert_sound()
    with page.expect_download() as saved:
        visitor.press(visitor.button("Download the tournament"))
    assert audit(saved.value.path().read_bytes().splitlines()).ok


def test_the_console_runs_a_knockout_while_a_spectator_watches_its_bracket(visit, back_end):
    desk, spectator = visit(), visit()
    desk.go(f"console/token/{token()}")
    desk.press(desk.page.locator(".bar").get_by_role("link", name="Tournaments"))
    desk.page.get_by_label("Id", exact=True).fill("final")
    desk.page.get_by_label("Game").select_option(label="Tiles")
    desk.page.get_by_label("Format").select_option(label="Knockout")
    desk.page.get_by_label("Seconds to sit down").fill("300")
    desk.assert_sound()
    desk.press(desk.button("Create the tournament"))
    desk.press(desk.button("Enter a player"))
    desk.page.get_by_label("Player id", exact=True).fill("ann")
    desk.press(desk.page.locator("dialog .primary"))
    desk.page.get_by_text("The player is entered.").wait_for()
    cup = Cup(back_end, "final", ("bob", "cy", "dee", "eve", "flo"), exists=True)
    spectator.go("tournament/final")
    desk.press(desk.button("Start"))
    desk.press(desk.page.locator("dialog .primary"))
    for pairing in (first := cup.playing()):
        cup.play(pairing)
    spectator.page.locator(".progress").get_by_text("Semi-finals").wait_for()
    assert spectator.page.locator(".bracket .slot").count() == 7
    spectator.assert_sound()
    cup.finish(each["match"] for each in first)
    spectator.page.locator(".round:last-child .won").get_by_text("ann").wait_for()
    second = cup.view["standings"][1]["player"]
    desk.press(desk.button("Refresh"))
    desk.page.get_by_text("Finished").wait_for()
    desk.assert_sound()
    act(desk, "Correct a result", "The result is corrected.", {"Player id": second})
    spectator.page.locator(".round:last-child .won").get_by_text(second).wait_for()
