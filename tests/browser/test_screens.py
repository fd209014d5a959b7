"""Every screen fits its window, and axe-core finds nothing serious on it."""

import pytest

from tests.support.browser import LAPTOP, PHONE
from tests.support.games import SHIPPED

pytestmark = pytest.mark.full


def assert_sound(visitor):
    for size in (LAPTOP, PHONE):
        visitor.page.set_viewport_size(size)
        assert visitor.flaws() == []
        assert visitor.fits()


@pytest.mark.parametrize("game", SHIPPED)
def test_a_table_in_play(phone, game):
    phone.start(game, seed="table", clock={"bank_seconds": 3000})
    phone.play(3)
    assert phone.asked()
    assert_sound(phone)
    phone.press(phone.find(".can").or_(phone.page.locator(".all-choices summary")).last)
    assert phone.flaws() == []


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
    assert_sound(phone)


def test_the_screens_around_a_match(phone):
    phone.go()
    phone.page.locator("[data-game=shields]").get_by_text("Invite a friend").click()
    link = phone.page.locator(".invitation input").input_value()
    assert_sound(phone)
    phone.go()
    phone.page.locator("[data-game=shields]").get_by_text("Set up").click()
    assert_sound(phone)
    phone.page.goto(link)
    phone.button("Take the seat").wait_for()
    assert_sound(phone)
    phone.press(phone.button("Take the seat"))
    phone.button("Show my table").wait_for()
    assert_sound(phone)
    phone.press(phone.button("Show my table"))
    phone.press(phone.button("Resign"))
    assert_sound(phone)
    phone.press(phone.page.locator("dialog .primary"))
    phone.button("Rematch").wait_for()
    assert_sound(phone)
    phone.page.get_by_text("Replay, audit and download").click()
    phone.page.locator(".verdict").wait_for()
    assert_sound(phone)
