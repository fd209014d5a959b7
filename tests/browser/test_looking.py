"""Looking at a piece costs nothing, and describes that piece."""

import pytest

from tests.browser.test_tables import choice_in
from tests.support import duel, hexwar
from tests.support.browser import BOT, LAPTOP, PHONE, plain
from tests.support.waiting import until
from turnlog_domain.games.duel.commands import TapEnergy
from turnlog_domain.games.hexwar.commands import UseSkill

pytestmark = pytest.mark.full


def test_a_tap_describes_what_was_tapped_and_a_move_waits_for_a_second(phone):
    for game, words in [("tiles", "Card 1"), ("duel", "Pawn"), ("hexwar", "Unit 1")]:
        table, key = choice_in(game)
        phone.stage(table)
        phone.tap(key)
        assert phone.page.inner_text(".help").startswith(words)

    phone.stage(duel.duel(ours={"energy": ["Zap"]}))
    phone.tap("energy:Zap")
    assert (phone.sent, phone.page.inner_text(".help")[:3]) == ([], "Zap")
    phone.tap("energy:Zap")
    assert phone.sent == plain([TapEnergy("Zap")])

    squads = hexwar.ours("E5"), hexwar.theirs("E9"), hexwar.theirs("G9")
    phone.stage(hexwar.battle(*squads, phase="activation", command_points=[2, 2]))
    phone.tap("skill:Barrage")
    assert phone.page.inner_text(".help").startswith("Barrage")
    phone.tap("squad:1", "squad:2")
    assert phone.sent == []
    assert "Use Barrage on Unit 2" in phone.page.inner_text(".hint")
    phone.button("Confirm").tap()
    assert phone.sent == plain([UseSkill("Barrage", 2)])


def test_the_text_panel_takes_its_own_taps_and_a_squads_reach_comes_from_the_gateway(phone):
    phone.start("hexwar", seed="table")
    while phone.asked() and phone.state["view"]["phase"] != "movement":
        phone.move()
    replies, dock = len(phone.replies), phone.page.locator(".dock")
    closed = dock.bounding_box()
    phone.find(".squad.can").first.tap()
    phone.find(".spot.target").first.wait_for()
    assert dock.bounding_box() == closed
    for is_open in (True, False):
        dock.tap()
        assert (dock.bounding_box()["height"] > closed["height"]) == is_open
    assert (phone.find(".proposed").count(), len(phone.replies)) == (0, replies)
    phone.page.set_viewport_size(LAPTOP)
    phone.press(phone.find('.field .spot[data-gait="Walk"]').first)
    phone.until_replied(replies + 2)
    assert phone.refusals() == []


def test_the_text_panel_keeps_its_size_and_the_keyboard_scrolls_it(phone):
    phone.start("shields", seed="table")
    assert phone.asked()
    dock = phone.page.locator(".dock")
    for size in (LAPTOP, PHONE):
        phone.page.set_viewport_size(size)
        phone.page.locator(".hint").evaluate("(hint) => hint.replaceChildren()")
        height = dock.bounding_box()["height"]
        phone.page.locator(".hint").evaluate("(hint) => hint.append('many words '.repeat(99))")
        assert dock.bounding_box()["height"] == height
        dock.press("End")
        until(lambda: dock.evaluate("(dock) => dock.scrollTop"))


def test_a_shared_device_is_not_passed_on_while_a_hand_is_up(visit):
    player = visit(pace=10_000)
    player.start("duel", seats=({}, {}))
    player.press(player.button("Show my table"))
    player.press(player.button("End your turn"))
    player.button("Hide it now").wait_for()
    assert "Keep the device" in player.page.inner_text(".banner")
    player.press(player.button("Hide it now"))
    player.button("Show my table").wait_for()
    assert player.page.locator(".board").count() == 0


@pytest.mark.parametrize(("game", "seats"), [("tiles", 4), ("shields", 2)])
def test_the_hand_that_a_phone_is_asked_to_keep_is_in_sight(phone, game, seats):
    options = {"mode": "4x5-four"} if game == "tiles" else {}
    phone.start(game, seats=({}, *[BOT] * (seats - 1)), options=options, seed="table")
    assert phone.asked()
    card, dock = phone.find(".asked .card").first, phone.page.locator(".dock")
    top = card.bounding_box()
    assert top["y"] + top["height"] <= dock.bounding_box()["y"]
    assert phone.button("Keep this hand").bounding_box()["y"] >= 0
