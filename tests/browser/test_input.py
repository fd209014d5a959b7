"""No move is lost or invented, however the player clicks and whatever the connection does."""

import json

import pytest

from tests.support.browser import PHONE
from tests.support.waiting import until
from turnlog.client import BlockingClient

pytestmark = pytest.mark.full

ENDLESS_HOLD = """() => {
    const wait = setTimeout;
    window.setTimeout = (action, ms) => (ms > 1000 ? 0 : wait(action, ms));
}"""
"""A press puts off a redraw for only a second or two, which a slow machine could outlast."""


def centre(target):
    target.scroll_into_view_if_needed()
    box = target.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


class Double:
    """A double click or tap in two halves, which are a fifth of a second apart by their stamps."""

    def __init__(self, visitor):
        self.page = visitor.page
        self.by_finger = self.page.viewport_size == PHONE
        self.devtools = visitor.context.new_cdp_session(self.page)
        self.start = self.page.evaluate("Date.now() / 1000")

    def first(self, target):
        self.at = centre(target)
        self._half(1)

    def second(self):
        self._half(2)

    def _half(self, count):
        point, stamp = dict(zip("xy", self.at, strict=True)), self.start + count / 5
        if self.by_finger:
            for kind, points in (("touchStart", [point]), ("touchEnd", [])):
                touch = {"type": kind, "touchPoints": points, "timestamp": stamp}
                self.devtools.send("Input.dispatchTouchEvent", touch)
        else:
            for kind in ("mousePressed", "mouseReleased"):
                click = {"type": kind, "button": "left", "clickCount": count, "timestamp": stamp}
                self.devtools.send("Input.dispatchMouseEvent", point | click)

    def is_over(self, target):
        lands = "(target, at) => target.contains(document.elementFromPoint(...at))"
        return target.evaluate(lands, list(self.at))


class Wire:
    """A slow connection, on which moves wait until the test lets them through."""

    def __init__(self, visitor):
        self.page, self.moves = visitor.page, []
        visitor.page.route_web_socket("**/socket", self._connect)

    def held(self, count):
        until(lambda: self.page.title() and len(self.moves) >= count)
        return self.moves

    def _connect(self, socket):
        self.server = server = socket.connect_to_server()
        socket.on_message(
            lambda text: self.moves.append(text) if '"move"' in text else server.send(text)
        )


def spread_over_the_page(visitor, button):
    """Wherever this button comes to lie, it is then under the second half of a double click."""
    rule = f"{button}::after {{ content: ''; position: fixed; inset: 0 }}"
    visitor.page.evaluate("(rule) => document.styleSheets[0].insertRule(rule)", rule)


def moves_made(site, visitor):
    """What people have sent in the visitor's match, by its log. This ends the match."""
    with BlockingClient(site["redis"]) as client:
        client.send(visitor.match, {"type": "AbortMatch"})
        commits = map(json.loads, client.export(visitor.match).splitlines()[1:])
    sent = [each["command"]["type"] for each in commits if each.get("seat") == 0]
    return [kind for kind in sent if kind != "JoinMatch"]


@pytest.fixture(params=["mouse", "finger"])
def player(request, visit):
    return visit(PHONE) if request.param == "finger" else visit()


def test_a_double_click_does_not_answer_the_next_question(site, player):
    player.start("hexwar", seed="table")
    while player.asked() and not player.button("End the").count():
        player.move()
    double, ending = Double(player), player.button("End the")
    first = ending.inner_text()
    spread_over_the_page(player, ".ready button:last-child")
    double.first(ending)
    ending.filter(has_not_text=first).wait_for()
    assert double.is_over(ending)
    double.second()
    assert player.asked()
    assert moves_made(site, player).count("EndPhase") == 1


def test_a_double_click_does_not_lift_the_curtain(player):
    player.start("tiles", seats=({}, {}))
    lift = player.button("Show my table")
    player.press(lift)
    assert player.asked()
    spread_over_the_page(player, ".curtain button")
    double = Double(player)
    double.first(player.button("Keep this hand"))
    lift.wait_for()
    assert double.is_over(lift)
    double.second()
    player.page.keyboard.press("Enter")
    assert (lift.count(), player.page.locator(".board").count()) == (1, 0)
    player.page.keyboard.press("Tab")
    player.page.keyboard.press("Enter")
    assert player.asked()


def test_a_double_click_starts_one_match(visitor):
    visitor.go()
    visitor.page.locator("[data-game=tiles]").get_by_text("Play a bot").dblclick()
    assert visitor.asked()
    assert visitor.page.evaluate("Object.keys(localStorage).join()").count(":match:") == 1


def test_a_click_survives_the_opponents_move_under_it(site, visitor):
    with BlockingClient(site["redis"]) as client:
        visitor.start("tiles", seats=({}, {}), taking=[0])
        client.send(visitor.match, {"type": "JoinMatch"}, seat=1)
        assert visitor.asked()
        visitor.page.evaluate(ENDLESS_HOLD)
        visitor.page.mouse.move(*centre(visitor.button("Keep this hand")))
        visitor.page.mouse.down()
        client.send(visitor.match, {"type": "KeepHand"}, seat=1)
        visitor.button("Skip").wait_for()
        visitor.page.mouse.up()
    visitor.until_replied(1)
    assert moves_made(site, visitor) == ["KeepHand"]


def test_a_move_on_a_slow_connection_is_made_once_even_across_a_reload(site, visitor):
    wire = Wire(visitor)
    visitor.start("tiles", seed="table")
    visitor.press(visitor.button("Keep this hand"))
    visitor.page.get_by_text("Sending your move").wait_for()
    assert visitor.page.locator(".actions button, [data-pick]").count() == 0
    visitor.page.reload()
    visitor.page.get_by_text("Sending your move").wait_for()
    first, again = wire.held(2)
    assert first == again
    for move in wire.moves:
        wire.server.send(move)
    assert visitor.asked()
    assert moves_made(site, visitor) == ["KeepHand"]


def test_a_refusal_links_to_its_rule(visitor):
    wire = Wire(visitor)
    visitor.start("duel", seed="table")
    visitor.press(visitor.button("End your turn"))
    visitor.page.get_by_text("Sending your move").wait_for()
    illegal = {"command": {"type": "TapEnergy", "card": "No such card"}}
    wire.server.send(json.dumps(json.loads(wire.held(1)[0]) | illegal))
    link = visitor.page.locator(".notice a")
    with visitor.context.expect_page() as opened:
        link.click()
    rule = link.inner_text().removeprefix("rule ")
    assert opened.value.locator(".cited strong").first.inner_text() == rule
    assert visitor.asked()


@pytest.mark.parametrize(
    ("game", "ending", "command"),
    [("duel", "End your turn", "EndTurn"), ("clans", "End the Miners phase", "EndPhase")],
)
def test_a_wasted_phase_is_asked_about_first(site, visit, game, ending, command):
    player = visit(warnsOfWaste=True)
    player.start(game, seed="table")
    for answer in ("Go back", ending):
        player.press(player.page.locator(".actions").get_by_text(ending))
        player.press(player.page.locator("dialog").get_by_text(answer))
    player.until_replied(1)
    assert moves_made(site, player) == [command]


def test_a_held_key_counts_once_and_arrows_move_among_the_targets(visitor):
    visitor.start("tiles", seed="table")
    visitor.press(visitor.button("Keep this hand"))
    visitor.find(".can").first.wait_for()
    keyboard, focused = visitor.page.keyboard, visitor.find(":focus")
    keyboard.press("ArrowDown")
    keyboard.down("Enter")
    keyboard.down("Enter")
    keyboard.up("Enter")
    first = focused.get_attribute("data-pick")
    keyboard.press("ArrowDown")
    assert focused.get_attribute("data-pick") in visitor.lit() - {first}
    keyboard.press("Enter")
    visitor.until_replied(2)
    assert visitor.refusals() == []
