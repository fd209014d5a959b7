"""The maps zoom, pan and follow the action, and none of that is ever a move."""

import pytest

from tests.browser.test_clans import IN_SIGHT
from tests.browser.test_input import centre
from tests.support import clans, hexwar
from tests.support.waiting import until
from turnlog_domain.games.clans.commands import MoveGroup
from turnlog_domain.games.hexwar.commands import SelectSquad

pytestmark = pytest.mark.full

MAP = '[data-scroll="map"]'


@pytest.fixture(params=["hexwar", "clans"])
def ready(request):
    """Shows a map on which one more click would be a move, and returns the piece to click."""

    def stage(visitor):
        if request.param == "hexwar":
            visitor.stage(hexwar.moving(hexwar.ours("H7"), hexwar.theirs("P13")))
            return visitor.find('[data-pick="hex:H8"]')
        visitor.stage(clans.at("#0" + " ." * 6 + "\n. . . . . . ." * 6, clans.team(0, (6, 6))))
        visitor.click("group:1")
        return visitor.find('[data-pick="cell:6,7"]')

    return stage


def width(element):
    return element.bounding_box()["width"]


def scrolled(visitor):
    return visitor.find(MAP).evaluate("(map) => map.scrollLeft")


def test_buttons_keys_and_the_wheel_zoom_within_a_box_that_keeps_its_size(visitor, ready):
    piece, page = ready(visitor), visitor.page
    box, whole = visitor.find(MAP).bounding_box(), width(piece)
    visitor.press(visitor.button("Zoom in"))
    assert width(piece) == pytest.approx(1.4 * whole, rel=0.05)
    page.evaluate("stage.draw()")
    assert width(piece) == pytest.approx(1.4 * whole, rel=0.05)
    for _ in range(2):
        page.keyboard.press("-")
    assert width(piece) == pytest.approx(whole, rel=0.02)
    pointed = centre(piece)
    page.mouse.move(*pointed)
    page.keyboard.down("Control")
    page.mouse.wheel(0, -100)
    until(lambda: width(piece) > 1.3 * whole)
    assert centre(piece) == pytest.approx(pointed, abs=6)
    assert visitor.find(MAP).bounding_box()["height"] == box["height"]
    assert visitor.sent == []


def test_a_drag_pans_and_a_click_moves(visitor, ready):
    piece, mouse = ready(visitor), visitor.page.mouse
    visitor.press(visitor.button("Zoom in"))
    (x, y), before = centre(piece), scrolled(visitor)
    mouse.move(x, y)
    mouse.down()
    mouse.move(x - 60, y, steps=3)
    mouse.up()
    assert scrolled(visitor) == pytest.approx(before + 60, abs=1)
    assert visitor.sent == []
    visitor.press(piece)
    assert len(visitor.sent) == 1


def test_fingers_pinch_and_pan_and_pick_nothing(phone, ready):
    piece, devtools = ready(phone), phone.context.new_cdp_session(phone.page)

    def touch(*steps):
        """Each step says how far to the right of the piece each finger is."""
        x, y = centre(piece)
        for number, step in enumerate([*steps, ()]):
            kind = "touchEnd" if not step else "touchMove" if number else "touchStart"
            points = [{"x": x + aside, "y": y, "id": id} for id, aside in enumerate(step)]
            devtools.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    start = width(piece)
    touch((0, 60), (0, 90), (0, 120))
    until(lambda: width(piece) > 1.5 * start)
    before = scrolled(phone)
    touch((0,), (-40,), (-80,))
    until(lambda: scrolled(phone) > before)
    assert (phone.sent, phone.find(".proposed").count()) == ([], 0)
    assert phone.page.evaluate("visualViewport.scale") == 1


def test_a_map_goes_to_what_the_opponent_does(phone):
    in_sight = IN_SIGHT.replace('".map"', f"'{MAP}'")
    table = hexwar.battle(hexwar.ours("P2"), hexwar.theirs("A12"))
    phone.stage(table, seat=1)
    squad = phone.find('[data-squad="0"]')
    assert not squad.evaluate(in_sight)
    phone.show(table, seat=1, events=table.play(0, SelectSquad(0)))
    assert squad.evaluate(in_sight)

    table = clans.at("#0 .", clans.team(0, (0, 0)))
    phone.stage(table, seat=1)
    assert not phone.find(".stack").evaluate(in_sight)
    phone.show(table, seat=1, events=clans.act(table, MoveGroup(1, (0, 1))))
    assert phone.find(".stack").evaluate(in_sight)
