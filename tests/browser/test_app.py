"""The lobby, invitations, hot seat, reconnecting and a player's own proof."""

import json

import pytest

from tests.support.browser import PHONE
from tests.support.servers import turnlog
from tests.support.waiting import until
from turnlog.client import BlockingClient

pytestmark = pytest.mark.full


def test_two_pages_finish_a_match_and_neither_is_sent_the_others_secrets(visit, tmp_path):
    host, friend, spectator = visit(), visit(PHONE), visit()
    sockets = []
    friend.page.route_web_socket(
        "**/socket", lambda ws: sockets.append((ws, ws.connect_to_server()))
    )
    host.go()
    host.page.locator("[data-game=tiles]").get_by_text("Invite a friend").click()
    link = host.page.locator(".invitation input").input_value()
    friend.page.goto(link)
    friend.page.get_by_text("Take the seat").click()
    assert host.asked()
    spectator.page.goto(link)
    spectator.page.get_by_text("no longer open").wait_for()
    spectator.page.get_by_text("Go to the match").click()

    def settled(version):
        for each in (host, friend):
            each.page.wait_for_function(
                "(least) => { const { version, status } = document.querySelector('.page').dataset;"
                " return version >= least && status !== 'resolving'; }",
                arg=version,
            )

    for number in range(200):
        if host.page.locator('.page[data-status="finished"]').count():
            break
        version = int(host.page.locator(".page").get_attribute("data-version"))
        settled(version)
        (host if host.page.locator('.page[data-asked="true"]').count() else friend).move()
        if number == 5:
            for end in sockets[-1]:
                end.close(code=4000)
        if number == 8:
            host.page.reload()
        settled(version + 1)
    assert len(sockets) == 2

    host.page.get_by_text("Replay, audit and download").click()
    host.page.get_by_text("Audit: verified").wait_for()
    assert host.page.locator(".proof li").all_inner_texts() == [
        "✓ The secret is the one promised before you joined",
        "✓ Your entropy went into the dice",
        "✓ Your receipts are in the log",
    ]
    assert host.find(".tiles").count() == 1
    host.page.get_by_label("Version").fill("1")
    assert host.find(".tiles").count() == 0, "nothing is dealt while seats are open"
    with host.page.expect_download() as saved:
        host.page.get_by_text("Download the log").click()
    saved.value.save_as(tmp_path / "log")
    receipt = host.page.locator(".proof code").text_content().split()[-1]
    assert "final receipt" in turnlog("audit", tmp_path / "log", "--head", receipt).stdout

    events = [
        e
        for line in (tmp_path / "log").read_text().splitlines()[1:]
        for e in json.loads(line)["events"]
    ]

    def cards(*kinds):
        found = (event for event in events if event["type"] in kinds)
        return [
            (e.get("seat"), card["id"]) for e in found for card in e.get("cards") or [e["card"]]
        ]

    shown = {card for _, card in cards("CardsExchanged", "SpyRevealed")}
    shown |= {e["card"]["id"] for e in events if e["type"] == "CardPlaced" and not e["hidden_for"]}
    for visitor, seat in ((host, 0), (friend, 1), (spectator, None)):
        wire = json.dumps(visitor.frames)
        own = {card for holder, card in cards("CardsDrawn") if holder == seat}
        assert {card for _, card in cards("DeckShuffled") if f'"{card}"' in wire} == own | shown
        assert all(
            url.startswith((visitor.address, "blob:")) and "eyJ" not in url.partition("#")[0]
            for url in visitor.urls
        )


def test_a_move_can_be_made_by_keyboard(visit):
    player = visit()
    player.start("tiles", seed="keys")
    player.play(1)
    player.page.locator('.can[data-pick^="card:"]').first.focus()
    before = player.page.locator(".page").get_attribute("data-version")
    for _ in range(2):
        player.page.keyboard.press("Enter")
    player.page.locator(f'.page:not([data-version="{before}"])').wait_for()
    assert player.refusals() == []


def test_names_and_labels_are_text(visit, site):
    markup = "<img src=x><b>bold</b>"
    with BlockingClient(site["redis"]) as client:
        client.create("marked-up", "tiles", [{"player": markup}, {}], labels={"title": markup})
        until(lambda: client.query("ListMatches", player=markup)["matches"])
    visitor = visit(PHONE)
    for route, where in (("", ".rows"), ("match/marked-up", ".roster")):
        visitor.go(route)
        visitor.page.locator(where).get_by_text(markup).first.wait_for()
        assert (visitor.page.locator("img, main b:text-is('bold')").count(), visitor.fits()) == (
            0,
            True,
        )


def test_a_game_with_no_table_of_its_own_gets_the_plain_one(visit):
    player = visit()
    player.page.route("**/tables/tiles/table.js", lambda route: route.fulfill(status=404))
    player.start("tiles")
    assert player.play(3) == 0
    assert player.page.locator(".generic").count() == 1
    assert player.button("Load it again").count() == 0


@pytest.mark.parametrize("file", ["table.js", "hand.js", "table.css"])
def test_a_table_that_did_not_arrive_is_loaded_again(back_end, visitor, file):
    visitor.page.route(f"**/tables/tiles/{file}", lambda route: route.abort(), times=1)
    back_end.create(match := f"without-{file}".replace(".", "-"), "tiles")
    visitor.go(f"match/{match}")
    visitor.press(visitor.button("Load it again"))
    visitor.find(".tiles").wait_for()


def test_a_match_that_cannot_be_opened_says_only_why(visitor):
    visitor.go("match/unknown")
    visitor.page.locator(".notice:not(:empty)").wait_for()
    assert "Opening" not in visitor.page.inner_text(".page")
