"""The table of shields: in a live match, and at set positions for the rarer questions."""

import pytest

from tests.support.browser import PHONE, plain
from tests.support.shields import shipped_scenario
from turnlog.fronts.shields.words import at
from turnlog.testing import LocalMatch
from turnlog_domain.games.shields.commands import COMMANDS, LayTerrain, MoveShield
from turnlog_domain.games.shields.events import ShieldMoved

pytestmark = pytest.mark.full


# What each legal command's own clicks give. A choice of routes ends with a button.
CLICK_EVERY_PATH = """() => stage.options.map(({ place, paths }) => {
    sent.length = 0;
    stage.choose([]);
    if (paths.some((path) => path.length < 2)) return "one stray click gives it";
    for (const key of paths[0] ?? []) {
        if (sent.length) return `given before ${key}`;
        const piece = stage.board.querySelector(`[data-pick="${CSS.escape(key)}"]`);
        if (!piece) return `no ${key}`;
        piece.click();
    }
    const buttons = [...stage.actions.querySelectorAll(".ready button")];
    const label = stage.choices.labels[place];
    if (!sent.length) buttons.find((each) => each.textContent === label)?.click();
    return sent[0];
})"""

DRAWN = """() => {
    const all = (selector, root = document) => [...root.querySelectorAll(selector)];
    const cards = (selector, root) =>
        all(selector, root).flatMap(({ dataset }) =>
            Array(Number(dataset.copies ?? 1)).fill(dataset.card)).sort();
    const stack = (each) => ({
        seat: Number(each.dataset.seat),
        shield: all(".shield", each).length > 0,
        turned: each.matches(".turned"),
        creatures: cards(".pip", each),
        hidden: all(".back", each).length,
    });
    const space = (each) => ({
        owner: Number(each.matches(".seat-1")),
        ground: each.querySelector(".caption span").textContent.replace(/.[●▲]$/, ""),
        stacks: all(".stack", each).map(stack),
    });
    const player = (each) => ({
        guardian: each.querySelector(".guardian span").textContent,
        stones: Number(each.querySelector(".stones b").textContent),
        trophies: all(".trophy", each).length,
    });
    return {
        board: Object.fromEntries(all(".space").map((each) => [each.dataset.space, space(each)])),
        players: [0, 1].map((seat) => player(document.querySelector(`.player.seat-${seat}`))),
        hand: cards(".held .card"),
        lines: [0, 1].map((seat) => cards(`.line .card.seat-${seat}`)),
    };
}"""


def expected(view):
    """What DRAWN should find."""

    def stack(each):
        return {
            "seat": each["seat"],
            "shield": each["shield"] is not None,
            "turned": each["turned"],
            "creatures": sorted(each["creatures"] or []),
            "hidden": each["count"] if each["creatures"] is None else 0,
        }

    def space(place):
        ground = {"land": "Bare land", "stronghold": "Stronghold"}[place["kind"]]
        if terrain := place["terrain"]:
            ground = "Face-down card" if terrain["face_down"] else terrain["card"]
        stacks = [stack(each) for each in place["stacks"]]
        return {"owner": place["owner"], "ground": ground, "stacks": stacks}

    def player(each):
        name, trophies = each["guardian"]["name"], len(each["trophies"])
        return {"guardian": name, "stones": each["stones"], "trophies": trophies}

    lines = [side["line"] for side in view["battle"]["sides"]] if view["battle"] else [[], []]
    return {
        "board": {at(place["space"]): space(place) for place in view["board"]},
        "players": [player(each) for each in view["players"]],
        "hand": sorted(view["hand"]),
        "lines": [sorted(fighter["card"] for fighter in line) for line in lines],
    }


def stack(seat, space, *creatures, shield="Oak Shield"):
    return {"seat": seat, "space": space, "shield": shield, "creatures": creatures}


def position(*stacks, hand=(), **more):
    described = {"stacks": stacks, "players": [{"hand": hand}, {}], **more}
    return LocalMatch("shields", position=plain(described))


def on_the_march():
    terrain = [{"seat": 0, "space": [1, 1], "card": "Moor"}]
    stacks = (
        stack(0, [0, 1], "Pikeman"),
        stack(0, [3, 1], "War Bear"),
        stack(1, [2, 1], "Echo"),
    )
    return position(*stacks, terrain=terrain)


def on_bare_land(*hand):
    return position(stack(0, [1, 0], "Pikeman", "Slinger"), hand=hand, phase="terrain")


def played_through(name, commands=None):
    """A shipped scenario's table, before each of its commands and after the last."""
    scenario = shipped_scenario(name)
    table = LocalMatch("shields", position=scenario.position)
    yield table
    for move in scenario.commands[:commands]:
        table.play(move.seat, move.command)
        yield table


def won():
    """Seat 0 has walked into the last of the six lands."""
    terrain = [{"seat": 0, "space": [2, column], "card": "Moor"} for column in (0, 2)]
    table = position(stack(0, [1, 1], "Pikeman"), hand=["Moor"], terrain=terrain)
    table.play(0, MoveShield((1, 1), ((2, 1),)))
    table.play(0, LayTerrain("Moor", (2, 1)))
    assert table.over
    return table


def every_question():
    yield position(hand=["Pikeman"], phase="redraw")
    yield position(stack(0, [0, 0], "Echo"), hand=["Pikeman", "Oak Shield"] * 4, phase="organise")
    yield position(phase="organise")
    yield on_the_march()
    yield from played_through("worked-battle")
    yield from played_through("guardian-holds")
    yield on_bare_land("Moor", "War Cry")
    yield on_bare_land("War Cry")
    yield won()


def asked_alone(visitor):
    """Waits until the bot has nothing to answer, so that the page holds still."""
    while visitor.asked():
        state = visitor.state
        version = visitor.page.locator(".page").get_attribute("data-version")
        if int(version) != state["version"]:
            continue
        if state["waiting"] == [0]:
            return True
        visitor.page.locator(f'.page:not([data-version="{version}"])').wait_for()
    return False


def make_headway(visitor):
    """Send a creature out under a shield if that can be done, so that it comes to a battle."""
    view, legal = visitor.state["view"], visitor.state["legal"]
    placings = [each for each in legal if each["type"] == "PlaceCard"]
    if placings:
        placing = max(placings, key=lambda each: view["cards"][each["card"]]["kind"] == "shield")
        row, column = placing["space"]
        visitor.click(f"hand:{placing['card']}", f"space:{'ABC'[column]}{row + 1}")
    elif {"type": "FinishOrganising"} in legal:
        visitor.press(visitor.button("Finish organising"))
    else:
        visitor.move()


def test_a_match_against_a_bot_is_played_by_clicking(visitor):
    # `greedy` would beat random clicks before they met every kind of question.
    visitor.start("shields", ({}, {"bot": "random"}), seed="3")
    wanted, met = {"redraw", "organise", "move", "battle", "terrain"}, set()
    while met < wanted and asked_alone(visitor):
        view = visitor.state["view"]
        assert visitor.page.evaluate(DRAWN) == expected(view)
        assert visitor.unreachable("shields") == []
        met.add("battle" if view["battle"] else view["phase"])
        make_headway(visitor)
    assert met == wanted
    assert visitor.refusals() == []
    visitor.page.set_viewport_size(PHONE)
    assert visitor.fits()


def test_every_command_can_be_clicked_and_every_viewer_sees_its_view(phone):
    kinds = set()
    for table in every_question():
        for seat in (0, 1, None):
            view = phone.stage(table, seat, table.events)
            legal = plain(table.legal(seat)) if seat in table.waiting else []
            assert phone.page.evaluate(DRAWN) == expected(view)
            assert phone.fits()
            assert phone.page.evaluate(CLICK_EVERY_PATH) == legal
            kinds.update(command["type"] for command in legal)
    assert kinds == {kind.__name__ for kind in COMMANDS}


def test_a_shield_lights_up_exactly_where_it_may_go(phone):
    phone.stage(on_the_march(), 0)
    assert phone.lit(".can") == {"space:B1", "space:B4"}
    phone.click("space:B1")
    reach = ("A1", "C1", "A2", "B2", "C2", "B3")
    assert phone.lit() == {"stay", *(f"space:{name}" for name in reach)}
    phone.click("space:B4")
    assert phone.lit() == {"stay", "space:A4", "space:C4", "space:B3", "guardian:1"}
    assert phone.sent == []


def test_two_routes_to_one_space_are_offered_as_buttons(phone):
    phone.stage(on_the_march(), 0)
    phone.click("space:B1", "space:A2")
    assert "Two routes" in phone.page.locator(".hints").inner_text()
    phone.page.get_by_role("button", name="Move from B1 to A2 by way of B2").click()
    assert phone.sent == [{"type": "MoveShield", "origin": [0, 1], "path": [[1, 1], [1, 0]]}]


def test_a_stone_is_spent_on_terrain_only_after_a_click_on_the_stones(phone):
    phone.stage(on_bare_land("Moor", "War Cry"), 0)
    assert phone.lit(".can") == {"hand:Moor", "stones:0"}
    phone.click("stones:0", "hand:War Cry", "space:A2")
    laid = {"type": "LayTerrain", "card": "War Cry", "space": [1, 0], "face_down": True}
    assert phone.sent == [laid]


def test_a_shield_is_moved_by_keyboard(phone):
    phone.stage(on_the_march(), 0)
    phone.page.locator('[data-pick="space:B4"]').press("Enter")
    phone.page.locator('[data-pick="guardian:1"]').press(" ")
    assert phone.sent == [{"type": "AttackGuardian"}]


@pytest.mark.parametrize(("seat", "corners"), [(0, ["A4", "C1"]), (1, ["A1", "C4"])])
def test_a_seat_has_its_own_strongholds_nearest(phone, seat, corners):
    phone.stage(on_the_march(), seat)
    spaces = phone.page.locator(".space")
    assert [each.get_attribute("data-space") for each in (spaces.first, spaces.last)] == corners


def test_the_last_move_leaves_a_trail(phone):
    table = on_the_march()
    table.play(0, MoveShield((0, 1), ((1, 1), (1, 2))))
    phone.stage(table, 1, table.events)
    left = phone.page.locator(".cell:has(.trail) .space").all()
    assert [each.get_attribute("data-space") for each in left] == ["B1", "B2"]


def test_a_whole_history_leaves_the_trails_of_only_the_last_two_moves(phone):
    history = [ShieldMoved(0, (0, column), ((1, column),)) for column in range(3)]
    phone.stage(on_the_march(), 1, history)
    assert phone.attributes(".cell:has(.trail) .space", "data-space") == ["B1", "C1"]


def test_an_attack_on_a_guardian_shows_both_totals_and_then_its_outcome(phone):
    *_, table = played_through("guardian-holds", commands=3)
    phone.stage(table, 0, table.events)
    against = table.state.guardian(1).vitality + 2
    total = table.state.content.vitality(["Hill Giant", "Wildfire"])
    assert phone.page.locator(".strength").all_inner_texts() == [str(total), str(against)]
    *_, table = played_through("guardian-holds")
    phone.stage(table, 0, table.events)
    news = phone.page.locator(".news").inner_text()
    assert news == f"The Grey Abbot holds, {against + 2} to {total}."


def test_cards_and_terrain_are_explained_and_names_stay_text(phone):
    names = ["<b>North</b>", "South"]
    cards = phone.stage(on_the_march(), names=names)["cards"]
    help_ = phone.page.locator(".help")
    phone.page.locator('.card[data-card="Pikeman"]').focus()
    assert cards["Pikeman"]["text"] in help_.inner_text()
    phone.page.locator('[data-space="B2"]').hover()
    assert cards["Moor"]["text"] in help_.inner_text()
    assert phone.page.locator(".player.seat-0 bdi").inner_text() == names[0]


def test_the_outcome_of_a_fight_outlasts_the_updates_that_follow(phone):
    *_, table = played_through("guardian-holds")
    phone.stage(table, 0, table.events)
    phone.show(table, 0, [])
    assert "The Grey Abbot holds" in phone.page.locator(".news").inner_text()


@pytest.mark.parametrize(
    ("card", "reason"),
    [("Oak Shield", "needs a creature under it"), ("War Cry", "only creatures and shields")],
)
def test_a_card_that_an_empty_stronghold_cannot_take_is_told_why(visitor, card, reason):
    visitor.stage(position(hand=["Oak Shield", *["War Cry"] * 7], phase="organise"))
    visitor.click(f"hand:{card}")
    visitor.press(visitor.find("[data-space=A1]"))
    assert reason in visitor.page.locator(".hint").inner_text()
