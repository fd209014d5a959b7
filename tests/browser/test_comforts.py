"""A match's page speaks to the player, and calls them back when they are needed."""

import pytest

from tests.support.browser import BOT
from tests.support.waiting import until

pytestmark = pytest.mark.full

TO_YOU = {
    "Seat 0 passes.": "You pass.",
    "Turn 2: Seat 0 is to play.": "Turn 2: you are to play.",
    "Seat 0 has no shield, and spends a stone.": "You have no shield, and spend a stone.",
    "Seat 0 takes the fortress, and Seat 1 is out.": "You take the fortress, and Seat 1 is out.",
    "Seat 1 attacks Seat 0 at B2.": "Seat 1 attacks you at B2.",
    "Pawn destroys 2 of Seat 0's shields.": "Pawn destroys 2 of your shields.",
    "Round 2 of 6: the turn of Seat 0.": "Round 2 of 6: your turn.",
    "Seat 0 (guest) resigns.": "Seat 0 (guest) resigns.",
}

AWAY = """
    document.hasFocus = () => false;
    window.notices = [];
    window.Notification = class {
        static permission = "granted";
        constructor(title, { body }) { notices.push(body); }
    };
"""


def test_the_seats_are_you_players_and_bots_by_strength(back_end, visitor):
    seats = ({}, {}, BOT, {"bot": "random"})
    visitor.start("tiles", seats, taking=[0], options={"mode": "4x5-four"})
    back_end.send(visitor.match, {"type": "JoinMatch"}, seat=1).unwrap()
    visitor.press(visitor.button("Keep this hand"))
    visitor.page.locator(".story", has_text="You keep the opening hand.").wait_for()
    names = visitor.page.locator(".roster bdi").all_inner_texts()
    assert names == ["You", "Player 2", "Bot (medium)", "Bot (easy)"]
    assert "Seat" not in visitor.page.inner_text(".play")
    turn = """async (all) => {
        const { toYou } = await import("/match/naming.js");
        return all.map((text) => toYou(text, 0));
    }"""
    assert visitor.page.evaluate(turn, list(TO_YOU)) == list(TO_YOU.values())


def test_what_people_wrote_stays_as_they_wrote_it(back_end, visitor):
    name, reason = "Seat 0 beats all", "Seat 0 has left, and so has Greedy bot 0."
    visitor.start("tiles", ({}, {}), taking=[0])
    back_end.send(visitor.match, {"type": "JoinMatch", "player": name}, seat=1).unwrap()
    visitor.page.locator(".story", has_text=f"{name} sits down").wait_for()
    assert visitor.page.locator(".roster bdi").all_inner_texts() == ["You", name]
    ruling = {"type": "AdjudicateMatch", "ranks": [1, 2], "reason": reason}
    back_end.send(visitor.match, ruling).unwrap()
    visitor.page.locator(".story", has_text=reason).wait_for()
    visitor.go(f"replay/{visitor.match}")
    visitor.page.locator(".verdict ~ .play .story", has_text=reason).wait_for()


def test_a_player_in_another_window_is_told_of_their_turn_and_of_low_time(back_end, visitor):
    visitor.context.add_init_script(AWAY)
    visitor.start("tiles", ({}, {}), taking=[0], clock={"move_seconds": 600})
    visitor.press(visitor.page.get_by_text("Waiting for every seat"))
    back_end.send(visitor.match, {"type": "JoinMatch"}, seat=1).unwrap()
    until(lambda: visitor.page.evaluate("notices.length"))
    visitor.page.evaluate("() => { const { now } = Date; Date.now = () => now() + 595_000; }")
    until(lambda: visitor.page.evaluate("notices.length > 1"))
    told = ["It is your move.", "Your time is running out."]
    assert visitor.page.evaluate("notices") == told
