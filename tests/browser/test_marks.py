"""A guest is marked wherever a name is shown, and a void wherever a result is."""

import pytest

from tests.support.browser import LAPTOP, PHONE
from tests.support.games import SHIPPED
from tests.support.waiting import until

pytestmark = pytest.mark.full

LONG_AND_RIGHT_TO_LEFT = "שלום" * 10
PRETENDER = "Ann (guest)"

MARKED = """(names) => names.map((name) => {
    const tag = name.parentElement.querySelector(":scope > .guest-tag");
    tag?.scrollIntoView({ block: "center" });
    const { left, right, top, height } = tag?.getBoundingClientRect() ?? {};
    const isTag = (x) => document.elementsFromPoint(x, top + height / 2).includes(tag);
    return Boolean(tag) && isTag(left + 3) && isTag(right - 3);
})"""


def assert_marked(visitor, within, name, is_guest):
    """At both sizes, the name has a tag that is wholly in sight at each place, or has none."""
    names = visitor.page.locator(f"{within} bdi", has_text=name)
    names.first.wait_for()
    for size in (LAPTOP, PHONE):
        visitor.page.set_viewport_size(size)
        assert set(names.evaluate_all(MARKED)) == {is_guest}
        assert visitor.fits()


def assert_both_marked(visitor, within):
    assert_marked(visitor, within, LONG_AND_RIGHT_TO_LEFT, True)
    assert_marked(visitor, within, PRETENDER, False)


@pytest.fixture
def players(back_end, visitor):
    back_end.send_player("u-ann", {"type": "RegisterPlayer", "name": PRETENDER}).unwrap()
    return [{"player": visitor.become_guest(LONG_AND_RIGHT_TO_LEFT)}, {"player": "u-ann"}]


def test_a_guest_is_marked_at_every_table(back_end, visitor, players):
    for game in SHIPPED:
        back_end.create(f"marked-{game}", game, players)
        visitor.go(f"match/marked-{game}")
        visitor.page.locator(f".board .{game}").wait_for()
        assert_both_marked(visitor, ".play")


def test_a_guest_is_marked_on_every_page(back_end, visitor, players):
    back_end.create("marked", "tiles", players, join=True)
    visitor.go("join/marked")
    assert_both_marked(visitor, ".curtain")
    visitor.press(visitor.button("Take the seat"))
    back_end.send("marked", {"type": "JoinMatch", "player": "u-ann"}).unwrap()
    assert visitor.asked()
    visitor.resign()
    until(lambda: back_end.query("GetRatings", **players[0])["ratings"])
    visitor.go("replay/marked")
    assert_both_marked(visitor, ".play")
    assert f"{LONG_AND_RIGHT_TO_LEFT} (guest) resigns." in visitor.page.inner_text(".story")
    assert f"“{PRETENDER}” wins" in visitor.page.inner_text(".story")
    visitor.go("ladder")
    assert_both_marked(visitor, ".ratings")
    visitor.go("me")
    assert_marked(visitor, ".account", LONG_AND_RIGHT_TO_LEFT, True)
    visitor.page.locator(".own li").first.wait_for()
    assert_both_marked(visitor, ".own")
    visitor.assert_sound()


@pytest.mark.parametrize("has_name", [False, True])
def test_a_void_is_shown_wherever_the_result_was(back_end, visit, has_name, tmp_path):
    visitor, stranger = visit(), visit()
    if has_name:
        visitor.become_guest("Struck out")
    visitor.start("tiles")
    visitor.resign()
    visitor.button("Rematch").wait_for()
    visitor.go()
    visitor.page.locator(".own li", has_text="you lost").wait_for()
    back_end.send(visitor.match, {"type": "VoidMatch", "reason": "a test"}).unwrap()
    until(lambda: back_end.query("ListMatches")["matches"][0].get("voided"))

    for route in (f"match/{visitor.match}", f"replay/{visitor.match}"):
        visitor.go(route)
        visitor.page.locator(".asking .void" if "match/" in route else "p.void").wait_for()
        visitor.assert_sound()
    visitor.go()
    assert "void" in visitor.page.inner_text(".own li")
    assert "you lost" not in visitor.page.inner_text(".own li")
    stranger.go()
    assert "void" in stranger.page.inner_text(f'.rows li:has([href$="{visitor.match}"])')
    (log := tmp_path / "log.jsonl").write_bytes(back_end.export(visitor.match))
    stranger.go("replay")
    stranger.page.set_input_files("[type=file]", log)
    stranger.page.locator("p.void").wait_for()
