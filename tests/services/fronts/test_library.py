"""The routes that explain a game and check a list."""

import pytest

from tests.domain.games.books import BOOKS
from tests.support.games import SHIPPED
from turnlog import catalog
from turnlog.gateway.routes import library

BUILT = {"shields": "deck", "duel": "deck", "hexwar": "army"}


def check(http, game, **body):
    return http.post(f"/api/games/{game}/check", json=body).raise_for_status().json()


def test_each_game_has_a_reference_and_a_rendered_rulebook(gateway):
    http = gateway()
    for game in SHIPPED:
        details = http.get(f"/api/games/{game}").json()
        assert details["rules_html"].startswith(f"<h1>{game.title()}</h1>")
        assert details["field"] == BUILT.get(game)
        assert bool(details["cards"]) == (game in BUILT)
        assert any(each["text"] for each in details["cards"] or details["glossary"])


def test_each_scenario_that_a_rulebook_links_to_is_a_picture_as_one_seat_sees_it(gateway):
    http = gateway()
    pictures = {game: http.get(f"/api/games/{game}/pictures").json() for game in SHIPPED}
    for game, book in BOOKS.items():
        assert len(pictures[game]) == book.count("](scenarios/") > 1
    march = pictures["shields"]["scenarios/first-march.json"]
    assert (march["seat"], march["names"]) == (0, ["Blue", "Orange"])
    assert "Blue moves from B1 to B2." in march["moments"][1]["told"]
    assert ("Pikeman" in str(march), "Slinger" in str(march)) == (True, False)
    *_, before, refused = pictures["duel"]["scenarios/shared-energy.json"]["moments"]
    assert refused["view"] == before["view"]
    assert "has 0 left" in refused["told"][-1]


def test_markup_in_a_rulebook_stays_text(gateway, monkeypatch):
    monkeypatch.setattr(catalog, "rulebook", lambda game: "<img src=x> [go](javascript:go())")
    monkeypatch.setattr(library, "_details", library._details.__wrapped__)
    book = gateway().get("/api/games/tiles").json()["rules_html"]
    assert book == "<p>&lt;img src=x&gt; [go](javascript:go())</p>\n"


@pytest.mark.parametrize(("game", "field"), BUILT.items())
def test_a_ready_list_is_legal_and_holds_only_listed_cards(gateway, game, field):
    http = gateway()
    listed = {card["name"] for card in http.get(f"/api/games/{game}").json()["cards"]}
    ready = check(http, game, brings={})["ready"]
    assert ready
    for cards in ready.values():
        checked = check(http, game, brings={field: "\n".join(cards)})
        assert (checked["faults"], checked["cards"]) == ([], cards)
        assert set(cards) <= listed


def test_an_army_is_judged_by_the_options(gateway):
    http, large = gateway(), {"points": 3500}
    army = next(iter(check(http, "hexwar", options=large)["ready"].values()))
    assert check(http, "hexwar", brings={"army": army}, options=large)["faults"] == []
    assert "1250" in " ".join(check(http, "hexwar", brings={"army": army})["faults"])


@pytest.mark.parametrize(
    ("body", "fault"),
    [
        ({"brings": {"deck": "2x Nonsense"}}, "deck.line 1: "),
        ({"brings": {"deck": 7}}, "deck: Expected"),
        ({"brings": {"dek": ""}}, "unknown field 'dek'; did you mean 'deck'?"),
        ({"options": {"rounds": 0}}, "options.rounds: "),
    ],
)
def test_a_fault_names_its_place(gateway, body, fault):
    assert check(gateway(), "shields", **body)["faults"][0].startswith(fault)


@pytest.mark.parametrize(
    ("before", "by", "after"),
    [
        ("", 1, "1x {a}"),
        ("{a} x2 # 3 is too many", 1, "{a} x3 # 3 is too many"),
        ("# {a}\n1 {a} // keep\n2 Nonsense", -1, "# {a}\n// keep\n2 Nonsense"),
        ("{a}\n{b}", 1, "{a}\n{a}\n{b}"),
        ("2x {b}\n\nSideboard\n1x {a}", 1, "2x {b}\n1x {a}\n\nSideboard\n1x {a}"),
        ("Name,Count\n{a},2\n{b},1", -1, "Name,Count\n{a},1\n{b},1"),
        ("2x {b}\nSideboard\n1x {a}", -1, None),
    ],
)
def test_a_change_touches_only_its_own_line(gateway, before, by, after):
    a, b, *_ = catalog.shipped_pack(catalog.games()["shields"]).cards
    brings, change = {"deck": before.format(a=a, b=b)}, {"name": a, "by": by}
    changed = check(gateway(), "shields", brings=brings, change=change)["text"]
    assert changed == (after and after.format(a=a, b=b))


def test_a_ready_list_that_is_named_is_written_out_to_be_changed(gateway):
    http = gateway()
    named = check(http, "shields", brings={"deck": "Tempest"})
    change = {"name": named["cards"][0], "by": -1}
    changed = check(http, "shields", brings={"deck": "Tempest"}, change=change)
    assert sorted(changed["cards"]) == sorted(named["cards"][1:])
    assert changed["named"] == "Tempest"
