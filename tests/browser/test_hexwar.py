"""The table of hexwar, in a real browser."""

import msgspec
import pytest

from tests.support.hexwar import BOW, GAME, battle, destinations, go, moving, ours, theirs
from tests.support.tables import play
from turnlog_domain.games.hexwar import commands
from turnlog_domain.games.hexwar.hexes import named

pytestmark = pytest.mark.full

PHONE = {"width": 390, "height": 844}
MARKS = "●▲"
MOUNT = """async () => {
    const { Stage, tableFor } = await import("/stage.js");
    window.sent = [];
    window.stage = new Stage(await tableFor("hexwar"), (command) => window.sent.push(command));
    document.querySelector("main").hidden = true;
    document.body.append(stage.board, stage.actions, stage.help);
}"""

READ_SQUADS = """squads => squads.map((squad) => ({
    name: squad.querySelector(".name").textContent,
    hexes: [...squad.querySelectorAll(".post")].map((post) => post.dataset.hex),
    pieces: squad.querySelectorAll(".piece").length,
}))"""

READ_THROWS = """rows => rows.map((row) => [
    row.querySelector(".step").textContent,
    [...row.querySelectorAll(".die")].map((die) => die.querySelectorAll("circle").length),
    row.querySelectorAll(".passed").length,
    row.querySelector(".left").textContent,
])"""


def plain(value):
    return msgspec.json.decode(msgspec.json.encode(value))


class Staged:
    """The table with no match behind it."""

    def __init__(self, visitor, table, seat=0, names=("North", "South")):
        self.visitor, self.table, self.seat, self.names = visitor, table, seat, names
        self.page, self.click = visitor.page, visitor.click
        visitor.go()
        self.page.evaluate(MOUNT)
        self.show()

    def show(self, events=()):
        position = {
            "view": GAME.view(self.table.state, self.seat),
            "seat": self.seat,
            "names": self.names,
            "waiting": self.table.waiting,
            "legal": self.table.legal(self.seat),
            "events": events,
        }
        self.page.evaluate("(position) => stage.show(position)", plain(position))

    def assert_sent(self, *expected):
        assert self.page.evaluate("sent") == plain(expected)


def attribute(visitor, selector, name):
    """One attribute of everything on the table that fits the selector."""
    found = visitor.page.locator(f".hexwar {selector}")
    return found.evaluate_all("(all, name) => all.map((e) => e.getAttribute(name))", name)


def lit(visitor, selector=".target"):
    return set(attribute(visitor, selector, "data-pick"))


def hex_keys(hexes):
    return {f"hex:{each}" for each in hexes}


def assert_drawn(visitor, view):
    page = visitor.page
    assert page.locator(".squad").evaluate_all(READ_SQUADS) == [
        {"name": f"{MARKS[s['seat']]}{s['id']}", "hexes": s["hexes"], "pieces": s["pieces"]}
        for s in view["squads"]
        if s["hexes"]
    ]
    scores = [page.locator(f".army.seat-{seat} .score b").text_content() for seat in (0, 1)]
    assert scores == [str(score) for score in view["scores"]]
    now = [] if view["ending"] else [f"{MARKS[view['active']]} {view['phase'].capitalize()}"]
    assert page.locator(".track [aria-current]").all_text_contents() == now


def test_a_battle_is_played_to_its_end_by_clicking(visit):
    visitor = visit()
    visitor.start("hexwar", options={"rounds": 1}, seed="table")
    phases = set()
    while visitor.asked():
        view = visitor.state["view"]
        phases.add(view["phase"])
        assert_drawn(visitor, view)
        assert visitor.unreachable("hexwar") == []
        visitor.move()
    assert visitor.refusals() == []
    assert phases >= {"deployment", "activation", "movement"}
    assert_drawn(visitor, visitor.state["view"])
    assert lit(visitor, "[data-pick]") == set()


def test_the_largest_format_is_playable_on_a_phone_and_fits_a_laptop(visit):
    visitor = visit(**PHONE)
    visitor.start("hexwar", options={"points": 3500}, seed="table")
    assert visitor.play(2) == 2
    assert visitor.asked()
    assert visitor.fits()
    assert visitor.page.locator(".ground .soil").first.bounding_box()["width"] >= 40

    visitor.page.set_viewport_size({"width": 1280, "height": 860})
    box = visitor.page.locator(".hexwar").bounding_box()
    assert box["y"] + box["height"] <= 860


@pytest.mark.parametrize(("seat", "north_is_up"), [(0, False), (1, True), (None, True)])
def test_the_field_is_drawn_from_the_viewers_side(visit, seat, north_is_up):
    terrain = {"A1": "f", "B2": "~", "C3": "#", "D4": "^", "E5": "=", "P13": "x"}
    table = battle(ours("H2", pieces=7, stack=2), theirs("H12"), terrain=terrain)
    staged = Staged(visit(), table, seat)
    view = plain(GAME.view(table.state, seat))
    assert_drawn(staged, view)
    drawn = (
        attribute(staged, ".ground > g", "data-hex"),
        attribute(staged, ".ground .tile", "data-terrain"),
    )
    assert dict(zip(*drawn, strict=True)) == {
        named(column, row): view["legend"][terrain.get(named(column, row), ".")]["name"]
        for column in range(16)
        for row in range(13)
    }
    north, south = (each.bounding_box()["y"] for each in staged.page.locator(".squad").all())
    assert (north < south) == north_is_up


def test_reach_tells_walks_from_runs_and_a_run_takes_two_clicks(visit):
    table = moving(ours("E5"), theirs("M12"), terrain={"F5": "^"})
    staged = Staged(visit(), table)
    assert lit(staged, '.field [data-gait="Walk"]') == hex_keys(destinations(table, commands.Walk))
    assert lit(staged, '.field [data-gait="Run"]') == hex_keys(destinations(table, commands.Run))
    staged.click("hex:E10")
    staged.assert_sent()
    assert lit(staged, ".field .spot") == {"hex:E10"}
    staged.click("hex:E10")
    staged.assert_sent(commands.Run("E10"))


def test_a_charge_lights_only_the_hexes_that_it_can_end_on(visit):
    table = moving(ours("E5"), theirs("H5"))
    staged = Staged(visit(), table)
    staged.click("squad:1")
    assert lit(staged, ".field .spot") == hex_keys(destinations(table, commands.Charge))
    staged.click("hex:G5")
    staged.assert_sent(commands.Charge("G5", 1))


def test_a_stray_click_on_the_squad_in_hand_does_not_spend_its_move(visit):
    staged = Staged(visit(), moving(ours("E5", pieces=3), theirs("M12")))
    staged.click("hex:E5")
    staged.assert_sent()
    staged.click("hex:E5")
    staged.assert_sent(commands.Walk("E5"))


def test_a_withdrawal_takes_two_clicks(visit):
    staged = Staged(visit(), battle(ours("E5"), theirs("F5")))
    staged.click("squad:0")
    staged.assert_sent()
    assert staged.page.locator(".confirmation").text_content() == "Again to withdraw"
    staged.click("squad:0")
    staged.assert_sent(commands.Withdraw(0))


def test_a_facing_shows_its_footprint_before_it_is_chosen(visit):
    table = moving(ours("E5", pieces=3), theirs("M12"))
    go(table, commands.Walk("F5"))
    staged = Staged(visit(), table)
    assert lit(staged, ".can") == {f"facing:{each.facing}" for each in table.legal(0)}
    lead_alone = attribute(staged, ".ghost", "d")
    staged.page.locator('[data-pick="facing:east"]').hover()
    assert attribute(staged, ".ghost", "d") != lead_alone
    staged.click("facing:east")
    staged.assert_sent(commands.Face("east"))


def test_a_shooter_lights_what_it_can_see_and_shoots_by_keyboard(visit):
    enemies = theirs("E9"), theirs("I5"), theirs("P13")
    table = battle(ours("E5", shot=BOW), *enemies, phase="shooting", terrain={"G5": "#"})
    staged = Staged(visit(), table)
    staged.page.locator('[data-pick="squad:0"]').press("Enter")
    assert lit(staged) == {"squad:1"}
    assert attribute(staged, ".sight", "data-aim") == ["0 1"]
    staged.page.keyboard.press("Enter")
    staged.assert_sent(commands.Shoot(0, 1))


def test_the_dice_of_an_attack_are_shown_by_step_and_outlast_their_update(visit):
    squads = ours("E5", shot=BOW | {"attacks": 3}), theirs("E9", shield=5, health=3)
    table = battle(*squads, phase="shooting", dice=[6, 4, 1, 5, 2, 4])
    staged = Staged(visit(), table)
    staged.show(play(table, 0, commands.Shoot(0, 1)))
    assert staged.page.locator(".damage").text_content() == "−1"
    staged.page.evaluate("stage.draw()")
    staged.show()
    assert staged.page.locator(".report li").evaluate_all(READ_THROWS) == [
        ["Hit 4+", [6, 4, 1], 2, "2"],
        ["Shield 5+", [5, 2], 1, "1"],
        ["Wound 4+", [4], 1, "1"],
    ]
    assert staged.page.locator(".report footer").text_content() == "1 damage: none killed"


def test_a_fight_is_followed_by_a_step(visit):
    table = battle(ours("E5"), theirs("F5"), phase="melee", dice=[1, 1])
    staged = Staged(visit(), table)
    assert staged.page.locator(".engagement").count() == 1
    for key in ("squad:0", "squad:1"):
        staged.click(key)
    staged.show(play(table, 0, commands.Fight(0, 1)))
    assert staged.page.locator(".report header").all_text_contents() == [
        "Unit 0 ●0 attacked Unit 1 ▲1",
        "Unit 1 ▲1 struck back at Unit 0 ●0",
    ]
    step = table.legal(0)[-1]
    for key in (f"hex:{step.to}", f"facing:{step.facing}"):
        staged.click(key)
    staged.assert_sent(commands.Fight(0, 1), step)


def test_a_spell_takes_its_caster_its_name_and_its_target(visit):
    table = battle(ours("E5", spells=["Bolt", "Balm"]), theirs("E8"), phase="magic")
    staged = Staged(visit(), table)
    staged.click("squad:0")
    assert lit(staged) == {"spell:Bolt"}
    for key in ("spell:Bolt", "squad:1"):
        staged.click(key)
    staged.assert_sent(commands.Cast(0, "Bolt", 1))


def test_a_skill_is_picked_from_the_players_own_strip(visit):
    table = battle(ours("E5"), theirs("E9"), phase="activation", command_points=[2, 2])
    staged = Staged(visit(), table)
    assert lit(staged, ".far [data-pick]") == set()
    for key in ("skill:Barrage", "squad:1"):
        staged.click(key)
    staged.assert_sent(commands.UseSkill("Barrage", 1))


def test_pointing_at_a_squad_shows_its_profile(visit):
    staged = Staged(visit(), battle(ours("E5"), theirs("E9", move=7, armour=5, ward=6)))
    staged.page.locator('[data-squad="1"]').hover()
    numbers = staged.page.locator(".card dd").all_text_contents()
    assert numbers == ["1/1", "1", "7", "4+", "–", "5", "4", "6+"]
    assert "Unit 1 ▲1" in staged.page.locator(".help").text_content()


def test_a_phone_scrolls_to_the_squad_in_hand_and_stays_there(visit):
    staged = Staged(visit(**PHONE), moving(ours("B5"), theirs("M12")))
    squad = staged.page.locator('[data-squad="0"]')
    before = squad.bounding_box()["x"]
    assert 0 < before < PHONE["width"]
    staged.click("hex:B10")
    assert squad.bounding_box()["x"] == before


def test_a_name_stays_text(visit):
    visitor, name = visit(**PHONE), "<u>" + "W" * 57 + "</u>"
    Staged(visitor, battle(ours("E5"), theirs("E9")), names=("North", name))
    assert visitor.page.locator(".army.seat-1 bdi").text_content() == name
    assert visitor.fits()
