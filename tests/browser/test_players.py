"""Guests, finding an opponent, the profile and the collection."""

import pytest

from tests.support.browser import PHONE
from tests.support.waiting import until
from turnlog.client import BlockingClient

pytestmark = pytest.mark.full

OWN_VIEW = "async () => (await import('/player/identity.js')).ownView()"


def seek(visitor, game, name):
    visitor.go()
    visitor.page.locator(f"[data-game={game}]").get_by_text("Find an opponent").click()
    visitor.page.get_by_label("Your name").fill(name)
    visitor.press(visitor.button("Find an opponent"))


def test_two_guests_find_each_other_play_under_their_names_and_are_rated(site, visit):
    north, south = visit(), visit(PHONE)
    names = {"North", "<i>South"}
    for visitor, name in zip((north, south), sorted(names, reverse=True), strict=True):
        seek(visitor, "tiles", name)
    assert north.asked()
    assert south.asked()
    assert set(north.page.locator(".roster bdi").all_inner_texts()) == names
    south.resign()
    north.page.get_by_text("Replay, audit and download").click()
    north.page.locator(".story", has_text="<i>South (guest) resigns").wait_for()
    with BlockingClient(site["redis"]) as client:
        guest = north.page.evaluate("async () => (await import('/player/identity.js')).player().id")
        until(lambda: client.query("GetRatings", player=guest)["ratings"])
    north.go("me")
    north.page.locator(".own li", has_text="you won").get_by_text("<i>South").wait_for()
    assert north.page.locator("td bdi").all_inner_texts() == ["North"]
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
    south.press(south.button("Rematch"))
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
    phone.page.get_by_text("Looking for an opponent").wait_for()
    phone.page.clock.fast_forward("00:16")
    phone.assert_sound()
    phone.press(phone.button("play a bot instead"))
    assert phone.asked()
    until(lambda: phone.page.evaluate(OWN_VIEW)["seeks"] == [])


def test_a_card_that_is_won_is_shown_and_swapped_into_the_deck(site, phone):
    phone.go("me")
    phone.page.get_by_label("Your name").fill("Collector")
    phone.press(phone.button("Save"))
    phone.page.get_by_text("Cards and decks").wait_for()
    phone.start("tiles", seats=({}, {}), taking=[0])
    with BlockingClient(site["redis"]) as client:
        now = client.send(phone.match, {"type": "JoinMatch"}, seat=1, observe=True)
        while len(now.view["board"]) < 6:
            seat = until(lambda: client.observe(phone.match).waiting)[0]
            move = client.observe(phone.match, seat).legal[0]
            now = client.send(phone.match, move, seat=seat, observe=True).unwrap()
        client.send(phone.match, {"type": "Resign"}, seat=1)
    phone.page.get_by_text("Swap it into your deck").click()
    phone.page.locator(".shelf [aria-pressed=true]", has_text="new").wait_for()
    phone.assert_sound()
    outgoing = phone.page.locator(".shelf").last.locator("button").first
    before, gone = phone.page.evaluate(OWN_VIEW)["tiles"], outgoing.get_attribute("data-card")
    phone.press(outgoing)
    phone.page.get_by_text("Swapped and saved").wait_for()
    [won] = before["last_reward"]["cards"]
    deck = phone.page.evaluate(OWN_VIEW)["tiles"]["decks"]["3x4"]
    assert set(deck) == set(before["decks"]["3x4"]) - {gone} | {won["id"]}
