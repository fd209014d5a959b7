"""The table of hexwar, in a real browser."""

import pytest

from tests.support.browser import MARKS, PHONE, plain
from tests.support.hexwar import BOW, battle, destinations, go, moving, ours, theirs
from tests.support.tables import of_type
from turnlog_domain.games.hexwar import commands
from turnlog_domain.games.hexwar.board.hexes import named
from turnlog_domain.games.hexwar.events import TurnBegan

pytestmark = pytest.mark.full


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


def test_a_battle_is_played_to_its_end_by_clicking(visitor):
    visitor.start("hexwar", options={"rounds": 1}, seed="table")
    phases = set()
    while visitor.asked():
        view = visitor.state["view"]
        phases.add(view["phase"])
        assert_drawn(visitor, view)
        assert visitor.page.locator(".choosing").count() or visitor.unreachable("hexwar") == []
        visitor.move()
    assert visitor.refusals() == []
    assert phases >= {"deployment", "activation", "movement"}
    assert_drawn(visitor, visitor.state["view"])
    assert visitor.lit("[data-pick]") == set()


@pytest.mark.parametrize("points", [2500, 3500])
def test_a_large_format_is_playable_on_a_phone_and_fits_a_laptop(visit, points):
    visitor = visit(PHONE)
    visitor.start("hexwar", options={"points": points}, seed="table")
    assert visitor.play(2) == 2
    assert visitor.asked()
    assert visitor.fits()
    assert visitor.page.locator(".ground .soil").first.bounding_box()["width"] >= 40
    assert visitor.fits_a_laptop()


@pytest.mark.parametrize(("seat", "north_is_up"), [(0, False), (1, True), (None, True)])
def test_the_field_is_drawn_from_the_viewers_side(visit, seat, north_is_up):
    terrain = {"A1": "f", "B2": "~", "C3": "#", "D4": "^", "E5": "=", "P13": "x"}
    table = battle(ours("H2", pieces=7, stack=2), theirs("H12"), terrain=terrain)
    visitor = visit()
    view = visitor.stage(table, seat)
    assert_drawn(visitor, view)
    drawn = (
        visitor.attributes(".ground > g", "data-hex"),
        visitor.attributes(".ground .tile", "data-terrain"),
    )
    assert dict(zip(*drawn, strict=True)) == {
        named(column, row): view["legend"][terrain.get(named(column, row), ".")]["name"]
        for column in range(16)
        for row in range(13)
    }
    north, south = (each.bounding_box()["y"] for each in visitor.page.locator(".squad").all())
    assert (north < south) == north_is_up


def test_reach_tells_walks_from_runs_and_a_run_takes_two_clicks(visit):
    table = moving(ours("E5"), theirs("M12"), terrain={"F5": "^"})
    visitor = visit()
    visitor.stage(table)
    assert visitor.lit('.field [data-gait="Walk"]') == hex_keys(destinations(table, commands.Walk))
    assert visitor.lit('.field [data-gait="Run"]') == hex_keys(destinations(table, commands.Run))
    visitor.click("hex:E10")
    assert visitor.sent == []
    assert visitor.lit(".field .spot") == {"hex:E10"}
    visitor.click("hex:E10")
    assert visitor.sent == plain([commands.Run("E10")])


def test_a_charge_lights_only_the_hexes_that_it_can_end_on(visit):
    table = moving(ours("E5"), theirs("H5"))
    visitor = visit()
    visitor.stage(table)
    visitor.click("squad:1")
    assert visitor.lit(".field .spot") == hex_keys(destinations(table, commands.Charge))
    visitor.click("hex:G5")
    assert visitor.sent == plain([commands.Charge("G5", 1)])


def test_a_stray_click_on_the_squad_in_hand_does_not_spend_its_move(visitor):
    visitor.stage(moving(ours("E5", pieces=3), theirs("M12")))
    visitor.click("hex:E5")
    assert visitor.sent == []
    visitor.click("hex:E5")
    assert visitor.sent == plain([commands.Walk("E5")])


def test_a_squad_shows_its_reach_and_nothing_is_sent_until_that_is_confirmed(visitor):
    table = battle(ours("E5"), ours("B2"), ours("M9"), theirs("H5"), theirs("M10"))
    visitor.stage(table)
    visitor.find('[data-squad="1"]').dblclick()
    visitor.click("squad:2")
    visitor.button("Withdraw").wait_for()
    visitor.press(visitor.button("Cancel"))
    visitor.click("squad:0")
    visitor.find(".field .spot").first.wait_for()
    foretold = visitor.lit()
    assert visitor.sent == []
    visitor.click("hex:E7")
    assert visitor.sent == plain([commands.SelectSquad(0)])
    table.play(0, commands.SelectSquad(0))
    hexes = destinations(table, commands.Walk | commands.Run) - {"E5"}
    assert foretold == hex_keys(hexes) | {"squad:3"}
    visitor.show(table)
    assert visitor.sent == plain([commands.SelectSquad(0), commands.Walk("E7")])


@pytest.mark.parametrize(
    ("keys", "move"),
    [
        (["hex:E10", "hex:E10"], commands.Run("E10")),
        (["squad:1", "hex:G5"], commands.Charge("G5", 1)),
    ],
)
@pytest.mark.parametrize("by", ["click", "tap"])
def test_half_a_move_commits_no_squad_and_the_whole_is_made_at_once(phone, by, keys, move):
    table, pick = battle(ours("E5"), theirs("H5")), getattr(phone, by)
    phone.stage(table)
    for is_meant in (False, True):
        pick("squad:0")
        phone.find(".field .spot").first.wait_for()
        pick(keys[0])
        assert phone.sent == []
        pick(keys[1]) if is_meant else phone.press(phone.button("Cancel"))
    if by == "tap" and isinstance(move, commands.Charge):
        phone.press(phone.button("Confirm"))
    table.play(0, commands.SelectSquad(0))
    phone.show(table)
    assert phone.sent == plain([commands.SelectSquad(0), move])


def test_a_double_click_runs_a_squad_that_was_only_being_looked_at(visitor):
    visitor.start("hexwar", seed="table")
    while visitor.asked() and visitor.state["view"]["phase"] != "movement":
        visitor.move()
    replies = len(visitor.replies)
    visitor.press(visitor.find(".squad.can").first)
    visitor.find('.field .spot[data-gait="Run"]').first.dblclick()
    visitor.until_replied(replies + 2)
    assert visitor.asked()
    view = visitor.state["view"]
    assert "ran" in [each["conduct"] for each in view["squads"]] or view["task"]["gait"] == "run"


def test_a_double_click_runs_and_the_ground_has_no_tab_stops(visitor):
    visitor.stage(moving(ours("E5"), theirs("M12")))
    visitor.page.locator(".board").focus()
    for _ in range(20):
        visitor.page.keyboard.press("Tab")
        assert visitor.find(".ground :focus").count() == 0
    assert visitor.find("[data-pick]:focus").count() == 1
    visitor.find('[data-pick="hex:E10"]').dblclick()
    assert visitor.sent == plain([commands.Run("E10")])


def test_the_first_piece_of_a_match_is_one_tab_away(visitor):
    visitor.start("hexwar", seed="table")
    visitor.find(".can").first.wait_for()
    assert visitor.page.inner_text(".hint").startswith("To deploy: ")
    visitor.page.keyboard.press("Tab")
    assert visitor.find(".can:focus").count() == 1


def test_a_wounded_squads_health_is_spoken_and_the_dice_can_be_scrolled_during_a_choice(visitor):
    visitor.stage(battle(ours("E5", health=3, wounds=1), theirs("H5"), phase="movement"))
    visitor.click("squad:0")
    assert visitor.attributes(".squad.chosen", "aria-label") == ["Unit 0 ●0: 2 health left"]
    assert visitor.flaws() == []


def test_an_engaged_squad_is_not_told_that_it_may_not_shoot(visitor):
    visitor.stage(battle(ours("E5", shot=BOW), ours("F4"), theirs("F5"), phase="shooting"))
    visitor.find(".track [aria-current]").hover()
    assert "engaged" not in visitor.page.inner_text(".help")
    assert visitor.lit(".can") == {"squad:0"}
    visitor.press(visitor.find('[data-squad="1"]'))
    assert "nothing to shoot with" in visitor.page.inner_text(".hint")


def test_a_facing_shows_its_footprint_before_it_is_chosen(visit):
    table = moving(ours("E5", pieces=3), theirs("M12"))
    go(table, commands.Walk("F5"))
    visitor = visit()
    visitor.stage(table)
    assert visitor.lit(".can") == {f"facing:{each.facing}" for each in table.legal(0)}
    lead_alone = visitor.attributes(".ghost", "d")
    visitor.page.locator('[data-pick="facing:east"]').hover()
    assert visitor.attributes(".ghost", "d") != lead_alone
    visitor.click("facing:east")
    assert visitor.sent == plain([commands.Face("east")])


def test_a_shooter_lights_what_it_can_see_and_shoots_by_keyboard(visit):
    enemies = theirs("E9"), theirs("I5"), theirs("P13")
    table = battle(ours("E5", shot=BOW), *enemies, phase="shooting", terrain={"G5": "#"})
    visitor = visit()
    visitor.stage(table)
    visitor.page.locator('[data-pick="squad:0"]').press("Enter")
    assert visitor.lit() == {"squad:1"}
    assert visitor.attributes(".sight", "data-aim") == ["0 1"]
    assert "damage on average" in visitor.page.locator(".hint").inner_text()
    visitor.page.keyboard.press("Enter")
    assert visitor.sent == plain([commands.Shoot(0, 1)])


def test_the_dice_of_an_attack_are_shown_by_step_and_last_as_long_as_the_stage(visit):
    squads = ours("E5", shot=BOW | {"attacks": 3}), theirs("E9", shield=5, health=3)
    table = battle(*squads, phase="shooting", dice=[6, 4, 1, 5, 2, 4])
    visitor = visit()
    visitor.stage(table)
    visitor.show(table, events=table.play(0, commands.Shoot(0, 1)))
    assert visitor.page.locator(".damage").text_content() == "−1"
    visitor.page.evaluate("stage.draw()")
    visitor.show(table)
    assert visitor.page.locator(".report li").evaluate_all(READ_THROWS) == [
        ["Hit 4+", [6, 4, 1], 2, "2"],
        ["Shield 5+", [5, 2], 1, "1"],
        ["Wound 4+", [4], 1, "1"],
    ]
    assert visitor.page.locator(".report footer").text_content() == "1 damage: none killed"
    visitor.stage(table)
    assert visitor.texts(".tray") == ["Dice land here."]


def test_a_whole_history_marks_only_the_last_two_turns(visit):
    squads = ours("E5", shot=BOW), theirs("E9", health=3)
    table = battle(*squads, phase="shooting", dice=[6, 6])
    history = table.play(0, commands.Shoot(0, 1))
    visitor = visit()
    visitor.stage(table, events=history)
    assert visitor.find(":is(.blow, .damage)").count() == 2
    while len(of_type(history, TurnBegan)) < 2:
        history += table.play(table.state.active, commands.EndPhase())
    visitor.stage(table, events=history)
    assert visitor.find(":is(.blow, .damage)").count() == 0


def test_a_fight_is_followed_by_a_step(visit):
    table = battle(ours("E5"), theirs("F5"), phase="melee", dice=[1, 1])
    visitor = visit()
    visitor.stage(table)
    assert visitor.page.locator(".engagement").count() == 1
    visitor.click("squad:0", "squad:1")
    visitor.show(table, events=table.play(0, commands.Fight(0, 1)))
    assert visitor.page.locator(".report header").all_text_contents() == [
        "Unit 0 ●0 attacked Unit 1 ▲1",
        "Unit 1 ▲1 struck back at Unit 0 ●0",
    ]
    step = table.legal(0)[-1]
    visitor.click(f"hex:{step.to}", f"facing:{step.facing}")
    assert visitor.sent == plain([commands.Fight(0, 1), step])


def test_a_spell_takes_its_caster_its_name_and_its_target(visit):
    table = battle(ours("E5", spells=["Bolt", "Balm"]), theirs("E8"), phase="magic")
    visitor = visit()
    visitor.stage(table)
    visitor.click("squad:0")
    assert visitor.lit() == {"spell:Bolt"}
    visitor.click("spell:Bolt", "squad:1")
    assert visitor.sent == plain([commands.Cast(0, "Bolt", 1)])


def test_a_skill_is_picked_from_the_players_own_strip(visit):
    table = battle(ours("E5"), theirs("E9"), phase="activation", command_points=[2, 2])
    visitor = visit()
    visitor.stage(table)
    assert visitor.lit(".far [data-pick]") == set()
    visitor.click("skill:Barrage", "squad:1")
    assert visitor.sent == plain([commands.UseSkill("Barrage", 1)])


def test_pointing_at_a_squad_shows_its_profile(visitor):
    visitor.stage(battle(ours("E5"), theirs("E9", move=7, armour=5, ward=6)))
    visitor.page.locator('[data-squad="1"]').hover()
    numbers = visitor.page.locator(".card dd").all_text_contents()
    assert numbers == ["1/1", "1", "7", "4+", "–", "5", "4", "6+"]
    assert "Unit 1 ▲1" in visitor.page.locator(".help").text_content()


def test_a_phone_scrolls_to_the_squad_in_hand_and_stays_there(visit):
    visitor = visit(PHONE)
    visitor.stage(moving(ours("B5"), theirs("M12")))
    squad = visitor.page.locator('[data-squad="0"]')
    before = squad.bounding_box()["x"]
    assert 0 < before < PHONE["width"]
    visitor.click("hex:B10")
    assert squad.bounding_box()["x"] == before
