"""What a faction does."""

import pytest

from tests.support.clans import act, at, end_phases, fight, gold_of, hps, pack, squad, team, trait
from turnlog_domain.games.clans.commands import Build, Recruit, Strike, Upgrade


def gifted(*traits):
    """Arguments that give seat 0 these traits, and ones that no test notices."""
    idle = [{"stat": "damage", "amount": n, "soldier": "priest"} for n in (1, -1)]
    content = pack(female_faction={"name": "Tested", "traits": [*traits, *idle]})
    return {"content": content, "clans": [{"faction": "Tested", "gold": 20}]}


def test_c3_a_faction_changes_income():
    table = at("", phase="army", to_move=1, **gifted(trait("income", 2)))
    end_phases(table)
    assert gold_of(table)[0] == 23


@pytest.mark.parametrize(
    ("phase", "change", "command", "cost"),
    [
        ("buildings", trait("build_cost", 3), Build((0, 1), "inn"), 7),
        ("buildings", trait("build_cost", -9), Build((0, 1), "inn"), 0),
        ("buildings", trait("upgrade_cost", -2), Upgrade((0, 3)), 4),
        ("army", trait("recruit_cost", 2), Recruit((0, 2), "warrior"), 6),
        ("army", trait("recruit_cost", 2, "engineer"), Recruit((0, 2), "warrior"), 4),
    ],
)
def test_c3_c25_a_faction_changes_prices_but_not_below_nothing(phase, change, command, cost):
    table = at("#0 _0 B0 I0", phase=phase, **gifted(change))
    act(table, command)
    assert gold_of(table)[0] == 20 - cost


@pytest.mark.parametrize(("change", "hp"), [(2, 12), (-99, 1)])
def test_c3_c25_a_faction_changes_hp_but_not_below_one(change, hp):
    table = at("#0 B0 I0", phase="army", **gifted(trait("hp", change)))
    act(table, Recruit((0, 1), "warrior"))
    assert hps(table, 1) == [hp]


@pytest.mark.parametrize(("change", "damage"), [(2, 6), (-99, 1)])
def test_c3_c25_a_faction_changes_damage_but_not_below_one(change, damage):
    table = fight(["berserker"], ["warrior"], dice=[3], **gifted(trait("damage", change)))
    act(table, Strike(2))
    assert hps(table, 2) == [10 - damage]


def test_c26_neither_faction_nor_infirmary_helps_a_miner_team():
    table = at("#0 H0", team(0, (0, 0)), **gifted(trait("hp", 5)))
    assert hps(table, 1) == [4]


@pytest.mark.parametrize(
    ("rules", "seats", "seat", "hp"), [(2, 3, 1, 15), (2, 3, 2, 10), (2, 4, 1, 10), (1, 3, 1, 10)]
)
def test_c31_only_the_middle_one_of_three_clans_is_helped(rules, seats, seat, hp):
    content = pack(middle_clan=[trait("hp", 5)])
    table = at("#0\n.", squad(seat, (1, 0)), seats=seats, rules=rules, content=content)
    assert hps(table, 1) == [hp]
    assert bool(table.view(seat).own.advantages) == (hp > 10)
