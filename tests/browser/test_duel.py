"""Duel's table in a browser: in a match against a bot, and at positions made for the test."""

from collections import Counter

import pytest

from tests.support.browser import PHONE, plain
from tests.support.duel import GAME, boost, duel, effect, monster, move
from turnlog_domain.games.duel import commands

pytestmark = pytest.mark.full


DRAWN = """() => ["seat-0", "seat-1"].map((seat) => {
    const side = document.querySelector(`.side.${seat}`);
    const all = (selector, root = side) => [...root.querySelectorAll(selector)];
    const number = (selector, root = side) => Number(root.querySelector(selector).textContent);
    const copies = (card) => parseInt(card.querySelector(".copies")?.textContent ?? "1");
    const cards = (selector, root) =>
        all(selector, root).flatMap((card) => Array(copies(card)).fill(card.dataset.card)).sort();
    return {
        shields: all(".shields .standing").length,
        deck_size: number("[data-pile=deck] b"),
        hand_size: number("[data-pile=hand] b"),
        hand: side.matches(".near") ? cards(".hand .card", document) : [],
        energy: cards(".energy .card:not(.tapped)"),
        tapped: cards(".energy .tapped"),
        secrets: cards(".secrets .card"),
        backs: all(".secrets .back").length,
        spells: cards(".spells .card"),
        terrain: cards(".terrain .card"),
        graveyard: cards(".graveyard .card"),
        field: all(".fighter").map((fighter) => ({
            id: Number(fighter.dataset.fighter),
            card: fighter.querySelector("header .name").textContent,
            hp: number(".hp b", fighter),
            eg: number(".eg b", fighter),
            stats: all("[data-stat] b", fighter).map((stat) => Number(stat.textContent)),
            tapped: fighter.matches(".tapped"),
            moves: all(".move .name", fighter).map((name) => name.textContent),
            equipment: cards(".worn .card", fighter),
        })),
    };
})"""

MEDIC = monster(
    "Medic",
    moves=[
        move("Jab"),
        move("Mend", "status", effects=[effect("heal", "ally", 2)]),
        move("Brace", "status", effects=[boost("self", "defence", 1)]),
    ],
)
OURS = {
    "hand": ["2x Pawn", "Zap", "Well", "Parry", "Sword", "Arena"],
    "energy": ["2x Zap"],
    "field": ["Medic", {"card": "Chief", "hp": 4, "tapped": True}],
}
THEIRS = {
    "field": [{"card": "Pawn", "equipment": ["Sword"]}, "Pawn"],
    "hand": ["Filler M"],
    "secrets": ["Foil", "Parry"],
    "terrain": "Arena",
    "graveyard": ["2x Zap"],
}


def skirmish(**theirs):
    """Seat 0 can give every command of a turn. Its fighters are 1 and 2, the enemy's 3 and 4."""
    return duel(MEDIC, ours=OURS, theirs=THEIRS | theirs)


def assert_drawn(visitor, shown):
    def fighter(each):
        return {key: each[key] for key in ("id", "card", "hp", "eg", "tapped")} | {
            "stats": [each["stats"][stat] for stat in ("attack", "defence", "arcane", "wisdom")],
            "moves": [known["name"] for known in shown["cards"][each["card"]]["moves"]],
            "equipment": sorted(each["equipment"]),
        }

    def side(each):
        piles = ("hand", "energy", "tapped", "spells", "graveyard")
        return {
            **{key: each[key] for key in ("shields", "deck_size", "hand_size")},
            **{key: sorted(each[key] or []) for key in piles},
            "secrets": sorted((each["secrets"] or []) + each["sprung"]),
            "backs": each["face_down"] if each["secrets"] is None else 0,
            "terrain": [each["terrain"]] if each["terrain"] else [],
            "field": [fighter(one) for one in each["field"]],
        }

    assert visitor.page.evaluate(DRAWN) == [side(each) for each in shown["sides"]]


def test_a_match_is_played_by_clicking_and_drawn_as_the_view_has_it(visit):
    player = visit()
    player.start(GAME.name, seed="table")
    given = Counter()
    while not {"PlaceEnergy", "Summon", "Attack", "EndTurn"} <= given.keys():
        assert player.asked(), f"the match ended after only {given}"
        assert player.unreachable(GAME.name) == []
        assert_drawn(player, player.state["view"])
        given[make_headway(player)] += 1
    assert player.asked()
    assert_drawn(player, player.state["view"])
    assert player.refusals() == []
    player.page.set_viewport_size(PHONE)
    assert player.fits()


def make_headway(player):
    """Click the first of these commands that is legal, and wait for the match to move on."""
    order = ["Pass", "PlaceEnergy", "TapAllEnergy", "Summon", "Attack", "EndTurn"]
    buttons = {"Pass": "Spring nothing", "TapAllEnergy": "Tap all", "EndTurn": "End your turn"}
    state = player.state
    command = next(each for kind in order for each in state["legal"] if each["type"] == kind)
    match command:
        case {"type": "PlaceEnergy" | "Summon" as kind, "card": card}:
            player.click(f"hand:{card}")
            player.click("zone:0:field" if kind == "Summon" else "zone:0:energy")
        case {"type": "Attack", "fighter": fighter, "target": target}:
            player.click(f"fighter:{fighter}")
            player.click(f"fighter:{target}" if target else "zone:1:shields")
        case {"type": kind}:
            player.press(player.page.locator(".actions .ready button", has_text=buttons[kind]))
    player.page.locator(f'.page:not([data-version="{state["version"]}"])').wait_for()
    return command["type"]


def test_a_clicked_piece_lights_up_exactly_its_targets_and_gives_no_command(phone):
    foes = {"fighter:3", "fighter:4"}
    targets = {
        "hand:Pawn": {"zone:0:energy", "zone:0:field"},
        "hand:Zap": {"zone:0:energy", *foes},
        "hand:Well": {"zone:0:energy", "centre"},
        "hand:Parry": {"zone:0:energy", "zone:0:secrets"},
        "hand:Sword": {"zone:0:energy", "fighter:1"},
        "hand:Arena": {"zone:0:energy", "zone:0:terrain"},
        "fighter:1": {"move:1:Jab", "move:1:Mend", "move:1:Brace", *foes},
        "move:1:Jab": foes,
        "move:1:Mend": {"fighter:1", "fighter:2"},
        "move:1:Brace": {"centre"},
    }
    for piece, expected in targets.items():
        phone.stage(skirmish(), 0)
        phone.click(piece)
        assert (phone.lit(), phone.sent) == (expected, []), piece
        assert phone.fits()


def test_clicks_give_the_command_that_they_spell(phone):
    crowded, bare = skirmish(), skirmish(field=[])
    for table, clicks, command in [
        (crowded, ["energy:Zap"], commands.TapEnergy("Zap")),
        (crowded, ["hand:Zap", "fighter:4"], commands.CastSpell("Zap", 4)),
        (crowded, ["hand:Well", "centre"], commands.CastSpell("Well")),
        (crowded, ["hand:Parry", "zone:0:secrets"], commands.SetSecret("Parry")),
        (crowded, ["hand:Sword", "fighter:1"], commands.Equip("Sword", 1)),
        (crowded, ["hand:Arena", "zone:0:terrain"], commands.LayTerrain("Arena")),
        (crowded, ["fighter:1", "move:1:Mend", "fighter:1"], commands.UseMove(1, "Mend", 1)),
        (crowded, ["fighter:1", "move:1:Brace", "centre"], commands.UseMove(1, "Brace")),
        (bare, ["fighter:1", "zone:1:shields"], commands.Attack(1)),
        (bare, ["move:1:Jab", "zone:1:shields"], commands.UseMove(1, "Jab")),
    ]:
        phone.stage(table, 0)
        phone.click(*clicks)
        assert phone.sent == [plain(command)]


def test_a_card_placed_on_top_of_other_energy_taps_nothing(phone):
    phone.stage(skirmish(), 0)
    phone.click("hand:Pawn")
    phone.page.locator(".near .energy [data-card=Zap]").click()
    assert phone.sent == [plain(commands.PlaceEnergy("Pawn"))]


def test_the_reaction_window_shows_what_waits_and_is_answered_by_keyboard(phone):
    table = duel(ours={"field": ["Pawn"], "secrets": ["Foil"]}, theirs=THEIRS)
    table.play(0, commands.Attack(1, 3))
    phone.stage(table, 1)
    assert phone.texts(".reaction .action b") == ["● Attack of Pawn #1 on Pawn #3"]
    assert phone.texts("[data-fighter='3'] .flags span") == ["targeted"]
    assert phone.texts(".can") == ["Parry"]
    phone.page.locator(".board .can").press("Enter")
    assert (phone.texts(".confirm"), phone.sent) == (["Spring Parry"], [])
    phone.page.keyboard.press("Enter")
    assert phone.sent == [plain(commands.SpringSecret("Parry"))]

    table.play(1, commands.SpringSecret("Parry"))
    view = phone.stage(table, 0)
    queue = ["▲ Secret: Parry", "● Attack of Pawn #1 on Pawn #3"]
    assert phone.texts(".reaction .action b") == queue
    assert_drawn(phone, view)
    assert phone.fits()


@pytest.mark.parametrize(("viewer", "near"), [(0, 0), (1, 1), (None, 0)])
def test_each_viewer_sees_its_own_view_with_its_side_nearest(phone, viewer, near):
    table, names = skirmish(), ["<b>North</b>", "S" * 60]
    view = phone.stage(table, viewer, table.play(0, commands.CastSpell("Zap", 3)), names)
    assert_drawn(phone, view)
    assert phone.texts(".near .badge bdi") == [names[near]]
    assert phone.fits()


def test_a_blow_a_fall_a_broken_shield_and_the_win_are_shown(phone):
    def after_attack(target, **theirs):
        table = duel(ours={"field": ["Pawn"]}, theirs=theirs)
        phone.stage(table, 0, table.play(0, commands.Attack(1, target)))

    after_attack(2, field=["Pawn"])
    assert phone.texts(".far .flags span") == ["−3 HP"]
    after_attack(2, field=[{"card": "Pawn", "hp": 1}])
    assert phone.texts(".far .vacancy span") == ["Pawn #2 is destroyed"]
    after_attack(None)
    assert phone.page.locator(".far .shields .broken").count() == 1
    after_attack(None, shields=[])
    assert phone.texts(".turn") == ["Turn 2 ● North won"]


def test_a_whole_history_flags_only_the_last_two_turns(phone):
    table = duel(ours={"field": ["Pawn"]}, theirs={"field": ["Pawn"]})
    history = table.play(0, commands.Attack(1, 2)) + table.play(0, commands.EndTurn())
    phone.stage(table, 0, history)
    assert phone.texts(".flags .loss") == ["−3 HP"]
    history += table.play(1, commands.EndTurn())
    phone.stage(table, 0, history)
    assert phone.texts(".flags .loss") == []


def test_a_long_hand_stays_where_it_was_scrolled_when_a_card_is_chosen(visit):
    names = [f"Recruit {letter}" for letter in "ABCDEFGHIJKLMN"]
    visitor = visit()
    visitor.stage(duel(*map(monster, names), ours={"hand": names}))
    last = visitor.find(".held").last
    last.scroll_into_view_if_needed()
    before = last.bounding_box()["x"]
    assert visitor.find(".hand").evaluate("(hand) => hand.scrollLeft") > 0
    last.click()
    assert visitor.find(".chosen").bounding_box()["x"] == before


def test_a_crowded_field_fits_a_phone_and_takes_one_more(phone):
    pawns = ["Pawn"] * 7
    laden = {"card": "Pawn", "equipment": ["Sword"] * 4}
    table = duel(ours=OURS | {"field": [laden, *pawns]}, theirs={"field": pawns})
    assert_drawn(phone, phone.stage(table, 0))
    assert phone.fits()
    phone.click("hand:Pawn", "zone:0:field")
    assert phone.sent == [plain(commands.Summon("Pawn"))]
    phone.stage(table, 0)
    phone.click("fighter:8", "fighter:15")
    assert phone.sent == [plain(commands.Attack(8, 15))]


def test_a_card_in_the_graveyard_can_be_read(phone):
    phone.stage(skirmish(), 0)
    phone.page.locator(".far .graveyard summary").click()
    phone.page.locator(".far .graveyard .card").click()
    assert "Deal 2 damage to an enemy fighter." in phone.page.locator(".help").text_content()


def test_the_keyboard_can_scroll_a_graveyard_during_a_choice(visitor):
    visitor.stage(skirmish(), 0)
    visitor.click("fighter:1")
    visitor.press(visitor.find(".far .graveyard summary"))
    assert visitor.find(".far .graveyard .card").is_visible()
    assert visitor.flaws() == []
