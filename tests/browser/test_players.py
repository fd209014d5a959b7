"""Guests, finding an opponent, the profile and the collection."""

import re

import pytest

from tests.support.browser import PHONE
from tests.support.waiting import until

pytestmark = pytest.mark.full

OWN_VIEW = "async () => (await import('/player/identity.js')).ownView()"


def seek(visitor, game, name):
    visitor.go()
    visitor.page.locator(f"[data-game={game}]").get_by_text("Find an opponent").click()
    visitor.page.get_by_label("Your name").fill(name)
    visitor.press(visitor.button("Find an opponent"))
    if game != "tiles":
        visitor.press(visitor.button("Start looking"))


def test_two_guests_find_each_other_play_under_their_names_and_are_rated(back_end, visit):
    north, south = visit(), visit(PHONE)
    names = {"North", "<i>South"}
    for visitor, name in zip((north, south), sorted(names, reverse=True), strict=True):
        seek(visitor, "tiles", name)
    assert north.asked()
    assert south.asked()
    assert set(north.page.locator(".roster bdi").all_inner_texts()) == names
    until(lambda: '"before"' in north.page.evaluate("Object.values(localStorage).join()"))
    south.resign()
    assert "(up " in north.page.locator(".rating p").inner_text()
    assert north.page.locator(".places bdi").all_inner_texts() == ["North", "<i>South"]
    assert north.page.locator(".places strong").all_inner_texts() == ["1st", "2nd"]
    north.page.get_by_text("Replay, audit and download").click()
    north.page.locator(".story", has_text="<i>South (guest) resigns").wait_for()
    guest = north.player
    until(lambda: back_end.query("GetRatings", player=guest)["ratings"])
    north.go("me")
    north.page.locator(".own li", has_text="you won").get_by_text("<i>South").wait_for()
    assert north.page.locator("td bdi").all_inner_texts() == ["North"]
    assert re.search(r"\t1\d\d\d\?\t1$", north.page.locator("tr").last.inner_text())
    north.assert_sound()


def test_strangers_meet_again_once_one_has_offered_a_rematch(visit):
    north, south = visit(), visit(PHONE)
    seek(north, "shields", "North")
    seek(south, "shields", "South")
    for visitor in (north, south):
        visitor.page.wait_for_url("**/#/match/*")
    first = north.page.url
    north.resign()
    north.press(north.button("Rematch"))
    north.page.get_by_text("Waiting for every seat").wait_for()
    assert north.page.locator(".invitation").count() == 0
    south.page.get_by_text("A rematch is on offer").wait_for()
    south.assert_sound()
    south.press(south.button("Decline"))
    north.page.get_by_text("declined or called off").wait_for()
    south.press(south.button("Rematch"))
    south.button("Cancel the match").wait_for()
    north.button("Accept").wait_for()
    south.press(south.button("Cancel the match"))
    north.button("Accept").wait_for(state="detached")
    south.page.goto(first)
    north.page.get_by_text("Back to the last match").click()
    north.press(north.button("Rematch"))
    south.press(south.button("Accept"))
    for visitor in (north, south):
        visitor.page.locator("[data-status=playing]").wait_for()
        assert set(visitor.page.locator(".roster bdi").all_inner_texts()) == {"North", "South"}
    assert north.page.url == south.page.url != first


def test_a_seek_is_cancelled_and_a_bot_is_offered_when_nobody_comes(phone):
    phone.page.clock.install()
    seek(phone, "duel", "Alone")
    phone.page.get_by_text("Looking for an opponent").wait_for()
    assert [each["game"] for each in phone.page.evaluate(OWN_VIEW)["seeks"]] == ["duel"]
    phone.press(phone.page.get_by_text("Cancel"))
    until(lambda: phone.page.evaluate(OWN_VIEW)["seeks"] == [])

    phone.go("seek/duel")
    phone.press(phone.button("Start looking"))
    phone.page.get_by_text("Looking for an opponent").wait_for()
    phone.page.clock.fast_forward("00:16")
    phone.assert_sound()
    phone.press(phone.button("play a bot instead"))
    assert phone.asked()
    until(lambda: phone.page.evaluate(OWN_VIEW)["seeks"] == [])


def win(client, visitor):
    """A match of tiles on the 4x5 board, against someone with no name who resigns half way."""
    visitor.start("tiles", seats=({}, {}), taking=[0], options={"mode": "4x5"})
    now = client.send(visitor.match, {"type": "JoinMatch"}, seat=1, observe=True)
    while len(now.view["board"]) < 10:
        seat = until(lambda: client.observe(visitor.match).waiting)[0]
        move = client.observe(visitor.match, seat).legal[0]
        now = client.send(visitor.match, move, seat=seat, observe=True).unwrap()
    client.send(visitor.match, {"type": "Resign"}, seat=1)


def test_cards_that_are_won_go_into_the_right_deck_until_the_daily_limit(back_end, phone):
    def swap_first(page):
        outgoing = page.locator(".shelf").last.locator("button").nth(len(gone))
        gone.append(outgoing.get_attribute("data-card"))
        outgoing.click()
        page.get_by_text("Swapped and saved in your 4x5 deck").wait_for()

    page, gone = phone.page, []
    phone.become_guest("Collector")
    for _ in range(5):
        win(back_end, phone)
        page.get_by_text("Swap it into your deck").wait_for()
    page.get_by_text("Swap it into your deck").click()
    page.locator(".shelf [aria-pressed=true]", has_text="new").wait_for()
    phone.assert_sound()
    before = page.evaluate(OWN_VIEW)["tiles"]
    other_tab = phone.context.new_page()
    other_tab.goto(page.url)
    spare = other_tab.locator(".shelf [aria-pressed=false]").first
    coming = {spare.get_attribute("data-card"), before["last_reward"]["cards"][0]["id"]}
    spare.click()
    swap_first(page)
    swap_first(other_tab)
    decks = page.evaluate(OWN_VIEW)["tiles"]["decks"]
    assert set(decks["4x5"]) == set(before["decks"]["4x5"]) - set(gone) | coming
    assert decks["3x4"] == before["decks"]["3x4"]

    win(back_end, phone)
    page.get_by_text("give 5 rewards a day. You have had them all").wait_for()
