"""Draw offers, and who is connected, between two people's browsers."""

import pytest

from tests.support.browser import BOT
from turnlog_domain.kernel.match.draws import LEAST_MOVES

pytestmark = pytest.mark.full

TAKE_SEAT = """async ([match, invitation]) => (await import("/seats.js")).join(match, invitation)"""


@pytest.fixture
def match(back_end, visitor, phone):
    """The laptop has seat 0 and the phone seat 1. Only the laptop has opened the match."""
    visitor.go(), phone.go()
    wanted = {"game": "tiles", "seats": [{}, {}]}
    created = visitor.page.request.post(f"{visitor.address}/api/matches", data=wanted).json()
    for each, invitation in zip((visitor, phone), created["invitations"], strict=True):
        each.page.evaluate(TAKE_SEAT, [created["match"], invitation])
    visitor.go(f"match/{created['match']}")
    return created["match"]


def play_on(back_end, match):
    moves = [0, 0]
    while min(moves) < LEAST_MOVES:
        for seat in back_end.observe(match).waiting:
            if legal := back_end.observe(match, seat).legal:
                moves[seat] += back_end.send(match, legal[0], seat=seat).ok


def test_a_draw_is_refused_early_then_declined_and_then_agreed(back_end, visitor, phone, match):
    phone.go(f"match/{match}")
    visitor.agree("Offer a draw")
    visitor.page.locator(".notice", has_text="once every player has made").wait_for()
    play_on(back_end, match)
    visitor.agree("Offer a draw")
    visitor.button("Take back the draw").wait_for()
    phone.page.locator(".draw-offer", has_text="Player 1 offers a draw.").wait_for()
    phone.press(phone.button("Decline"))
    visitor.page.locator(".story", has_text="Player 2 wants to play on.").wait_for()
    phone.agree("Offer a draw")
    visitor.agree("Accept")
    for person in (visitor, phone):
        person.page.locator(".banner", has_text="draw (by agreement)").wait_for()
        assert person.page.locator(".draw-offer").is_hidden()


def test_a_phone_shows_a_refusal_from_far_below_and_comes_back_to_the_board(back_end, phone, match):
    def top_of(selector):
        return phone.page.locator(selector).first.bounding_box()["y"]

    phone.go(f"match/{match}")
    assert phone.asked()
    phone.agree("Offer a draw")
    phone.page.locator(".notice", has_text="once every player has made").wait_for()
    phone.button("Resign").scroll_into_view_if_needed()
    assert top_of(".board") < 0 <= top_of(".asking .notice")
    for seat in (0, 1):
        back_end.send(match, {"type": "KeepHand"}, seat=seat)
    if back_end.observe(match).waiting == [0]:
        back_end.send(match, back_end.observe(match, 0).legal[0], seat=0)
    phone.find(".can").first.wait_for()
    assert top_of(".cell") > 0
    back_end.send(match, {"type": "Resign"}, seat=0)
    phone.page.locator(".notice", has_text="once every").wait_for(state="detached")


def test_an_opponent_is_marked_as_they_come_and_go(visitor, phone, match):
    visitor.page.locator(".roster .away", has_text="not connected").wait_for()
    visitor.press(visitor.button("Keep this hand"))
    visitor.page.locator(".banner", has_text="not connected").wait_for()
    phone.go(f"match/{match}")
    visitor.page.locator(".roster .here").wait_for()
    assert "connected" not in visitor.page.inner_text(".banner")
    assert visitor.page.locator(".roster .presence").count() == 1
    phone.go()
    visitor.page.locator(".roster .away").wait_for()


def test_a_match_against_a_bot_has_no_offer(visitor):
    visitor.start("tiles", ({}, BOT))
    visitor.button("Resign").wait_for()
    assert visitor.asked()
    assert visitor.button("Offer a draw").count() == 0
