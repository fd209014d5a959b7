"""The seek page: its clocks, its renewals, and what it says when pairing goes wrong."""

import pytest

from tests.support.waiting import until

pytestmark = pytest.mark.full


def seeks(back_end, player):
    return back_end.send_player(player, {"type": "Observe"}).view["seeks"]


def look(visitor, player, game):
    visitor.sign_in(player)
    visitor.go(f"seek/{game}")
    if game == "hexwar":
        visitor.press(visitor.button("Start looking"))
    visitor.page.get_by_text("Looking for an opponent").wait_for()


def test_the_usual_clock_is_sought_until_another_is_chosen(back_end, phone):
    [clocks] = (g["clocks"] for g in back_end.query("ListGames")["games"] if g["name"] == "hexwar")
    look(phone, "timely", "hexwar")
    assert [each["clock"] for each in seeks(back_end, "timely")] == clocks[:1]
    assert phone.page.locator("[aria-label=Clock] option").count() == len(clocks)
    phone.assert_sound()
    phone.page.get_by_label("Clock").select_option("1 day for each move")
    until(lambda: [each["clock"] for each in seeks(back_end, "timely")] == clocks[-1:])
    phone.press(phone.page.get_by_text("Cancel"))
    until(lambda: phone.page.title() and not seeks(back_end, "timely"))


def test_a_renewal_that_crosses_its_pairing_opens_no_second_seek(back_end, visitor):
    visitor.page.clock.install()
    look(visitor, "crossing", "clans")
    held = []
    visitor.page.route("**/api/me/commands", lambda route: held.append(route), times=1)
    visitor.page.clock.fast_forward("00:26")
    until(lambda: visitor.page.title() and held)
    back_end.send_player("crossed", {"type": "Seek", "game": "clans"}).unwrap()
    until(lambda: not seeks(back_end, "crossing"))
    with visitor.page.expect_response("**/api/me/commands") as renewal:
        held[0].continue_()
    assert renewal.value.json()["error"]["code"] == "stale"
    visitor.page.get_by_text("Found one").wait_for()
    assert seeks(back_end, "crossing") == []


def test_a_seek_that_was_closed_elsewhere_is_opened_again_only_on_request(back_end, visitor):
    look(visitor, "busy", "hexwar")
    back_end.send_player("busy", {"type": "CancelSeek", "game": "hexwar"}).unwrap()
    visitor.page.get_by_text("The search has stopped").wait_for()
    assert seeks(back_end, "busy") == []
    visitor.press(visitor.button("Look again"))
    visitor.page.get_by_text("Looking for an opponent").wait_for()
    back_end.send_player("busy", {"type": "CancelSeek", "game": "hexwar"}).unwrap()


def test_a_player_who_is_banned_while_seeking_is_told_so(back_end, visitor):
    look(visitor, "unruly", "clans")
    back_end.ban("unruly", "rude")
    visitor.page.locator(".notice", has_text="banned").wait_for()


def test_a_pool_that_is_not_the_players_says_so(visitor):
    visitor.go("seek/tiles/masters")
    visitor.page.get_by_text("only for players who have signed in").wait_for()
    visitor.sign_in("outsider", pools=["novices"])
    visitor.go("seek/tiles/masters")
    visitor.page.get_by_text("This pool is not open to you").wait_for()


def test_an_unplayed_match_is_explained_and_leads_back_to_the_seek_page(back_end, visitor):
    visitor.sign_in("punctual")
    seats = [{"player": "punctual"}, {"player": "absent"}]
    back_end.create("unplayed", "duel", seats, clock={"move_seconds": 1}, abort_unplayed=True)
    visitor.go("match/unplayed")
    visitor.page.locator(".banner", has_text="a player never made a first move").wait_for()
    until(lambda: back_end.query("ListMatches", player="punctual", status="aborted")["matches"])
    visitor.press(visitor.button("Find another opponent"))
    visitor.press(visitor.button("Start looking"))
    visitor.page.get_by_text("Your last match had no result").wait_for()
    visitor.page.get_by_text("Looking for an opponent").wait_for()
    back_end.send_player("punctual", {"type": "CancelSeek", "game": "duel"}).unwrap()


def test_a_no_show_is_told_to_wait(back_end, visitor):
    def view():
        return back_end.send_player("no-show", {"type": "Observe"}).view

    visitor.sign_in("no-show")
    for player in ("no-show", "another"):
        back_end.send_player(player, {"type": "Seek", "game": "hexwar"}).unwrap()
    [match] = until(lambda: view()["matches"])
    back_end.send(match, {"type": "CancelMatch"}).unwrap()
    until(lambda: "wait_until" in view())
    visitor.go("seek/hexwar")
    visitor.press(visitor.button("Start looking"))
    visitor.page.get_by_text("You did not turn up").wait_for()
    back_end.send_player("no-show", {"type": "CancelSeek", "game": "hexwar"}).unwrap()


def test_a_deck_is_chosen_first_and_the_seek_outlasts_a_failure_and_a_reload(back_end, phone):
    page = phone.page
    phone.sign_in("choosy")
    short = {"entries": [["Short", {"brings": {"deck": "# nothing yet"}, "options": {}}]]}
    page.evaluate("(lists) => localStorage['turnlog:lists:duel'] = JSON.stringify(lists)", short)
    phone.go("seek/duel")
    page.get_by_label("Deck").select_option("Mine: Short")
    phone.press(phone.button("Start looking"))
    page.get_by_text("The deck has 0 cards").wait_for()
    assert seeks(back_end, "choosy") == []
    page.get_by_label("Deck").select_option(index=3)
    deck = page.get_by_label("Deck").input_value()
    page.route("**/api/me/commands", lambda route: route.abort(), times=1)
    phone.press(phone.button("Start looking"))
    page.get_by_text("Trying again").wait_for()
    page.get_by_text("Looking for an opponent").wait_for()
    page.reload()
    page.get_by_text(f"Your deck: {deck}").wait_for()
    with page.expect_request("**/join") as joining:
        back_end.send_player("easy-going", {"type": "Seek", "game": "duel"}).unwrap()
    assert joining.value.post_data_json["brings"] == {"deck": deck}
