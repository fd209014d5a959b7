"""Coming back: a player's own list, names, kept seats, cancelling and rematches."""

import json

import pytest

from tests.support.waiting import until
from turnlog.client import BlockingClient

pytestmark = pytest.mark.full


def own_rows(visitor):
    visitor.go()
    visitor.page.locator(".own li").first.wait_for()
    return visitor.page.locator(".own li")


def test_own_matches_outlast_a_busy_lobby_and_those_that_wait_come_first(site, visitor):
    visitor.start("tiles")
    assert visitor.asked()
    assert visitor.page.title().startswith("● Your move")
    # What the first release kept of a match.
    visitor.page.evaluate(
        """(key) => {
            const { commitment, seats, invitations, receipts } = JSON.parse(localStorage[key]);
            localStorage[key] = JSON.stringify({ commitment, seats, invitations, receipts });
        }""",
        f"turnlog:match:{visitor.match}",
    )
    visitor.start("duel", seats=({}, {}), taking=[0])
    with BlockingClient(site["redis"]) as client:
        for number in range(50):
            client.create(f"crowd-{number}", "tiles", [{}, {}])
        until(lambda: all("crowd" in m["match"] for m in client.query("ListMatches")["matches"]))
    rows = own_rows(visitor)
    assert rows.locator("a").all_inner_texts() == ["Return to Tiles", "Return to Duel"]
    assert rows.locator(".tag").all_inner_texts() == ["Your move"]
    assert visitor.page.title().startswith("● Your move (1)")
    rows.locator("a").first.click()
    assert visitor.asked()


def test_a_kept_private_seat_is_found_on_any_device_and_by_nobody_else(site, visit):
    seats = [{"player": "u-1"}, {"bot": "greedy", "player": "u-2"}]
    first, second, stranger = visit(), visit(), visit()
    with BlockingClient(site["redis"]) as client:
        client.create("kept", "tiles", seats, join=True, private=True, pool="spring")
        until(lambda: client.query("ListMatches", player="u-1")["matches"])
        first.sign_in("u-1")
        own_rows(first).get_by_text("Join Tiles").click()
        first.press(first.button("Take the seat"))
        assert first.asked()
        until(lambda: client.query("ListMatches", player="u-1", status="playing")["matches"])
        second.sign_in("u-1")
        own_rows(second).get_by_text("Return to Tiles").click()
        assert second.asked()
        stranger.go("match/kept")
        stranger.page.get_by_text("This match is private").wait_for()
        second.resign()
        until(lambda: client.query("GetRatings", pool="spring")["ratings"])
    first.page.get_by_text("Replay, audit and download").click()
    first.page.get_by_text("This site signed it").wait_for()

    first.go("ladder")
    first.page.get_by_label("Pool").fill("spring")
    first.press(first.button("Show"))
    own = first.page.locator("tr", has=first.page.locator(".tag"))
    assert own.locator("td").nth(1).inner_text() == "2"


def test_c4_hot_seat_hides_the_table_between_seats_and_calls_each_by_name(visitor):
    visitor.go()
    visitor.page.locator("[data-game=tiles]").get_by_text("Set up").click()
    visitor.page.get_by_label("Player 2").select_option("This device")
    visitor.page.get_by_label("Clock").select_option("10 minutes for each move")
    names = ["North", "<b>South"]
    for seat, name in enumerate(names):
        visitor.page.get_by_label("Player's name").nth(seat).fill(name)
    visitor.button("Start").click()
    for name in names:
        visitor.page.locator(".curtain bdi", has_text=name).wait_for()
        assert visitor.page.locator(".board").count() == 0
        visitor.press(visitor.button("Show my table"))
        assert visitor.asked()
        assert (
            visitor.page.locator(".roster li", has_text="you").locator("bdi").inner_text() == name
        )
        assert visitor.page.locator(".clock").first.inner_text()[:2] in ("9:", "10")
        assert "Seat" not in visitor.page.locator(".story").inner_text()
        visitor.press(visitor.button("Keep this hand"))


def test_an_open_match_can_be_cancelled(visitor):
    visitor.go()
    visitor.page.locator("[data-game=duel]").get_by_text("Invite a friend").click()
    visitor.press(visitor.button("Cancel the match"))
    visitor.page.locator(".own li", has_text="aborted").wait_for()


def test_a_rematch_has_the_same_game_and_options(visitor):
    visitor.start("tiles", options={"mode": "4x5"})
    assert visitor.asked()
    visitor.resign()
    visitor.press(visitor.button("Rematch"))
    visitor.page.wait_for_url(lambda url: visitor.match not in url)
    visitor.button("Keep this hand").wait_for()
    assert visitor.find(".cell").count() == 20


def test_a_private_rematch_keeps_the_list_and_waits_among_the_opponents_matches(site, visit):
    first, second = visit(), visit()
    with BlockingClient(site["redis"]) as client:
        client.create(
            "old", "duel", [{"player": "r-1"}, {"player": "r-2"}], join=True, private=True
        )
        first.sign_in("r-1")
        first.go("join/old//duel")
        first.page.get_by_label("Deck").select_option("Stone and Dawn")
        first.press(first.button("Take the seat"))
        first.page.get_by_text("Waiting for every seat").wait_for()
        client.send("old", {"type": "JoinMatch", "player": "r-2"}, seat=1).unwrap()
        client.send("old", {"type": "Resign"}, seat=1).unwrap()
        first.press(first.button("Rematch"))
        first.page.wait_for_url("**/#/match/web-re-*")
        new = first.page.url.rsplit("/", 1)[1]
        until(lambda: client.query("ListMatches", player="r-2", status="open")["matches"])
        second.sign_in("r-2")
        own_rows(second).get_by_text("Join Duel").click()
        second.press(second.button("Take the seat"))
        first.page.locator("[data-status=playing]").wait_for()
        client.send(new, {"type": "Resign"}, seat=1).unwrap()
        joined = json.loads(client.export(new).splitlines()[2])
    assert (joined["seat"], joined["command"]["deck"]) == (0, "Stone and Dawn")
