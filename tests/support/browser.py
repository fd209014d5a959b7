"""Playing in a real browser, by clicking."""

import json
import random
import time

import jwt
import msgspec

from tests.support.games import ROOT
from tests.support.servers import Process
from tests.support.waiting import until
from turnlog.fronts import front_for
from turnlog_domain.kernel.match.aggregate import seen

PHONE = {"width": 390, "height": 720}
LAPTOP = {"width": 1280, "height": 800}
SIGNING_KEY = "a key for tests, and for nothing else"
BOT = {"bot": "greedy"}
MARKS = "●▲■◆"
NAMES = ("North", "South", "East", "West")

HASTY = {"pace": 0, "warnsOfWaste": False, "answersForced": False}
"""The preferences of a visitor who only wants to get through a match."""

READY = '.page[data-asked="true"], .page[data-status="finished"], .page[data-status="aborted"]'

# axe-core finds these only once they overflow, which can depend on the deal.
CLOSED_TO_KEYS = """() => {
    const STOP = "a, button, input, select, textarea, summary, [tabindex]";
    const isStop = (each) => each.matches(STOP) && each.tabIndex >= 0 && each.checkVisibility();
    return [...document.querySelectorAll("body *")]
        .filter((box) => /auto|scroll/.test(getComputedStyle(box).overflow))
        .filter((box) => box.checkVisibility() && (box.innerText ?? "").trim())
        .filter((box) => ![box, ...box.querySelectorAll("*")].some(isStop))
        .map((box) => ["the keyboard cannot scroll it", box.outerHTML.slice(0, 160)]);
}"""

STAGE = """async (game) => {
    const { Stage } = await import("/stage.js");
    const { tableFor } = await import("/stage/loading.js");
    window.sent = [];
    const source = {
        labels: async () => null,
        previews: async (places) => places.map((place) => foreseen.previews[place]),
        sequel: async (place) => foreseen.sequels[place],
    };
    window.stage = new Stage(await tableFor(game), (command) => sent.push(command), source);
    const { actions, board, hint, help } = stage;
    document.querySelector("main").replaceChildren(actions, board, hint, help);
}"""


def serve(folder, **variables):
    """`turnlog serve` on a free port, with limits that a fast test cannot reach."""
    limits = ["--requests-per-second", 1000, "--matches-per-address", 1000]
    limits += ["--guests-per-address", 1000]
    flags = ["--json", "--data", folder, "--http", "127.0.0.1:0", "--partitions", 2, *limits]
    return Process(
        folder / "serve.log", "serve", *flags, TURNLOG_SIGNING_KEY=SIGNING_KEY, **variables
    )


def link_for(player, seconds=3600, **more):
    """The route of a sign-in link, as a back end makes it."""
    claims = {"sub": player, "aud": "turnlog:player", "exp": time.time() + seconds, **more}
    return f"player/{jwt.encode(claims, SIGNING_KEY, 'HS256')}"


def plain(value):
    """The value as a page gets it."""
    return msgspec.json.decode(msgspec.json.encode(value))


class Visitor:
    """One person's browser. It records page errors, and all that crosses its sockets."""

    def __init__(self, browser, address, viewport, preferences):
        self.address = address
        self.context = browser.new_context(
            viewport=viewport, has_touch=viewport == PHONE, reduced_motion="reduce"
        )
        stored = json.dumps(json.dumps(preferences))
        self.context.add_init_script(
            f"if (origin !== 'null') localStorage['turnlog:preferences'] ??= {stored}"
        )
        self.page = self.context.new_page()
        self.page.set_default_timeout(60_000)
        self.errors, self.frames, self.urls = [], [], []
        self.whims = random.Random(0)
        self.page.on("pageerror", lambda error: self.errors.append(error.stack))
        self.page.on("console", self._note_violations)
        self.page.on("request", lambda request: self.urls.append(request.url))
        self.page.on("websocket", lambda socket: socket.on("framereceived", self._hear))

    def _hear(self, frame):
        self.frames.append(json.loads(frame))

    def _note_violations(self, message):
        if "Content Security Policy" in message.text:
            self.errors.append(message.text)

    def go(self, route=""):
        self.page.goto(f"{self.address}/#/{route}")

    def sign_in(self, player, **claims):
        self.go(link_for(player, **claims))
        self.page.wait_for_url(f"{self.address}/#/")
        self.page.locator(".games").wait_for()

    def sign_out(self):
        self.go("me")
        self.press(self.button("Sign out"))
        self.page.get_by_text("Choose a name").wait_for()

    def become_guest(self, name):
        """Returns the guest's id."""
        self.go("me")
        self.page.get_by_label("Your name").fill(name)
        self.press(self.button("Save"))
        self.page.locator(".account, .games").wait_for()
        return self.player

    @property
    def player(self):
        return self.page.evaluate("async () => (await import('/player/identity.js')).player()?.id")

    def start(self, game, seats=({}, BOT), taking=None, **fields):
        """Create a match as the lobby would, take these seats or every person's, and open it."""
        self.go()
        self.match = self.page.evaluate(
            """async ([wanted, taking]) => {
                const { call } = await import("/api.js");
                const { join } = await import("/seats.js");
                const { match, invitations } = await call("matches", wanted);
                // Random entropy would undo a seed.
                const random = crypto.getRandomValues;
                if (wanted.seed) crypto.getRandomValues = (bytes) => bytes;
                for (const [seat, each] of invitations.entries())
                    if (each && (taking?.includes(seat) ?? true)) await join(match, each);
                crypto.getRandomValues = random;
                return match;
            }""",
            [{"game": game, "seats": list(seats), **fields}, taking],
        )
        self.go(f"match/{self.match}")

    def stage(self, table, seat=0, events=(), names=NAMES):
        """Show a position on a new stage, with no match behind it. Returns the view."""
        if not self.page.url.startswith(self.address):
            self.go()
        self.page.evaluate(STAGE, table.game.name)
        return self.show(table, seat, events, names)

    def show(self, table, seat=0, events=(), names=NAMES):
        """Show a position on the same stage, as an update would. Returns the view."""
        view = table.game.view(table.state, seat)
        legal = table.legal(seat) if seat in table.waiting else []
        position = {"view": view, "seat": seat, "names": names, "waiting": table.waiting}
        position |= {"legal": legal, "events": seen(events, seat)}
        front = front_for(table.game.name)
        sequels = [front.sequel(command, view) for command in legal]
        foreseen = {"sequels": sequels, "previews": [front.preview(each, view) for each in legal]}
        show = "([known, ...update]) => { window.foreseen = known; stage.show(...update); }"
        self.page.evaluate(show, plain([foreseen, position, front.labels(legal, view)]))
        return plain(view)

    @property
    def sent(self):
        """The commands that have been given on the stage."""
        return self.page.evaluate("sent")

    @property
    def state(self):
        """The latest update's state: `view`, `legal` and the rest."""
        return next(each["state"] for each in reversed(self.frames) if each["type"] == "update")

    def asked(self):
        """Wait for this page's move. False if the match ends instead."""
        return self.page.locator(READY).get_attribute("data-asked") == "true"

    def find(self, selector):
        """Everything on the table that fits the selector."""
        return self.page.locator(f".board {selector}")

    def texts(self, selector):
        return self.find(selector).all_text_contents()

    def attributes(self, selector, name):
        read = "(all, name) => all.map((each) => each.getAttribute(name))"
        return self.find(selector).evaluate_all(read, name)

    def lit(self, selector=".target"):
        """The keys of the pieces that fit the selector."""
        return set(self.attributes(selector, "data-pick"))

    def click(self, *keys):
        for key in keys:
            self.press(self.find(f"[data-pick={json.dumps(key)}]").first)

    def tap(self, *keys):
        """Tap with a finger. A mouse moves in between, so two taps are never a double tap."""
        for key in keys:
            self.page.mouse.move(0, 0)
            self.find(f"[data-pick={json.dumps(key)}]").first.tap()

    def press(self, target):
        """Click with a mouse that comes from afar, so that two clicks are never a double click."""
        self.page.mouse.move(0, 0)
        target.click()

    def button(self, name):
        return self.page.get_by_role("button", name=name)

    def resign(self):
        self.agree("Resign")

    def agree(self, name):
        """Press the button, and say yes to its dialog.

        If a table is drawn under the press, Playwright's retry is ignored as a double click.
        """
        button = self.page.get_by_role("button", name=name, exact=True)
        confirm = self.page.locator("dialog .primary")
        until(lambda: confirm.count() or self.press(button))
        self.press(confirm)

    def assert_sound(self):
        """At both sizes, the page fits its window and has no serious flaw."""
        for size in (LAPTOP, PHONE):
            self.page.set_viewport_size(size)
            flaws = self.flaws()
            assert not flaws, flaws
            assert self.fits()

    def flaws(self):
        """What axe-core finds serious on the page as it stands, or would with more text on it."""
        if not self.page.evaluate("'axe' in window"):
            self.page.evaluate((ROOT / "node_modules/axe-core/axe.min.js").read_text())
        found = self.page.evaluate("axe.run({ resultTypes: ['violations'], preload: false })")
        return self.page.evaluate(CLOSED_TO_KEYS) + [
            (each["id"], node["html"][:160], node["failureSummary"][:240])
            for each in found["violations"]
            if each["impact"] in ("serious", "critical")
            for node in each["nodes"]
        ]

    def move(self):
        """Make a random move by clicking. Returns how many clicks were on the table itself."""
        page, on_table = self.page, 0
        replies = len(self.replies)
        for _ in range(20):
            if page.locator('.page[data-asked="false"]').count() or self._replied(replies):
                return on_table
            choosing = page.locator(".board.choosing").count()
            pieces = self.find(".target" if choosing else ".can")
            buttons = page.locator(".actions .ready button")
            count = pieces.count()
            total = count + buttons.count()
            if not total:  # Either the move is made, or another seat's is being drawn.
                if self._replied(replies) or not self.asked():
                    return on_table
                continue
            index = self.whims.randrange(total)
            self.press(pieces.nth(index) if index < count else buttons.nth(index - count))
            on_table += index < count
        raise AssertionError("twenty tries found no way to make a move")

    def _replied(self, before):
        return len(self.replies) > before

    @property
    def replies(self):
        return [each["reply"] for each in self.frames if each["type"] == "reply"]

    def until_replied(self, count):
        """Playwright hands frames over only during a call to it."""
        until(lambda: self.page.title() and len(self.replies) >= count)

    def play(self, moves):
        """Make up to this many moves. Returns how many clicks were on the table itself."""
        clicks = 0
        for _ in range(moves):
            if not self.asked():
                break
            clicks += self.move()
        assert self.refusals() == []
        return clicks

    def refusals(self):
        return [reply["error"] for reply in self.replies if not reply["ok"]]

    def unreachable(self, game):
        """Legal commands that have paths, none of which starts at something on the table."""
        return self.page.evaluate(
            """async ([game, { legal, view }]) => {
                const { paths } = await import(`/tables/${game}/table.js`);
                const picks = [...document.querySelectorAll("[data-pick]")];
                const shown = picks.map((each) => each.dataset.pick);
                const lost = (ways) => ways.length && !ways.some(([key]) => shown.includes(key));
                return legal.filter((command) => lost(paths(command, view)));
            }""",
            [game, self.state],
        )

    def fits(self):
        """Whether the page needs no sideways scrolling."""
        return self.page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    def fits_a_laptop(self):
        """Whether the whole table is in sight once the window has a laptop's size."""
        self.page.set_viewport_size(LAPTOP)
        box = self.page.locator(".board").bounding_box()
        return box["y"] + box["height"] + self.page.evaluate("scrollY") <= LAPTOP["height"]
