import json

import pytest
from cyclopts import App
from rich.console import Console

from tests.support.hexwar import GAME, PLAIN, SHIPPED, battle, ours, pack_of, rows, theirs
from tests.support.tables import opened, play, table_at
from turnlog.errors import TurnlogError
from turnlog.fronts.hexwar import HexwarFront
from turnlog.fronts.hexwar.odds import odds
from turnlog_domain.games.hexwar import attacks
from turnlog_domain.games.hexwar.commands import Shoot
from turnlog_domain.games.hexwar.odds import odds_of
from turnlog_domain.kernel import Dice

FRONT = HexwarFront()
NAMES = ("North", "South")


def drawn(table, names=NAMES):
    console = Console(width=200, color_system=None)
    with console.capture() as capture:
        console.print(FRONT.draw(GAME.view(table.state, None), names))
    return [line.rstrip() for line in capture.get().splitlines()]


def answer(capsys, **flags):
    assert odds(**flags, json=True) == 0
    return json.loads(capsys.readouterr().out)


@pytest.mark.parametrize("points", [1250, 3500])
def test_a_whole_match_is_drawn_in_100_columns_with_distinct_labels(points):
    table, dice, sizes = opened("hexwar", options={"points": points}), Dice(b"front"), []
    while not table.over:
        seat = table.waiting[0]
        view, legal = GAME.view(table.state, seat), table.legal(seat)
        assert len({FRONT.label(command, view) for command in legal}) == len(legal)
        if dice.below(60) == 0:
            sizes += map(len, drawn(table))
        table.play(seat, dice.pick(legal))
    assert max(sizes) <= 100
    view = GAME.view(table.state, None)
    untold = {type(e).__name__ for e in table.events if not FRONT.tell(e, view, NAMES)}
    assert untold <= {
        *("PhaseBegan", "SquadCalled", "SquadSelected", "SquadHeld", "DestinationChosen"),
        *("EngagementOffered", "HealOffered", "HealDeclined", "SpellTookEffect", "StruckBack"),
    }


def test_the_field_shows_squads_and_terrain_on_offset_rows():
    lines = drawn(battle(ours("B1", pieces=2), theirs("C2"), terrain={"A2": "~", "D1": "#"}))
    assert [line[:20] for line in lines[1:4]] == [
        "    A   B   C   D   ",
        " 1 ●0  ●0   ·  ███  ",
        " 2   ≈≈≈  ·  ▲1   · ",
    ]


def test_the_widest_map_and_hostile_names_stay_within_bounds():
    name = "[red]\x1b" + "W" * 50
    squads = [{"seat": seat, "profile": name, "at": at} for seat, at in enumerate(("A1", "Z26"))]
    position = {"squads": squads, "map": {"name": name, "rows": rows({}, 26, 26)}}
    table = table_at("hexwar", position, content=pack_of([PLAIN | {"name": name}]))
    lines = drawn(table, (name, name))
    assert max(map(len, lines)) <= 100
    assert any(line.startswith("26") and line.endswith("▲1") for line in lines)
    label = FRONT.label(table.legal(0)[0], GAME.view(table.state, 0))
    for text in ("".join(lines), label):
        assert "[red]\ufffd" in text
        assert "\x1b" not in text


def test_an_attack_is_told_die_by_die():
    archer = ours("C5", shot={"attacks": 2, "hit": 4, "range": 6})
    table = battle(archer, theirs("F5", pieces=2), phase="shooting", dice=[2, 5, 4, 1])
    events = play(table, 0, Shoot(0, 1))
    view = GAME.view(table.state, None)
    assert [told for event in events if (told := FRONT.tell(event, view, NAMES))][:4] == [
        "Unit 0 ●0 shot at Unit 1 ▲1 with 1 piece.",
        "Hit 4+ [2 5] leaves 1; wound 4+ [4] leaves 1: 1 damage.",
        "Unit 1 ▲1 took 1 damage: 1 piece killed, 1 left.",
        "Morale of Unit 1 ▲1, 4+ [1]: 1 piece flees.",
    ]


def test_odds_is_a_subcommand_that_gives_json(capsys):
    app = App(result_action="return_value")
    app.command(*FRONT.subcommands)
    assert app("odds --dice 2 --hit 4 --damage 3 --json") == 0
    report = json.loads(capsys.readouterr().out)
    assert (report["mean"], report["distribution"]) == (3, {"0": 0.25, "3": 0.5, "6": 0.25})


@pytest.mark.parametrize(
    ("flags", "chance"),
    [
        ({}, "1"),
        ({"hit": 1}, "5/6"),
        ({"hit": 7}, "1/6"),
        ({"shield": 5}, "2/3"),
        ({"pierce": 5}, "1/3"),
        ({"wound": 3}, "2/3"),
        ({"ward": 3}, "1/3"),
        ({"cover": True, "forest": True}, "1/3"),
    ],
)
def test_each_flag_of_odds_adds_its_step(capsys, flags, chance):
    assert answer(capsys, dice=1, **flags)["chance"] == chance


def test_odds_takes_as_many_dice_as_its_limit(capsys):
    report = answer(capsys, dice=1000, hit=3, shield=6, pierce=2, wound=4, ward=6)
    assert report["mean"] == pytest.approx(1000 * 4 * 5 * 5 * 3 * 5 / 6**5)
    assert sum(report["distribution"].values()) == pytest.approx(1)


def test_odds_takes_profiles_by_name(capsys):
    bows, shells = SHIPPED.profiles["Crossbow Company"], SHIPPED.profiles["Shellbacks"]
    report = answer(
        capsys, attacker="crossbow company", target="SHELLBACKS", from_forest=True, cover=True
    )
    assert report["dice"] == bows.pieces * bows.shot.attacks
    assert report["stages"] == {
        "hit": bows.shot.hit + 1,
        "cover": 4,
        "shield": shells.shield,
        "pierce": shells.armour - bows.shot.piercing,
        "wound": shells.toughness - bows.shot.might,
    }
    melee = answer(capsys, attacker=bows.name, target=shells.name, attack="melee", pieces=2)
    assert (melee["dice"], list(melee["stages"])) == (2, ["hit", "pierce", "wound"])


def test_the_odds_of_a_charge_allow_for_the_counter_charge(capsys):
    report = answer(capsys, attacker="Boar Riders", target="Pike Levy", attack="charge")
    riders, pikes = (SHIPPED.profiles[name] for name in ("Boar Riders", "Pike Levy"))
    blow = attacks.charge(attacks.Combatant(riders), attacks.Combatant(pikes), riders.pieces)
    assert report["mean"] == pytest.approx(odds_of(blow).mean * (pikes.counter_charge - 1) / 6)


def test_the_chart_has_a_row_for_each_damage_and_stays_small(capsys):
    odds(dice=2, hit=4)
    table = [line.split() for line in capsys.readouterr().out.splitlines()[2:5]]
    assert table == [
        ["0", "25.00%", "100.00%", "█" * 20],
        ["1", "50.00%", "75.00%", "█" * 40],
        ["2", "25.00%", "25.00%", "█" * 20],
    ]
    odds(dice=200, hit=4)
    lines = capsys.readouterr().out.splitlines()
    assert len(lines) <= 27
    assert lines[-1].startswith("Mean damage 100.000.")


PAIR = {"attacker": "Pike Levy", "target": "Reed Swarm"}


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ({}, "give --dice, or --attacker and --target"),
        ({"dice": 1001}, "--dice is 1001, but must be from 0 to 1000"),
        ({"dice": -1}, "--dice is -1"),
        ({"dice": 1, "ward": 0}, "--ward is 0, but must be from 1 to 12"),
        ({"dice": 1, "damage": 0}, "--damage is 0"),
        ({"dice": 1, "from_forest": True}, "--from-forest needs --attacker and --target"),
        ({"attacker": "Pike Levy"}, "--attacker and --target go together"),
        (PAIR | {"hit": 3}, "--hit cannot go with profiles"),
        (PAIR | {"target": "Red Swarm"}, "--target: unknown profile .* did you mean 'Reed Swarm'"),
        (PAIR | {"attack": "shot"}, "'Pike Levy' has nothing to shoot with"),
        (PAIR | {"cover": True}, "--cover protects against shots only"),
        (PAIR | {"pieces": 99}, "--pieces is 99"),
    ],
)
def test_bad_usage_of_odds_names_its_cause(flags, message):
    with pytest.raises(TurnlogError, match=message):
        odds(**flags)
