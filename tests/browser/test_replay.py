"""The replay page, given a log file."""

import gzip
import re

import pytest

from tests.support.games import ROOT
from tests.support.waiting import until

pytestmark = pytest.mark.full

HOLD = """(bytes) => {
    const held = new DataTransfer();
    held.items.add(new File([Uint8Array.from(bytes)], "match.jsonl"));
    return held;
}"""

# Only a cancelled dragover allows a drop, and only a cancelled drop keeps the browser on the page.
DROP = """(zone, dataTransfer) => ["dragover", "drop"].filter((type) =>
    !zone.dispatchEvent(new DragEvent(type, { dataTransfer, bubbles: true, cancelable: true })))"""


def golden(game):
    return ROOT / f"tests/golden/{game}-rules-1.jsonl.gz"


def choose_log(visitor, game):
    visitor.go("replay")
    visitor.page.locator("input[type=file]").set_input_files(golden(game))
    visitor.page.get_by_text("Audit: unproven").wait_for()


def drop(visitor, content):
    held = visitor.page.evaluate_handle(HOLD, list(content))
    assert visitor.page.locator(".drop").evaluate(DROP, held) == ["dragover", "drop"]


def test_a_log_file_is_replayed_through_any_eyes(visitor):
    choose_log(visitor, "tiles")
    visitor.page.get_by_label("Version").fill("5")
    visitor.page.get_by_role("button", name="Back").click()
    assert visitor.page.locator("output").inner_text().startswith("4 of")
    visitor.page.get_by_label("Seen by").select_option("Everything open")
    visitor.page.locator(".board").nth(1).wait_for()
    assert visitor.page.get_by_role("heading", name="Player 2 sees it").is_visible()
    for board, cell in zip(visitor.page.locator(".board").all(), ("A1", "B2"), strict=True):
        board.locator(f"[data-cell={cell}]").hover()
        assert visitor.page.inner_text(".dock").startswith(cell)


def test_a_dropped_log_is_replayed_and_any_other_file_is_refused(visitor):
    visitor.go("replay")
    drop(visitor, gzip.decompress(golden("tiles").read_bytes()))
    visitor.page.get_by_text("Audit: unproven").wait_for()
    assert visitor.find(".tiles").count() == 1
    drop(visitor, b"a shopping list")
    visitor.page.locator(".notice:not(:empty)").wait_for()
    assert visitor.find(".tiles").count() == 0


def test_the_dice_tray_fills_step_by_step_and_never_holds_later_dice(visitor):
    choose_log(visitor, "hexwar")
    slider = visitor.page.get_by_label("Version")
    slider.fill("1")
    visitor.page.get_by_role("button", name="Next").evaluate(
        """(next) => {
            const slider = document.querySelector("input[type=range]");
            const reports = () => document.querySelectorAll(".report").length;
            while (reports() < 3 && slider.value !== slider.max) next.click();
        }"""
    )
    assert visitor.find(".report").count() >= 3
    slider.fill("10")
    assert visitor.texts(".tray") == ["Dice land here."]


def test_a_verdict_comes_first_names_its_file_and_is_never_another_files(visitor):
    page, held = visitor.page, []
    visitor.go("replay")
    page.route("**/api/replays*", lambda route: held.append(route), times=1)
    page.locator("input[type=file]").set_input_files(golden("tiles"))
    until(lambda: page.title() and held)
    lines = gzip.decompress(golden("tiles").read_bytes()).splitlines(keepends=True)
    drop(visitor, b"".join(lines[:6] + lines[7:]))
    verdict = page.locator(".verdict h2")
    verdict.wait_for()
    with page.expect_response("**/api/matches/*"):
        held[0].continue_()
    page.wait_for_load_state("networkidle")
    assert re.fullmatch(r"✗ Audit: \w+ · match\.jsonl", verdict.inner_text())
    assert verdict.bounding_box()["y"] < page.locator(".play").bounding_box()["y"]


def test_a_check_that_could_not_be_made_is_neither_ticked_nor_failed(visit):
    def marks(visitor):
        visitor.go(f"replay/{first.match}")
        visitor.page.locator(".proof").wait_for()
        return "".join(line[0] for line in visitor.page.locator(".proof li").all_inner_texts())

    first, second = visit(), visit()
    for each in (first, second):
        each.sign_in("two-devices")
    first.start("tiles")
    first.asked()
    second.go(f"match/{first.match}")
    second.resign()
    second.page.get_by_text("Replay, audit and download").wait_for()
    assert (marks(first), marks(second)) == ("✓✓✓", "??✓")
    assert "Bot (medium) wins" in first.page.inner_text(".story")
    first.go(f"join/{first.match}")
    first.page.wait_for_url("**/#/match/*")
    first.page.evaluate("delete Crypto.prototype.subtle")  # As on plain HTTP.
    assert marks(first) == "?✓✓"
