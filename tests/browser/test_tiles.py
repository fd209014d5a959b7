"""The table of tiles, in a real browser."""

import pytest

from tests.support import tiles
from tests.support.browser import BOT, MARKS, PHONE
from tests.support.tiles import A1, A2, B1, B2, C1, C2, D3, card, on
from turnlog.fronts.tiles.words import cell_name

pytestmark = pytest.mark.full


READ_BOARD = """cards => Object.fromEntries(cards.map((card) => {
    const texts = (selector) => [...card.querySelectorAll(selector)].map((e) => e.textContent);
    return [card.parentElement.dataset.cell, {
        owner: texts(".owner")[0],
        values: texts(".value").map(Number),
        shifts: [...card.querySelectorAll(".value")].map((value) => value.classList[1]),
        counters: texts(".counter").map(Number).sort(),
    }];
}))"""


def cell_key(cell):
    return "cell:{},{}".format(*cell)


def assert_drawn(visitor, view):
    page = visitor.page
    assert page.locator(".cell").count() == view["rows"] * view["columns"]
    assert page.locator(".cell > .card").evaluate_all(READ_BOARD) == {
        cell_name(tuple(tile["cell"])): {
            "owner": MARKS[tile["owner"]],
            "values": tile["values"] or [],
            "shifts": tile["shifts"] or [],
            "counters": sorted(tile["counters"].values()),
        }
        for tile in view["board"]
    }
    walls = [" ".join(cell_name(tuple(cell)) for cell in wall) for wall in view["walls"]]
    assert visitor.attributes(".wall", "data-between") == walls
    held = [str(side) for each in view["hand"] for side in each["sides"]]
    assert page.locator(".held .value").all_text_contents() == held
    for seat, score in enumerate(view["scores"]):
        assert float(page.locator(f".plaque.seat-{seat} .score").text_content()) == score


def start(visitor, mode="3x4", bots=1):
    visitor.start("tiles", [{}, *[BOT] * bots], options={"mode": mode}, seed="table")


def keep_hand(visitor):
    """The bots choose first, so that no update of theirs redraws the button under the click."""
    assert visitor.asked()
    visitor.page.locator(".plaque.active:not(.seat-0)").first.wait_for(state="detached")
    visitor.page.get_by_role("button", name="Keep this hand").click()


def place_a_card(visitor):
    """Check that the card lights up just its legal cells, and put it on the first."""
    placings = [each for each in visitor.state["legal"] if each["type"] == "PlaceCard"]
    chosen = placings[0]["card"]
    visitor.click(f"card:{chosen}")
    assert visitor.lit() == {cell_key(each["cell"]) for each in placings if each["card"] == chosen}
    visitor.click(cell_key(placings[0]["cell"]))


def test_a_match_is_played_to_its_end_by_clicking(visitor):
    start(visitor)
    keep_hand(visitor)
    while visitor.asked():
        assert_drawn(visitor, visitor.state["view"])
        assert visitor.unreachable("tiles") == []
        place_a_card(visitor)
    assert visitor.refusals() == []
    assert visitor.state["result"]["reason"] == "board_full"
    assert_drawn(visitor, visitor.state["view"])
    assert visitor.attributes("[data-pick]", "data-pick") == []


@pytest.mark.parametrize(("mode", "bots"), [("3x4", 1), ("4x5", 1), ("4x5-four", 3)])
def test_every_mode_is_playable_on_a_phone_and_fits_a_laptop(visit, mode, bots):
    visitor = visit(PHONE)
    start(visitor, mode, bots)
    keep_hand(visitor)
    assert visitor.asked()
    place_a_card(visitor)
    assert visitor.asked()
    assert visitor.refusals() == []
    assert_drawn(visitor, visitor.state["view"])
    assert visitor.fits()
    assert visitor.page.locator(".cell").first.bounding_box()["width"] >= 44
    assert visitor.fits_a_laptop()


def test_an_exchange_takes_three_cards_in_any_order(visitor):
    visitor.stage(tiles.at(hands=[[card(id=name) for name in "abcd"]]))
    visitor.click("exchange", "card:d", "card:a")
    assert visitor.lit() == {"card:b", "card:c"}
    assert visitor.page.locator(".exchange small").text_content() == "pick 1 more"
    assert visitor.sent == []
    visitor.click("card:c")
    assert visitor.sent == [{"type": "ExchangeCards", "cards": ["a", "c", "d"]}]


def test_a_sacrifice_is_made_by_keyboard(visitor):
    hands = [[card(7, level=4, id="giant")]]
    visitor.stage(tiles.at(on(A1, 0), on(B1, 1), on(C1, 0), hands=hands))
    visitor.page.locator(".held").press("Enter")
    assert visitor.lit() == {cell_key(A1), cell_key(C1)}
    for key in ("Tab", "Enter"):
        visitor.page.keyboard.press(key)
    assert visitor.sent == [{"type": "PlaceCard", "card": "giant", "cell": list(C1)}]


def test_a_magnet_marks_the_cells_that_it_pulls_to(visitor):
    magnet = on(B1, 1, 5, tiles.MAGNET, tiles.wall("left"))
    visitor.stage(tiles.at(magnet, magnet=B1))
    assert visitor.attributes(".pulling", "data-cell") == ["B1"]
    assert visitor.attributes(".pulled", "data-cell") == ["C1", "B2"]
    assert visitor.attributes(".card-wall", "transform") == ["rotate(270)"]


def test_changed_values_are_marked_and_explained(visitor):
    board = on(A1, 0, 5, tiles.berserker(2)), on(B2, 0, 5), on(C2, 1, 5, tiles.VAMPIRE)
    assert_drawn(visitor, visitor.stage(tiles.at(*board)))
    assert visitor.page.locator('[data-cell="A1"] .above').count() == 4
    assert visitor.page.locator('[data-cell="B2"] .below').count() == 4
    visitor.page.locator('[data-cell="B2"]').hover()
    assert "top 4 (printed 5)" in visitor.page.locator(".help").text_content()


@pytest.mark.parametrize(("seat", "values"), [(0, []), (1, ["9"] * 4), (None, [])])
def test_a_face_down_spy_shows_its_sides_only_to_its_player(visitor, seat, values):
    assert_drawn(visitor, visitor.stage(tiles.at(on(D3, 1, 9, tiles.spy(2))), seat))
    assert visitor.page.locator(".face-down .value").all_text_contents() == values
    assert visitor.page.locator(".face-down .counter").text_content() == "2"


def test_only_the_latest_move_is_captioned(visitor):
    table = tiles.at()
    events = tiles.place(table, D3) + tiles.place(table, A1, 2) + tiles.place(table, A2, 8)
    visitor.stage(table, events=events)
    assert visitor.attributes("[data-news]", "data-cell") == ["A1", "A2"]
    assert visitor.page.locator(".caption").all_text_contents() == ["flipped", "placed"]


def test_without_events_the_newest_card_is_pointed_out(visitor):
    visitor.stage(tiles.at(on(D3, 0), on(B1, 1)), seat=None)
    assert visitor.attributes('[data-news="newest"]', "data-cell") == ["B1"]


def test_an_empty_hand_says_so_in_one_line(phone):
    phone.stage(tiles.at(hands=[[card()], []]), seat=1)
    assert phone.find(".hand > p").bounding_box()["height"] < 30
