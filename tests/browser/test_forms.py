"""Forms, a countdown and teams, on the plain table."""

import sys

import pytest

from tests.support.browser import serve
from tests.support.games import ROOT

pytestmark = pytest.mark.full

MARKUP = "<img src=x onerror=alert(1)> [b]"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("party")
    (record := folder / "party-1.dist-info").mkdir()
    (record / "METADATA").write_text("Name: party\nVersion: 1\n")
    games = "swap = tests.support.party:Swap\ntug = tests.support.party:Hurried"
    (record / "entry_points.txt").write_text(f"[turnlog.games]\n{games}\n")
    with serve(folder, PYTHONPATH=f"{folder}:{ROOT}:{':'.join(sys.path)}") as serving:
        yield serving.announcement()


def test_forms_are_filled_in_while_others_move_and_text_stays_text(visitor, back_end):
    visitor.start("swap", seats=({}, {}), taking=[0])
    back_end.send(visitor.match, {"type": "JoinMatch"}, seat=1).unwrap()
    page, word = visitor.page, visitor.page.get_by_label("Word")
    word.press_sequentially(MARKUP[:9])
    back_end.send(visitor.match, {"type": "Clue", "word": "meanwhile", "count": 0}, seat=1)
    visitor.find("li").get_by_text("meanwhile").wait_for()
    page.keyboard.type(MARKUP[9:])
    page.get_by_label("Count").fill("7")
    page.keyboard.press("Enter")
    visitor.find("li").get_by_text(MARKUP).wait_for()
    assert (page.locator(".play img").count(), word.input_value()) == (0, "")
    assert page.locator(".actions button").count() == 0
    visitor.assert_sound()

    for card in "A52":
        page.get_by_label(card, exact=True).check()
    visitor.press(visitor.button("Give: to 1"))
    page.get_by_text("Keep your ace").wait_for()
    page.get_by_label("A", exact=True).uncheck()
    page.get_by_label("Q", exact=True).check()
    visitor.press(visitor.button("Give: to 1"))
    page.locator(".forms form").first.wait_for(state="detached")
    assert back_end.observe(visitor.match).view["given"][0] == ["2", "5", "Q"]


def test_a_countdown_is_shown_and_partners_win_together(visitor, back_end):
    visitor.start("tug", seats=[{}] * 4, taking=[0])
    for seat in (1, 2, 3):
        back_end.send(visitor.match, {"type": "JoinMatch"}, seat=seat).unwrap()
    visitor.asked()
    assert visitor.page.get_by_role("timer").count() == 3
    visitor.press(visitor.button("Pull: force 9"))
    visitor.until_replied(1)
    for seat in (1, 2, 3):
        back_end.send(visitor.match, {"type": "Pull", "force": 1}, seat=seat).unwrap()
    banner = visitor.page.locator('.page[data-status="finished"] .banner strong')
    assert (banner.text_content().split()[-1], banner.locator(".badge").count()) == ("win", 2)
