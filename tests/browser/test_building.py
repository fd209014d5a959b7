"""The rulebook, the reference and the builder."""

import pytest

pytestmark = pytest.mark.full


def verdict(visitor):
    return visitor.page.locator(".faults:not([aria-busy])").inner_text()


def test_the_reference_is_searched_by_any_word(phone):
    phone.go("learn/tiles")
    phone.page.get_by_label("Search").fill("face DOWN")
    assert phone.page.locator(".reference li:visible b").all_inner_texts() == ["Spy"]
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
    assert page.locator(".total").inner_text().startswith(f"{size + 12} in the")
    assert "is legal" not in verdict(phone)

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


def test_a_guest_pastes_a_deck_mends_it_and_plays_it(visit):
    host, guest = visit(), visit()
    host.go()
    host.page.locator("[data-game=duel]").get_by_text("Set up").click()
    host.page.get_by_label("Seat 1").select_option("A friend, by link")
    host.page.get_by_label("Private").check()
    host.button("Start").click()
    guest.page.goto(host.page.locator(".invitation input").input_value())
    guest.press(guest.button("Build or paste"))
    names = guest.page.locator(".reference li", has_text="monster ·").locator("div > b:first-child")
    names.first.wait_for()
    deck = names.all_inner_texts()[:10]
    guest.page.locator("textarea").fill(f"4 {deck[0]}")
    assert "has 4 cards" in verdict(guest)
    guest.press(guest.button("Take the seat"))
    guest.page.locator(".notice", has_text="has 4 cards").wait_for()
    guest.page.locator("textarea").fill("\n".join(f"{name} x4" for name in deck))
    guest.press(guest.button("Take the seat"))
    guest.find(".duel").wait_for()
    assert set(guest.state["view"]["sides"][1]["hand"]) <= set(deck)
