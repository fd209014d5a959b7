"""A player can always tell what happened, whose turn it is, and how much time is left."""

import pytest

from tests.browser.test_tables import choice_in
from tests.support import hexwar, tiles
from turnlog.client import BlockingClient

pytestmark = pytest.mark.full

STANDSTILL = 10_000
"""A pace at which a move stays on the table for longer than any test runs."""


def version(visitor):
    return int(visitor.page.locator(".page").get_attribute("data-version"))


def test_moves_wait_to_be_read_can_be_skipped_and_can_be_opened_again(site, visit):
    player = visit(pace=STANDSTILL)
    player.start("duel", seats=({}, {}), taking=[0])
    with BlockingClient(site["redis"]) as client:
        client.send(player.match, {"type": "JoinMatch"}, seat=1)
        player.page.locator('.page[data-status="playing"]').wait_for()
        if client.observe(player.match).waiting == [0]:
            player.press(player.button("End your turn"))
            player.until_replied(1)
        legal = client.observe(player.match, 1).legal
        placing = next(each for each in legal if each["type"] == "PlaceEnergy")
        placed = client.send(player.match, placing, seat=1).unwrap()
        client.send(player.match, {"type": "TapAllEnergy"}, seat=1)
        client.send(player.match, {"type": "EndTurn"}, seat=1)
    player.page.wait_for_function("document.title.includes('Your move')")
    assert version(player) <= placed.version
    assert player.page.locator(".actions button, [data-pick]").count() == 0
    player.press(player.button("Skip"))
    assert player.asked()
    now = version(player)

    player.press(player.page.locator(".story button", has_text=f"{placing['card']} as energy"))
    assert version(player) == placed.version
    assert player.lit("[data-pick]") == set()
    player.press(player.button("Later"))
    assert version(player) > placed.version
    player.press(player.button("Back to the match"))
    assert player.asked()
    assert version(player) == now


def test_a_question_with_one_answer_is_answered_for_a_player_who_wants_that(visitor):
    visitor.start("shields", seed="3")
    while visitor.asked() and not (visitor.state.get("forced") and visitor.state["waiting"] == [0]):
        visitor.move()
    assert visitor.asked()
    replies = len(visitor.replies)
    visitor.page.get_by_text("Settings").click()
    visitor.page.get_by_label("only one answer").check()
    visitor.until_replied(replies + 1)
    assert visitor.refusals() == []
    usual = """async () => {
        localStorage.clear();
        return (await import("/storage.js")).preferences();
    }"""
    assert visitor.page.evaluate(usual)["answersForced"]


def test_a_click_that_does_nothing_says_why(visitor):
    visitor.stage(tiles.at(hands=[[tiles.card(id="a")]]))
    visitor.press(visitor.find(".cell").first)
    assert "first pick something that is ringed" in visitor.page.locator(".hint").inner_text()
    visitor.stage(tiles.at(tiles.on(tiles.A1, 1), hands=[[tiles.card(id="a")]]))
    visitor.click("card:a")
    visitor.press(visitor.find("[data-cell=A1]"))
    assert "needs an empty cell" in visitor.page.locator(".hint").inner_text()
    table, key = choice_in("shields")
    visitor.stage(table)
    visitor.click(key)
    visitor.press(visitor.find("[data-space=C4]"))
    assert "up to two steps" in visitor.page.locator(".hint").inner_text()
    squads = hexwar.ours("B2"), hexwar.ours("E5"), hexwar.theirs("F5")
    visitor.stage(hexwar.battle(*squads, phase="melee"))
    visitor.press(visitor.find('[data-squad="0"]'))
    assert "no enemy is in its reach" in visitor.page.locator(".hint").inner_text()


def test_banks_a_pause_and_an_adjudication_are_shown(site, phone):
    phone.start("clans", seed="table", clock={"bank_seconds": 600})
    assert phone.asked()
    with BlockingClient(site["redis"]) as client:
        client.send(phone.match, {"type": "PauseMatch"})
        left = client.send(phone.match, {"type": "AddTime", "to": 0, "seconds": 600}).banks[0]
        minutes, seconds = divmod(-(-left // 1000), 60)
        phone.page.locator(".clock", has_text=f"{minutes}:{seconds:02}").wait_for()
        assert "Paused" in phone.page.locator(".banner").inner_text()
        assert phone.lit("[data-pick]") == set()
        ruling = {"type": "AdjudicateMatch", "ranks": [1, 2], "reason": "The bot left."}
        client.send(phone.match, ruling)
    phone.page.locator(".banner", has_text="(You) wins (decided by the host)").wait_for()
    assert "The bot left." in phone.page.locator(".story").inner_text()
