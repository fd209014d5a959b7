"""What a faction does, and that only its own seat is told."""

import msgspec
import pytest

from tests.support.clans import (
    GAME,
    SHIPPED,
    act,
    at,
    crowded,
    end_phases,
    fight,
    gold_of,
    hps,
    pack,
    team,
)
from tests.support.tables import opened, table_at
from turnlog_domain.games.clans.commands import Build, Recruit, Strike, Upgrade
from turnlog_domain.games.clans.faces import trait_text
from turnlog_domain.kernel import Dice
from turnlog_domain.kernel.match import seen


def gifted(*traits):
    """Arguments that give seat 0 these traits, and ones that no test notices."""
    idle = [{"stat": "damage", "amount": n, "soldier": "priest"} for n in (1, -1)]
    content = pack(female_faction={"name": "Tested", "traits": [*traits, *idle]})
    return {"content": content, "clans": [{"faction": "Tested", "gold": 20}]}


def trait(stat, amount, soldier=None):
    return {"stat": stat, "amount": amount, "soldier": soldier}


def text_of(value):
    return msgspec.json.encode(value).decode()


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


def test_c3_a_seat_is_told_its_own_advantages_and_drawbacks():
    table = opened("clans", [{"gender": "female"}, {}])
    own = GAME.view(table.state, 0).own
    assert own.advantages == ("+1 HP for each soldier",)
    assert own.drawbacks == ("+2 gold to upgrade",)
    assert own.upgrade_costs["inn"] == 8
    assert seen(table.events, 0)[0].traits == own.traits


@pytest.mark.parametrize("viewer", [None, 0, 1, 2])
def test_c3_the_opening_tells_others_only_a_factions_name(viewer):
    """The same match under a pack in which every other clan's faction does something else."""
    real = opened("clans", [{}] * 3)
    kept = None if viewer is None else real.state.clans[viewer].faction
    income = {
        name: [trait("income", t.amount) for t in faction.traits if t.stat == "income"]
        for name, faction in SHIPPED.factions.items()
    }
    factions = [
        msgspec.to_builtins(each)
        if each.name == kept
        else {"name": each.name, "traits": [*income[each.name], trait("hp", 7), trait("hp", -5)]}
        for each in SHIPPED.pack.factions
    ]
    other = opened("clans", [{}] * 3, content=pack(factions=factions))
    assert real.events != other.events
    assert seen(real.events, viewer) == seen(other.events, viewer)
    assert GAME.view(real.state, viewer) == GAME.view(other.state, viewer)


def test_c3_nothing_that_a_spectator_gets_in_a_match_states_a_trait():
    table, dice = table_at("clans", crowded(4), seats=4), Dice(b"secrets")
    telling = ['"stat"', *(trait_text(t) for clan in table.state.clans for t in clan.traits)]
    assert any(word in text_of(GAME.view(table.state, 0)) for word in telling)
    while not table.over:
        happened = act(table, dice.pick(table.legal(table.waiting[0])))
        shown = text_of([seen(happened, None), GAME.view(table.state, None)])
        assert not [word for word in telling if word in shown]


@pytest.mark.parametrize("viewer", [None, 1])
def test_redealing_changes_the_traits_of_every_other_clan(viewer):
    state = opened("clans", [{}] * 4).state
    before = [clan.traits for clan in state.clans]
    GAME.redeal(state, viewer, Dice(b""))
    same = [seat for seat, clan in enumerate(state.clans) if clan.traits == before[seat]]
    assert same == ([] if viewer is None else [viewer])
