"""Pruning what the browser keeps of matches, and playing when its storage is full."""

import pytest

pytestmark = pytest.mark.full

COPY = """([match, count]) => {
    const record = JSON.parse(localStorage[`turnlog:match:${match}`]);
    for (let at = 0; at < count; at++)
        localStorage[`turnlog:match:old-${at}`] = JSON.stringify({ ...record, at: record.at + at });
}"""
FILL = """() => {
    for (let size = 1 << 22, count = 0; size; ) {
        try { localStorage.setItem(count++, "x".repeat(size)); } catch { size >>= 1; }
    }
}"""


def kept(visitor):
    keys = visitor.page.evaluate("Object.keys(localStorage)")
    return {key.removeprefix("turnlog:match:") for key in keys if ":match:" in key}


def one_running_and_one_ended(visitor):
    visitor.start("tiles")
    assert visitor.asked()
    running = visitor.match
    visitor.start("tiles")
    visitor.resign()
    visitor.button("Rematch").wait_for()
    return running, visitor.match


def test_only_the_newest_ended_matches_are_kept_and_every_running_one(visitor):
    running, ended = one_running_and_one_ended(visitor)
    visitor.page.evaluate(COPY, [ended, 250])
    visitor.press(visitor.button("Rematch"))
    visitor.button("Keep this hand").wait_for()
    newest = visitor.page.url.rsplit("/", 1)[1]
    assert kept(visitor) == {running, newest, *(f"old-{at}" for at in range(50, 250))}


def test_a_full_storage_gives_up_its_oldest_ended_matches_for_a_new_one(visitor):
    running, ended = one_running_and_one_ended(visitor)
    visitor.page.evaluate(COPY, [ended, 20])
    visitor.page.evaluate(FILL)
    visitor.press(visitor.button("Rematch"))
    visitor.button("Keep this hand").wait_for()
    assert {running, "old-19", visitor.page.url.rsplit("/", 1)[1]} <= kept(visitor)
    assert not {ended, "old-0"} <= kept(visitor)


def test_a_match_starts_and_outlasts_a_reload_when_no_room_can_be_made(visitor):
    visitor.start("tiles")
    assert visitor.asked()
    visitor.go()
    visitor.page.locator(".own li").wait_for()
    visitor.page.evaluate(FILL)
    visitor.page.locator("[data-game=tiles]").get_by_text("Play a bot").click()
    visitor.play(1)
    visitor.page.reload()
    assert visitor.asked()
    visitor.sign_in("cramped")
    visitor.sign_out()
    visitor.go()
    visitor.page.locator(".own li").first.wait_for()
    assert visitor.page.get_by_text("Return to Tiles").count() == 2
