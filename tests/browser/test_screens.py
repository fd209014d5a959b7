"""Every screen fits its window, and axe-core finds nothing serious on it."""

import re

import pytest

from tests.support.games import SHIPPED
from tests.support.waiting import until

pytestmark = pytest.mark.full


@pytest.mark.parametrize("game", SHIPPED)
def test_a_table_in_play(phone, game):
    phone.start(game, seed="table", clock={"bank_seconds": 3000})
    phone.play(3)
    assert phone.asked()
    phone.assert_sound()
    phone.press(phone.find(".can").or_(phone.page.locator(".all-choices summary")).last)
    assert phone.flaws() == []


FOR_DEVELOPERS = re.compile(r"undefined|null|NaN|\[object|Seat \d|\w+_\w+|[a-z][A-Z][a-z]+|[{}$]")

IN_SIGHT = """(pieces) => pieces.some((piece) => {
    const { x, width, top, bottom } = piece.getBoundingClientRect();
    const frame = piece.closest("[data-scroll], .board");
    return piece.isConnected && [top + 3, bottom - 3].every((y) =>
        frame.contains(document.elementFromPoint(x + width / 2, y)));
})"""


@pytest.mark.parametrize("game", SHIPPED)
def test_what_is_asked_is_in_sight_and_in_a_players_words(phone, game):
    phone.start(game, seats=({"bot": "random"}, {}), seed="table")
    checked = 0
    while checked < 3:
        assert phone.asked()
        if phone.find(".can").count():
            until(lambda: phone.find(".can").evaluate_all(IN_SIGHT))
            assert phone.page.locator(".banner").bounding_box()["y"] >= 0
            checked += 1
        assert not FOR_DEVELOPERS.findall(phone.page.inner_text(".play"))
        phone.play(1)
    assert phone.asked()
    assert phone.fits_a_laptop()


@pytest.mark.parametrize(
    ("route", "landmark"),
    [
        ("learn/hexwar", ".book"),
        ("build/shields", ".total"),
        ("ladder", "form"),
        ("replay", ".drop"),
    ],
)
def test_a_page(phone, route, landmark):
    phone.go(route)
    phone.page.locator(landmark).wait_for()
    phone.assert_sound()


def test_the_screens_around_a_match(phone):
    phone.go()
    phone.page.locator("[data-game=shields]").get_by_text("Invite a friend").click()
    link = phone.page.locator(".invitation input").input_value()
    phone.assert_sound()
    phone.go()
    phone.page.locator("[data-game=shields]").get_by_text("Set up").click()
    phone.assert_sound()
    phone.page.goto(link)
    phone.button("Take the seat").wait_for()
    phone.assert_sound()
    phone.press(phone.button("Take the seat"))
    phone.button("Show my table").wait_for()
    phone.assert_sound()
    phone.press(phone.button("Show my table"))
    assert phone.asked()
    phone.press(phone.button("Resign"))
    phone.page.locator("dialog").wait_for()
    phone.assert_sound()
    phone.press(phone.page.locator("dialog .primary"))
    phone.button("Rematch").wait_for()
    phone.assert_sound()
    phone.page.get_by_text("Replay, audit and download").click()
    phone.page.locator(".verdict").wait_for()
    phone.assert_sound()


STYLED = """(names) => {
    const look = (name) => {
        const probe = Object.assign(document.createElement("div"), { className: name });
        document.querySelector(".board > *").append(probe);
        const style = getComputedStyle(probe);
        const values = [...style].map((property) => style.getPropertyValue(property)).join();
        probe.remove();
        return values;
    };
    return names.filter((name) => look(name) !== look(""));
}"""


def test_a_table_gets_no_style_from_the_pages_or_from_another_table(visitor):
    for game in ("shields", "tiles"):
        visitor.start(game)
        assert visitor.asked()
    assert visitor.page.evaluate(STYLED, ["shields", "shelf", "banner", "quiet"]) == ["quiet"]
