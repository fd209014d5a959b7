"""One browser and several people: signing in and out, and a guest's ways back."""

import base64
import gzip
import json
import time

import pytest

from tests.support.browser import link_for
from tests.support.waiting import until

pytestmark = pytest.mark.full

READABLE = "JSON.stringify([{ ...localStorage }, { ...sessionStorage }])"


def invite_in_private(visitor):
    """Returns the invitation. The visitor is left seated, in the waiting room."""
    visitor.go()
    visitor.page.locator("[data-game=tiles]").get_by_text("Set up").click()
    visitor.page.get_by_label("Player 2").select_option("A friend, by link")
    visitor.page.get_by_label("Private").check()
    visitor.press(visitor.button("Start"))
    link = visitor.page.locator(".invitation input").input_value()
    visitor.match = visitor.page.url.rsplit("/", 1)[1]
    return link


def assert_nothing_of(visitor, match):
    assert match not in visitor.page.evaluate(READABLE)
    visitor.go()
    visitor.page.locator(".games").wait_for()
    assert visitor.page.locator(".own li").count() == 0
    visitor.go(f"match/{match}")
    visitor.page.locator(".notice:not(:empty)").wait_for()
    assert visitor.page.locator(".roster, .invitation").count() == 0


def assert_hosts(visitor, invitation):
    visitor.go(f"match/{visitor.match}")
    assert visitor.page.locator(".invitation input").input_value() == invitation
    visitor.press(visitor.button("Cancel the match"))
    visitor.page.locator(".own li", has_text="aborted").wait_for()


@pytest.mark.parametrize("signs_out", [True, False])
def test_the_next_person_gets_nothing_and_the_first_gets_it_all_back(visitor, signs_out):
    first = f"first-{signs_out}"
    visitor.sign_in(first)
    invitation = invite_in_private(visitor)
    other_tab = visitor.context.new_page()
    other_tab.goto(visitor.page.url)
    other_tab.locator(".invitation").wait_for()
    if signs_out:
        visitor.sign_out()
        assert_nothing_of(visitor, visitor.match)
    visitor.sign_in("next")
    other_tab.locator(".games").wait_for()
    assert visitor.match not in other_tab.evaluate(READABLE)
    assert_nothing_of(visitor, visitor.match)
    locker = json.loads(visitor.page.evaluate(f"localStorage['turnlog:locker:{first}']"))
    with pytest.raises(gzip.BadGzipFile):
        gzip.decompress(base64.b64decode(locker["contents"]))
    visitor.sign_in(first)
    assert_hosts(visitor, invitation)


def test_matches_without_a_name_wait_for_their_visitor_and_go_with_a_chosen_name(visitor):
    invitation = invite_in_private(visitor)
    visitor.sign_in("passing")
    assert_nothing_of(visitor, visitor.match)
    visitor.sign_out()
    visitor.become_guest("Named at last")
    assert_hosts(visitor, invitation)


@pytest.mark.parametrize(
    "link",
    [link_for("late", seconds=-3600), link_for("cut")[:-5], "player/nonsense"],
    ids=["expired", "cut short", "no token"],
)
def test_a_bad_sign_in_link_changes_nothing(visitor, link):
    guest = visitor.become_guest("Stays")
    visitor.go(link)
    visitor.page.get_by_text("This sign-in link does not work").wait_for()
    visitor.page.reload()
    visitor.page.locator(".games").wait_for()
    assert visitor.player == guest


def test_a_guest_outlasts_a_good_link_and_another_guest(visitor):
    guest = visitor.become_guest("Earlier")
    invitation = invite_in_private(visitor)
    visitor.sign_in("member")
    assert_nothing_of(visitor, visitor.match)
    visitor.sign_out()
    assert visitor.become_guest("Later") != guest
    visitor.assert_sound()
    visitor.press(visitor.button("Continue as guest Earlier"))
    visitor.page.locator(".games").wait_for()
    assert visitor.player == guest
    assert_hosts(visitor, invitation)


def test_a_link_is_refused_if_no_cookie_can_keep_the_guest(visitor):
    guest = visitor.become_guest("No cookies")
    visitor.page.route(
        "**/api/browser/guests",
        lambda route: (visitor.context.clear_cookies(), route.continue_()),
    )
    visitor.go(link_for("member"))
    visitor.page.get_by_text("would lose your guest").wait_for()
    assert visitor.player == guest


def test_a_guest_comes_back_after_the_browser_has_deleted_its_storage(back_end, visitor):
    guest = visitor.become_guest("Away")
    visitor.start("tiles", private=True)
    assert visitor.asked()
    until(lambda: back_end.query("ListMatches", player=guest, status="playing")["matches"])
    [cookie] = visitor.context.cookies()
    assert (cookie["httpOnly"], cookie["sameSite"]) == (True, "Strict")
    assert cookie["path"] == "/api/browser"
    assert cookie["expires"] > time.time() + 399 * 24 * 3600
    visitor.page.evaluate("localStorage.clear(), sessionStorage.clear()")
    visitor.page.goto("about:blank")
    visitor.go()
    visitor.page.get_by_text("Return to Tiles").click()
    assert visitor.asked()
    assert visitor.player == guest


def test_a_guests_link_works_on_a_second_device_and_after_signing_out(visit):
    first, second = visit(), visit()
    guest = first.become_guest("Traveller")
    first.page.get_by_text("Play on another device").click()
    second.page.goto(first.page.locator(".invitation input").input_value())
    second.page.locator(".games").wait_for()
    assert second.player == guest

    invitation = invite_in_private(first)
    first.go("me")
    first.press(first.button("Sign out"))
    link = first.page.locator("dialog input").input_value()
    first.assert_sound()
    first.press(first.page.locator("dialog .primary"))
    first.page.get_by_text("Choose a name").wait_for()
    assert first.context.cookies() == []
    assert_nothing_of(first, first.match)
    first.page.goto(link)
    first.page.locator(".games").wait_for()
    assert_hosts(first, invitation)


def test_a_match_goes_on_when_a_sign_in_expires_and_is_put_away_from_the_next_guest(visitor):
    visitor.sign_in("brief")
    visitor.start("tiles", private=True)
    expired = link_for("brief", seconds=-3600).removeprefix("player/")
    visitor.page.evaluate("(token) => localStorage['turnlog:player'] = token", expired)
    visitor.page.reload()
    assert visitor.asked()
    visitor.become_guest("Next")
    assert_nothing_of(visitor, visitor.match)
