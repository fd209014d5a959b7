"""The rulebook, the reference and the builder."""

import re

import pytest

from tests.support.games import SHIPPED
from turnlog.catalog import games, shipped_pack

pytestmark = pytest.mark.full

CUT_SHORT = """(cards) => cards.map((card) => card.dataset.name).filter((name, index) => {
    const parts = [...cards[index].querySelectorAll(".card, .text, .name")];
    const spills = (each) =>
        each.scrollHeight > each.clientHeight + 2 || each.scrollWidth > each.clientWidth + 2;
    return !cards[index].innerText.includes(name) || parts.some(spills);
})"""


def verdict(visitor):
    return visitor.page.locator(".faults:not([aria-busy])").inner_text()


def test_the_reference_is_searched_by_any_word(phone):
    phone.go("learn/tiles")
    phone.page.get_by_label("Search").fill("face DOWN")
    assert phone.page.locator(".reference li:visible header b").all_inner_texts() == ["Spy"]
    assert phone.page.locator(".book h1").inner_text() == "Tiles"


@pytest.mark.parametrize("game", ["shields", "duel", "hexwar"])
def test_a_ready_list_is_changed_saved_and_played(phone, game):
    page = phone.page
    phone.go(f"build/{game}")
    page.get_by_label("Start from").select_option(index=1)
    assert "is legal" in verdict(phone)
    text, total = page.locator("textarea").input_value(), page.locator(".total").inner_text()
    size = sum(int(line.partition("x")[0]) for line in text.splitlines())
    assert total.startswith(f"{size} in the")

    add = page.locator(".reference li:has(.some)").first.get_by_role("button", name="Add")
    add.click(click_count=12)
    assert "is legal" not in verdict(phone)
    assert page.locator(".total").inner_text().startswith(f"{size + 12} in the")

    page.locator("textarea").fill(text)
    page.get_by_label("Name", exact=True).fill("__proto__")
    phone.press(phone.button("Save"))
    page.reload()
    page.get_by_label("Start from").select_option("Mine: __proto__")
    assert "is legal" in verdict(phone)
    assert page.locator(".total").inner_text() == total
    with page.expect_request("**/api/matches") as creating:
        phone.press(phone.button("Play a bot"))
    assert text in creating.value.post_data_json["seats"][0].values()
    assert phone.asked()


@pytest.mark.parametrize("game", ["shields", "duel", "hexwar"])
def test_the_table_draws_each_card_whole_and_the_list_can_be_seen_alone(phone, game):
    page = phone.page
    phone.go(f"build/{game}")
    page.get_by_label("Start from").select_option(index=1)
    assert "is legal" in verdict(phone)
    cards = page.locator(".reference > li")
    assert cards.locator(f".board > .{game} > .card").count() == cards.count() > 20
    assert cards.evaluate_all(CUT_SHORT) == []
    page.get_by_label("In my").check()
    listed = {
        line.partition("x ")[2] for line in page.locator("textarea").input_value().split("\n")
    }
    shown = "(all) => all.filter((each) => !each.hidden).map((each) => each.dataset.name)"
    assert set(cards.evaluate_all(shown)) == listed
    phone.assert_sound()


def test_a_guest_pastes_a_deck_mends_it_and_plays_it(visit):
    host, guest = visit(), visit()
    host.go()
    host.page.locator("[data-game=duel]").get_by_text("Set up").click()
    host.page.get_by_label("Player 2").select_option("A friend, by link")
    host.page.get_by_label("Private").check()
    host.button("Start").click()
    guest.page.goto(host.page.locator(".invitation input").input_value())
    guest.press(guest.button("Build or paste"))
    names = guest.page.locator(".reference .card", has_text=re.compile(r"[a-z] monster\d"))
    names = names.locator("header .name")
    names.first.wait_for()
    deck = names.all_inner_texts()[:10]
    guest.page.locator("textarea").fill(f"4 {deck[0]}")
    assert "has 4 cards" in verdict(guest)
    guest.press(guest.button("Take the seat"))
    guest.page.locator(".notice", has_text="The deck has 4 cards").wait_for()
    guest.page.locator("textarea").fill("\n".join(f"{name} x4" for name in deck))
    guest.press(guest.button("Take the seat"))
    guest.find(".duel .side.near").wait_for()
    assert set(guest.state["view"]["sides"][1]["hand"]) <= set(deck)


def test_the_builder_loses_nothing(visitor):
    page, text = visitor.page, visitor.page.locator("textarea")
    visitor.go("build/shields")
    page.get_by_label("Start from").select_option("Tempest")
    guardian = shipped_pack(games()["shields"]).decks["Tempest"].guardian
    assert page.get_by_label("Guardian").input_value() == guardian
    page.get_by_text(f"{guardian}: Vitality").wait_for()
    visitor.press(visitor.button("Save"))
    visitor.button("Saved").wait_for()

    first, *rest = text.input_value().splitlines()
    copies, _, card = first.partition("x ")
    others = ["# for Friday", *rest, "2x Nonsense", "Sideboard", f"1x {card}"]
    text.fill("\n".join([first, *others]))
    visitor.press(page.get_by_label(f"Add {card}", exact=True))
    assert "The deck, line" in verdict(visitor)
    draft = "\n".join([f"{int(copies) + 1}x {card}", *others])
    assert text.input_value() == draft
    page.reload()
    assert (text.input_value(), page.get_by_label("Guardian").input_value()) == (draft, guardian)

    saved = page.evaluate("localStorage['turnlog:lists:shields']")
    for step in (
        lambda: visitor.press(visitor.button("Save")),
        lambda: visitor.press(visitor.button("Delete")),
        lambda: page.get_by_label("Start from").select_option("Outlands"),
    ):
        step()
        visitor.press(visitor.button("Go back"))
    assert page.evaluate("localStorage['turnlog:lists:shields']") == saved
    assert text.input_value() == draft

    page.get_by_label("Start from").select_option("Mine: Tempest")
    visitor.press(visitor.button("Replace it"))
    page.get_by_text("is legal").wait_for()
    legal = text.input_value()
    page.route("**/check", lambda route: route.abort(), times=1)
    visitor.press(page.get_by_label(f"Remove {card}", exact=True))
    assert "could not be checked" in verdict(visitor)
    assert text.input_value() == legal
    page.get_by_label("Rounds").fill("0")
    visitor.press(visitor.button("Check again"))
    assert verdict(visitor) == "The rounds must be at least 1"
    assert page.locator(".reference .some").count() == len(rest) + 1

    page.get_by_label("Group").select_option("Creature")
    page.get_by_label("Vitality").select_option("6")
    assert set(page.locator(".reference .head b:visible").all_text_contents()) == {"6"}
    visitor.assert_sound()


def test_a_pasted_deck_shows_its_guardian_and_each_tab_keeps_its_own_draft(visitor):
    page, text = visitor.page, visitor.page.locator("textarea")
    visitor.go("build/shields")
    other = visitor.context.new_page()
    other.goto(page.url)
    other.get_by_label("Start from").select_option("Tempest")
    tempest = other.locator("textarea").input_value()
    text.fill(tempest)
    guardian = shipped_pack(games()["shields"]).decks["Tempest"].guardian
    page.get_by_text(f"{guardian}: Vitality").wait_for()
    assert page.get_by_label("Guardian").input_value() == guardian
    other.locator("textarea").fill("1x Pikeman")
    page.reload()
    assert text.input_value() == tempest


def test_an_army_has_a_budget_and_the_set_up_form_keeps_its_fields_in_step(visitor):
    page = visitor.page
    visitor.go("build/hexwar")
    page.get_by_label("Points", exact=True).first.select_option("2500")
    page.get_by_label("Map").select_option(index=2)
    chosen = page.get_by_label("Map").input_value()
    page.get_by_text("0 of 2500 points, 2500 left").wait_for()
    page.get_by_label("Start from").select_option(index=1)
    assert "is legal" in verdict(visitor)
    visitor.press(visitor.button("Save"))
    visitor.button("Saved").wait_for()

    visitor.go()
    page.locator("[data-game=hexwar]").get_by_text("Set up").click()
    page.get_by_label("Army").first.select_option(index=1)
    assert [page.get_by_label(each).input_value() for each in ("Points", "Map")] == ["2500", chosen]

    page.locator("[data-game=tiles]").get_by_text("Set up").click()
    page.get_by_label("Mode").select_option("4x5")
    page.get_by_label("Seats", exact=True).select_option("4")
    assert page.get_by_label("Player 4").input_value() == "Bot (medium)"
    visitor.press(visitor.button("Start"))
    visitor.find(".tiles").wait_for()
    assert len(visitor.state["seats"]) == 4


def test_the_learn_page_has_contents_and_leaves_the_commands_to_developers(visitor):
    page = visitor.page
    for game in SHIPPED:
        visitor.go(f"learn/{game}")
        page.locator(".book h1", has_text=game.title()).wait_for()
        assert not re.search("Commands|pack|Scenario", page.locator(".contents").inner_text())
        assert not re.search(r"turnlog|[Ss]cenario|\[row|\w_\w", page.locator(".book").inner_text())
        assert page.locator(f".picture .{game}").count() == page.locator(".picture").count() > 1
    visitor.go("learn/shields")
    page.locator(".contents").get_by_text("A worked battle").click()
    assert page.locator("h2:focus").inner_text() == "A worked battle"
    page.get_by_role("link", name="For developers").click()
    page.get_by_role("heading", name="Commands").wait_for()
    assert page.get_by_role("heading", name="Setting up").count() == 0
    visitor.assert_sound()


def test_a_picture_is_stepped_through_on_the_games_own_table(phone):
    phone.go("learn/tiles")
    picture = phone.page.locator(".picture", has_text="ties with the other")
    picture.get_by_text("The start").wait_for()
    assert picture.locator(".felt .card.seat-0").count() == 0
    phone.press(picture.get_by_role("button", name="Next move"))
    picture.get_by_text("B1 flips to Blue.").wait_for()
    assert picture.locator(".felt .card.seat-0").count() == 2
    phone.press(picture.get_by_role("button", name="Back"))
    picture.get_by_text("The start").wait_for()
    assert picture.locator(".felt .card.seat-0").count() == 0
