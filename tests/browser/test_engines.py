"""In Firefox and in WebKit, every page opens and every game is played by mouse."""

import json
import random

import pytest

from tests.browser import engines
from tests.support.browser import HASTY, serve
from tests.support.cups import Cup
from tests.support.games import SHIPPED
from tests.support.waiting import until
from turnlog.client import BlockingClient

pytestmark = pytest.mark.full

PATIENCE = 120
WIDE, NARROW = 1280, 520
"""Neither browser's window can be as narrow as a phone, but this gets a phone's layout."""

WATCH = """
localStorage["turnlog:preferences"] = arguments[0];
window.errors = [];
addEventListener("error", (event) => errors.push(event.message));
addEventListener("unhandledrejection", (event) => errors.push(`${event.reason}`));
addEventListener("securitypolicyviolation", (event) => errors.push(event.violatedDirective));

// Counts the accepted moves that took a click on a piece.
let isByPiece = false;
addEventListener("click", ({ target }) => (isByPiece ||= !!target.closest("[data-pick]")), true);
const hear = ({ data }) => {
    if (!JSON.parse(data).reply?.ok) return;
    window.moves += isByPiece;
    isByPiece = false;
};
const { send } = WebSocket.prototype;
WebSocket.prototype.send = function (frame) {
    this.addEventListener("message", hear);
    send.call(this, frame);
};
"""

START = """return (async (game) => {
    const { call } = await import("/api.js");
    const { join } = await import("/seats.js");
    const seats = [{}, { bot: "random" }];
    const { match, invitations } = await call("matches", { game, seats, seed: "engines" });
    // Random entropy would undo the seed.
    const random = crypto.getRandomValues;
    crypto.getRandomValues = (bytes) => bytes;
    await join(match, invitations[0]);
    crypto.getRandomValues = random;
    window.moves = 0;
    return match;
})(arguments[0])"""

AIM = """
const [selector, share] = arguments;
const all = document.querySelectorAll(selector);
const target = all[Math.floor(share * all.length)];
if (!target) return null;
target.scrollIntoView({ block: "center", inline: "center", behavior: "instant" });
const box = target.getBoundingClientRect();
const point = [box.x + box.width / 2, box.y + box.height / 2].map(Math.round);
return target.contains(document.elementFromPoint(...point)) ? point : null;
"""

ANSWERS = """.page[data-asked="true"]
    :is(.board:not(.choosing) .can, .board.choosing .target, .actions .ready button)"""


class Window:
    """Each step is tried until it has its effect, since the page may be redrawn under a click."""

    def __init__(self, driver, address):
        self.driver, self.run = driver, driver.execute_script
        self.whims = random.Random(0)
        driver.set_script_timeout(PATIENCE)
        self.resize(WIDE)
        driver.get(f"{address}/#/replay")
        self.wait_for(".drop")
        self.run(WATCH, json.dumps(HASTY))

    def has(self, selector):
        return self.run("return !!document.querySelector(arguments[0])", selector)

    @property
    def text(self):
        return self.run("return document.body.innerText")

    def until(self, condition):
        try:
            until(condition, PATIENCE)
        except AssertionError as failure:
            failure.add_note(f"{self.run('return window.errors')}\n{self.text}")
            raise

    def wait_for(self, selector):
        self.until(lambda: self.has(selector))

    def go(self, route, landmark):
        """The page is not loaded again, so it goes on being watched."""
        self.run("document.querySelector('.page').remove(); location.hash = arguments[0]", route)
        self.wait_for(landmark)

    def click(self, selector):
        """Click one of the elements that fit, if any does. The mouse comes from afar."""
        from selenium.webdriver.common.actions.action_builder import ActionBuilder

        if point := self.run(AIM, selector, self.whims.random()):
            actions = ActionBuilder(self.driver, duration=0)
            actions.pointer_action.move_to_location(1, 1).move_to_location(*point).click()
            actions.perform()

    def click_until(self, selector, landmark):
        self.until(lambda: self.has(landmark) or self.click(selector))

    def resize(self, width):
        def has_resized():
            self.driver.set_window_size(width, 900)
            return width - 100 < self.run("return innerWidth") <= width

        self.until(has_resized)

    def box(self, selector):
        return self.run(
            "return document.querySelector(arguments[0]).getBoundingClientRect().toJSON()", selector
        )

    def assert_sound(self):
        assert self.run("return errors.splice(0)") == []
        assert not self.has(".notice:not(:empty, .play *)"), self.text
        overflow = "document.documentElement.scrollWidth - document.documentElement.clientWidth"
        self.until(lambda: self.run(f"return {overflow}") == 0)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with serve(tmp_path_factory.mktemp("site")) as serving:
        yield serving.announcement()


@pytest.fixture(scope="module", params=[engines.firefox, engines.webkit])
def window(request, site, tmp_path_factory):
    """Its player has a name, by which the match page finds their seat.

    Firefox gives a driver's script its own copies of our modules, and those store nothing.
    """
    with request.param(tmp_path_factory.mktemp("engine")) as driver:
        window = Window(driver, site["http"])
        window.go("/me", "form input")
        driver.find_element("css selector", "form input").send_keys("Ann")
        window.click_until("form .primary", "form[aria-busy], .account")
        window.wait_for(".account")
        yield window


@pytest.fixture(scope="module")
def cup(site):
    with BlockingClient(site["redis"]) as client:
        name = Cup(client, "engines").name
        until(lambda: client.query("ListTournaments")["tournaments"])
    return name


def test_every_page(window, cup):
    pages = {
        "/ladder": "form",
        "/me": ".account",
        "/collection/tiles": ".shelf button",
        "/seek/duel": ".curtain select",
        "/tournaments": f"a[href$='/{cup}']",
        f"/tournament/{cup}": "h1",
        "/console": "h1",
        "/replay": ".drop",
        "/learn/duel/developers": ".book",
        **{f"/learn/{game}": f".picture .{game}" for game in SHIPPED},
        **{f"/build/{game}": f".reference .{game}" for game in ("shields", "duel", "hexwar")},
        "/": ".games",
    }
    for width in (NARROW, WIDE):
        window.resize(width)
        for route, landmark in pages.items():
            window.go(route, landmark)
            window.assert_sound()
    assert window.box(".game")["y"] == window.box(".game + .game")["y"]
    window.go("/build/duel", ".stepper")
    window.click_until(".reference li:first-child [aria-label^=Add]", ".stepper .some")
    window.assert_sound()


@pytest.mark.parametrize("game", SHIPPED)
def test_a_game_is_played_resigned_and_replayed(window, game):
    window.resize(WIDE)
    match = window.run(START, game)
    window.go(f"/match/{match}", f".board .{game}")
    window.until(lambda: window.run("return moves") >= 3 or window.click(ANSWERS))
    board, side = window.box(".board"), window.box(".play aside")
    assert board["width"] > 800
    assert board["height"] > 300
    assert board["right"] <= side["left"]
    window.assert_sound()
    window.resize(NARROW)
    window.assert_sound()
    window.resize(WIDE)
    window.click_until(".resign, dialog .primary", '.page[data-status="finished"]')
    window.assert_sound()
    window.go(f"/replay/{match}", f".board .{game}")
    assert "✓ Audit: verified" in window.text
    window.assert_sound()
