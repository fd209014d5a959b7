"""The table of clans, in a real browser."""

import pytest

from tests.support import clans
from tests.support.browser import BOT, MARKS, PHONE
from tests.support.clans import hurt, squad, team
from turnlog.fronts.clans.words import spot
from turnlog_domain.games.clans import commands

pytestmark = pytest.mark.full


READ_LAND = """tiles => Object.fromEntries(tiles.map((tile) => [tile.dataset.cell, {
    kind: tile.dataset.kind,
    owner: tile.querySelector(".site .owner")?.textContent ?? null,
    upgraded: tile.querySelector(".upgraded") !== null,
}]))"""

READ_GROUPS = """stacks => stacks.flatMap((stack) => stack.dataset.groups.split(" ").map((id) => [
    Number(id), stack.parentElement.dataset.cell, stack.querySelector(".owner").textContent,
]))"""

IN_SIGHT = """(tile) => {
    const [inner, outer] = [tile, tile.closest(".map")].map((e) => e.getBoundingClientRect());
    return inner.left >= outer.left && inner.right <= outer.right
        && inner.top >= outer.top && inner.bottom <= outer.bottom;
}"""

SCROLL = "(map, to) => new Promise((done) => { map.onscroll = done; map.scrollTo(...to); })"


def tile(visitor, cell):
    return visitor.find(f'[data-cell="{spot(cell)}"]')


def cell_key(cell):
    return f"cell:{spot(cell)}"


def assert_drawn(visitor, view):
    assert visitor.find(".tile.fog").count() == view["size"] ** 2 - len(view["board"])
    assert visitor.find(".tile.land").evaluate_all(READ_LAND) == {
        spot(each["cell"]): {
            "kind": each["kind"],
            "owner": None if each["owner"] is None else MARKS[each["owner"]],
            "upgraded": each["level"] == 2,
        }
        for each in view["board"]
    }
    assert sorted(visitor.find(".stack").evaluate_all(READ_GROUPS)) == sorted(
        [group["id"], spot(group["cell"]), MARKS[group["seat"]]] for group in view["groups"]
    )
    for seat, clan in enumerate(view["clans"]):
        assert visitor.texts(f".plaque.seat-{seat} .score b") == [str(view["scores"][seat])]
        purse = visitor.texts(f'.plaque.seat-{seat} [data-figure="gold"]')
        gold = [] if seat in view["out"] else [clan["gold"]]
        assert [int(text.split()[0]) for text in purse] == gold


def move(visitor, command):
    """Check that the group lights up just its legal tiles, and move it."""
    moves = [each for each in visitor.state["legal"] if each["type"] == "MoveGroup"]
    visitor.click(f"group:{command['group']}")
    reach = {cell_key(each["to"]) for each in moves if each["group"] == command["group"]}
    assert visitor.lit(".target") == reach
    visitor.click(cell_key(command["to"]))


def advance(visitor):
    """Make one move towards a marching squad: explore, build, recruit. Returns its type."""
    view, legal = visitor.state["view"], visitor.state["legal"]
    revealed = [each["cell"] for each in view["board"]]
    lacking = {"barracks", "inn"} - {each["kind"] for each in view["board"] if each["owner"] == 0}
    for command in legal:
        match command:
            case {"type": "TakeGold", "group": group}:
                visitor.press(visitor.button(f"gold with team {group}"))
            case {"type": "MoveGroup", "to": to} if to not in revealed:
                move(visitor, command)
                return "Explore"
            case {"type": "MoveGroup"} if view["phase"] == "army":
                move(visitor, command)
            case {"type": "Build", "building": kind, "cell": cell} if kind in lacking:
                visitor.click(f"build:{kind}")
                visitor.click(cell_key(cell))
            case {"type": "Recruit", "soldier": kind, "barracks": cell}:
                visitor.click(f"recruit:{kind}")
                visitor.click(cell_key(cell))
            case _:
                continue
        return command["type"]
    visitor.press(visitor.page.locator(".actions .ready button").last)
    return "EndPhase"


def test_a_clan_explores_builds_recruits_and_marches_by_clicking(visitor):
    visitor.start("clans", seed="table")
    done = set()
    while not done >= {"Explore", "Build", "Recruit", "MoveGroup"}:
        assert visitor.asked()
        view = visitor.state["view"]
        assert_drawn(visitor, view)
        assert visitor.texts("[aria-current]") == [view["phase"].title()]
        assert visitor.unreachable("clans") == []
        done.add(advance(visitor))
    assert visitor.asked()
    assert visitor.refusals() == []

    visitor.resign()
    visitor.page.locator('.page[data-status="finished"]').wait_for()
    assert_drawn(visitor, visitor.state["view"])
    assert visitor.lit("[data-pick]") == set()
    assert visitor.texts("[aria-current]") == []


@pytest.mark.parametrize("bots", [1, 2, 3])
def test_every_number_of_seats_is_playable_on_a_phone_and_fits_a_laptop(visit, bots):
    visitor = visit(PHONE)
    visitor.start("clans", [{}, *[BOT] * bots], seed="table")
    assert visitor.asked()
    assert tile(visitor, (0, 0)).evaluate(IN_SIGHT)
    assert tile(visitor, (0, 0)).bounding_box()["width"] >= 40
    assert advance(visitor) == "Explore"
    assert visitor.asked()
    assert visitor.refusals() == []
    assert_drawn(visitor, visitor.state["view"])
    assert visitor.fits()
    assert visitor.fits_a_laptop()


@pytest.mark.parametrize("seat", range(4))
def test_a_seat_has_its_fortress_at_the_near_edge(visitor, seat):
    view = visitor.stage(clans.at("", seats=4), seat)
    last = visitor.find(".tile").last.bounding_box()
    assert tile(visitor, view["clans"][seat]["fortress"]).bounding_box()["y"] == last["y"]


def test_a_narrow_map_follows_the_chosen_group_and_otherwise_stays_put(visit):
    visitor = visit(PHONE)
    far = (0, 12)
    visitor.stage(clans.at("#0" + " ." * 12, team(0, (0, 0)), team(0, far)))
    visitor.click("group:1")
    assert not tile(visitor, far).evaluate(IN_SIGHT)
    visitor.find('.group[data-pick="group:2"]').click()
    assert tile(visitor, far).evaluate(IN_SIGHT)

    visitor.find(".map").evaluate(SCROLL, [77, 33])
    visitor.page.evaluate("stage.draw()")
    assert visitor.find(".map").evaluate("map => [map.scrollLeft, map.scrollTop]") == [77, 33]


def test_a_new_match_does_not_inherit_the_scroll_of_the_last(phone):
    for _ in range(2):
        phone.stage(clans.at("#0", team(0, (0, 0))))
        assert tile(phone, (0, 0)).evaluate(IN_SIGHT)
        phone.find(".map").evaluate(SCROLL, [0, 0])
        assert not tile(phone, (0, 0)).evaluate(IN_SIGHT)


def test_each_group_in_a_fortress_is_moved_by_keyboard(visitor):
    visitor.stage(clans.at("#0", team(0, (0, 0)), team(0, (0, 0))))
    visitor.find('.group[data-pick="group:2"]').press("Enter")
    assert visitor.lit(".tile.chosen") == {"group:2"}
    for key in ("Tab", "Enter"):
        visitor.page.keyboard.press(key)
    assert visitor.sent == [{"type": "MoveGroup", "group": 2, "to": [0, 1]}]


def test_an_upgrade_shows_its_price_and_takes_a_second_click(visitor):
    view = visitor.stage(clans.at("#0 I0 B0+", phase="buildings", gold=50))
    assert_drawn(visitor, view)
    visitor.click("cell:0,1")
    assert visitor.sent == []
    assert visitor.lit(".target") == {"upgrade"}
    assert visitor.texts(".target .price") == [str(view["own"]["upgrade_costs"]["inn"])]
    visitor.click("upgrade")
    assert visitor.sent == [{"type": "Upgrade", "cell": [0, 1]}]


def test_a_barracks_under_its_squad_serves_for_both_moving_and_recruiting(visitor):
    visitor.stage(clans.army_at("#0 B0 I0", squad(0, (0, 1), barracks=(0, 1)), gold=50))
    tile(visitor, (0, 1)).click()
    assert visitor.lit(".target") == {"cell:0,0", "cell:0,2"}
    visitor.click("recruit:warrior")
    tile(visitor, (0, 1)).click()
    assert visitor.sent == [{"type": "Recruit", "barracks": [0, 1], "soldier": "warrior"}]


def test_a_battle_shows_health_order_and_the_legal_targets(visit):
    visitor = visit(PHONE)
    table = clans.fight(["priest", hurt("engineer", 3)], [hurt("warrior", 6), "engineer"])
    clans.act(table, commands.Guard())
    view = visitor.stage(table)
    soldiers = {each["id"]: each for group in view["groups"] for each in group["soldiers"]}
    far_then_near = [soldiers[number] for number in (3, 4, 1, 2)]
    assert visitor.texts(".hp") == ["{hp}/{max_hp}".format(**each) for each in far_then_near]
    assert visitor.texts(".order b") == [str(each["id"]) for each in view["battle"]["queue"]]
    assert visitor.texts(".acting .title") == ["Priest 1"]
    assert visitor.texts(".cue") == ["Strike · guards", "", "Acts now", "Heal"]
    assert visitor.lit("[data-pick]") == {"soldier:3", "soldier:2"}
    assert visitor.fits()
    visitor.click("soldier:2")
    visitor.click("soldier:3")
    assert visitor.sent == [{"type": "Heal", "target": 2}, {"type": "Strike", "target": 3}]


def test_a_soldier_that_has_just_fallen_keeps_its_place(visitor):
    table = clans.fight(["crossbowman"], [hurt("priest", 1), "warrior"], dice=[1])
    events = clans.act(table, commands.Strike(2))
    visitor.stage(table, seat=None, events=events)
    assert visitor.texts(".side.seat-1 .title") == ["Priest 2", "Warrior 3"]
    assert visitor.texts(".fallen .changes") == [f"\N{MINUS SIGN}{events[0].damage}"]
    assert visitor.lit("[data-pick]") == set()


def test_a_move_leaves_a_trail_and_its_event_is_told(visitor):
    table = clans.at("#0 .", team(0, (0, 0)), dice=[clans.EVENT, 1])
    events = clans.act(table, commands.MoveGroup(1, (0, 2)))
    visitor.stage(table, seat=1, events=events)
    assert tile(visitor, (0, 1)).locator(".trail.seat-0").count() == 1
    assert tile(visitor, (0, 2)).locator(".caption").text_content() == "event"
    assert visitor.texts(".omen strong") == [clans.pack_data()["events"][0]["name"]]


def test_a_name_stays_text(visit):
    visitor = visit(PHONE)
    name = "<u>" + "W" * 25 + "</u>"
    visitor.stage(clans.at("#0", clans=[{"name": name}, {}]), names=(name, "South"))
    assert visitor.texts(".plaque.seat-0 bdi") == [name]
    tile(visitor, (0, 0)).hover()
    assert visitor.page.locator(".help").text_content().startswith(f"{name}'s fortress at 0,0")
    assert visitor.fits()
