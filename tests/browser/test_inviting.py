"""Invitations, private matches, the lobby's lists, and refusals in a player's words."""

import pytest

from tests.support.browser import BOT, PHONE
from tests.support.waiting import until

pytestmark = pytest.mark.full

IN_PLAYERS_WORDS = {
    "seats[1].deck: has 4 cards (S1); seats[1].deck.line 2: unknown name 'X'; did you mean 'Y'?": (
        "Player 2's deck has 4 cards (rule S1). Player 2's deck, line 2: unknown name 'X'; "
        "did you mean 'Y'?"
    ),
    "options.rounds: Expected `int` <= 100": "The rounds must be at most 100",
    "Expected `str`, got `null` - at `$.command.name`": "That is not valid",
    "The seat token has expired: its `exp` has passed.": "Your pass to this match has expired.",
    "Your address has 9 unfinished matches: end one first.": (
        "Your address has 9 unfinished matches: end one first."
    ),
}


def test_a_host_with_no_seat_gets_the_links_and_each_says_what_it_is_to(visit):
    host, ann, bob = visit(), visit(), visit(PHONE)
    host.go()
    host.page.locator("[data-game=tiles]").get_by_text("Set up").click()
    for player in ("Player 1", "Player 2"):
        host.page.get_by_label(player).select_option("A friend, by link")
    host.page.get_by_label("Clock").select_option("10 minutes for each move")
    host.page.get_by_label("Private").check()
    host.press(host.button("Start"))
    host.page.get_by_text("Your private match").wait_for()
    first, second = (each.input_value() for each in host.page.locator(".invitation input").all())

    ann.become_guest("Ann")
    ann.page.goto(first)
    ann.button("Take the seat").wait_for()
    assert ann.page.get_by_label("Level").count() == 0  # Her own cards settle that.
    ann.press(ann.button("Take the seat"))
    ann.page.wait_for_url("**/#/match/*")
    bob.page.goto(second)
    bob.page.get_by_text("Ann invites you to play Tiles").wait_for()
    terms = "Clock: 10 minutes for each move. This match is private. The invitation expires on"
    bob.page.get_by_text(terms).wait_for()
    assert bob.page.get_by_label("Level").count() == 1
    bob.assert_sound()
    for link, words in {
        first: "no longer open",
        first.replace("/tiles", "x/tiles"): "This invitation is not valid.",
        first.rsplit("/", 2)[0]: "No seat in this match is kept for you",
    }.items():
        bob.page.goto(link)
        bob.page.get_by_text(words).wait_for()

    host.go()
    host.page.get_by_text("Return to Tiles").click()
    assert host.page.locator(".invitation input").input_value() == second
    host.press(host.button("Cancel the match"))
    host.page.locator(".games").wait_for()
    bob.page.goto(second)
    bob.page.get_by_text("no longer open").wait_for()

    reword = "async (all) => all.map((await import('/text.js')).forPlayers)"
    assert bob.page.evaluate(reword, list(IN_PLAYERS_WORDS)) == list(IN_PLAYERS_WORDS.values())


def test_a_running_match_is_found_behind_fifty_that_have_ended(back_end, visitor):
    back_end.create("still-running", "tiles", [{}, BOT])
    for number in range(50):
        back_end.create(f"called-off-{number}", "tiles", [{}, {}], join=True)
        back_end.send(f"called-off-{number}", {"type": "CancelMatch"}).unwrap()
    until(lambda: len(back_end.query("ListMatches", status="aborted")["matches"]) == 50)
    visitor.go()
    row = visitor.page.locator('li:has(a[href="#/match/still-running"])')
    row.wait_for()
    assert row.locator("bdi").all_inner_texts() == ["playing", "Player 1", "Bot (medium)"]
