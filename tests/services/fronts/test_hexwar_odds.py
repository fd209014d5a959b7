"""`turnlog odds`."""

import json

import pytest
from cyclopts import App

from tests.support.hexwar import SHIPPED
from turnlog.errors import TurnlogError
from turnlog.fronts.hexwar import HexwarFront
from turnlog.fronts.hexwar.odds import odds
from turnlog_domain.games.hexwar.rules import attacks
from turnlog_domain.games.hexwar.rules.odds import odds_of


def answer(capsys, **flags):
    assert odds(**flags, json=True) == 0
    return json.loads(capsys.readouterr().out)


def test_odds_is_a_subcommand_that_gives_json(capsys):
    app = App(result_action="return_value")
    app.command(*HexwarFront.subcommands)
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
