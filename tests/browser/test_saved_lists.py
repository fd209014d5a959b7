"""A player's lists follow them from one browser to another."""

import pytest

pytestmark = pytest.mark.full


def save(person, name, text, answer="Saved"):
    page = person.page
    page.get_by_label("Name", exact=True).fill(name)
    page.locator("textarea").fill(text)
    person.press(person.button("Save"))
    page.locator(".notice, button", has_text=answer).wait_for()


def offered(person):
    person.go("me")
    person.page.locator(".account, form").first.wait_for()
    person.go("build/duel")
    choice = person.page.get_by_label("Start from")
    choice.wait_for()
    return sorted(each for each in choice.locator("option").all_inner_texts() if "Mine" in each)


def kept(back_end):
    view = back_end.send_player("traveller", {"type": "Observe"}).view
    return {each["name"]: each["brings"]["deck"] for each in view.get("lists", ())}


def test_lists_follow_a_player_and_no_device_overwrites_anothers(back_end, visitor, phone):
    phone.go("build/duel")
    save(phone, "Burn", "# the phone's")
    visitor.sign_in("traveller")
    visitor.go("build/duel")
    save(visitor, "Burn", "# the laptop's")
    phone.sign_in("traveller")
    assert offered(phone) == ["Mine: Burn", "Mine: Burn (2)"]
    assert kept(back_end) == {"Burn": "# the laptop's", "Burn (2)": "# the phone's"}

    save(visitor, "Burn (2)", "# unaware", "saved somewhere else")
    assert kept(back_end)["Burn (2)"] == "# the phone's"
    visitor.press(visitor.button("Delete"))
    visitor.press(visitor.button("Delete it"))
    visitor.button("Deleted").wait_for()
    phone.page.reload()
    assert offered(phone) == ["Mine: Burn"]

    phone.sign_out()
    assert offered(phone) == ["Mine: Burn"]
    stored = phone.page.evaluate("JSON.stringify(localStorage)")
    assert ("the phone's" in stored, "the laptop's" in stored) == (True, False)
