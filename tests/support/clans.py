"""Positions and short cuts for the tests of clans. Groups and soldiers are numbered from 1."""

import msgspec

from tests.support.tables import of_type
from turnlog import catalog
from turnlog.testing import LocalMatch
from turnlog_domain.games.clans import events
from turnlog_domain.games.clans.commands import EndPhase, Guard, MoveGroup
from turnlog_domain.games.clans.content.pack import ClansContent
from turnlog_domain.games.clans.versions import VERSIONS

GAME = catalog.game_named("clans")
SHIPPED = catalog.shipped_pack(GAME)
ASKING = msgspec.structs.replace(VERSIONS[GAME.rules[-1]], ends_idle_phases=False)

# Faces of the die of finds, under the shipped odds.
EMPTY, DEPOSIT, FOUNDATION, EVENT = 1, 13, 16, 19


def pack_data():
    return msgspec.json.decode(SHIPPED.source)


def pack(**changes):
    return ClansContent.load(pack_data() | changes)


def team(seat, cell, hp=None, **more):
    soldier = "miner" if hp is None else hurt("miner", hp)
    return {"seat": seat, "cell": cell, "soldiers": [soldier], **more}


def squad(seat, cell, *soldiers, **more):
    return {"seat": seat, "cell": cell, "soldiers": list(soldiers or ["warrior"]), **more}


def hurt(kind, hp):
    return {"kind": kind, "hp": hp}


def trait(stat, amount, soldier=None):
    return {"stat": stat, "amount": amount, "soldier": soldier}


def at(
    drawing,
    *groups,
    dice=(),
    seats=2,
    options=None,
    content=None,
    gold=None,
    rules=None,
    **position,
):
    """A table at a drawn map. Unless `clans` is given, their sure foundations are behind them.

    Unless a version of the `rules` is given, it has the newest but for C32, so that a test can stop
    in any phase.
    """
    position = {
        "map": drawing.strip().splitlines(),
        "groups": list(groups),
        "clans": [{"gold": gold, "reveals": 4}] * seats,
        **position,
    }
    given = {"options": options, "seats": seats, "dice": dice, "content": content}
    table = LocalMatch("clans", position=position, rules=rules or 1, **given)
    if rules is None:
        table.state.rulings = ASKING
    return table


def army_at(drawing, *groups, **more):
    return at(drawing, *groups, phase="army", **more)


def fight(attackers, defenders, **more):
    """A battle in which seat 0 has just attacked 0,2 from 0,1."""
    sides = squad(0, (0, 1), *attackers), squad(1, (0, 2), *defenders)
    table = army_at("#0 . . .", *sides, **more)
    table.play(0, MoveGroup(1, (0, 2)))
    return table


def act(table, command):
    """Play a command for the seat that is being asked."""
    return table.play(table.waiting[0], command)


def end_phases(table, count=1):
    return [event for _ in range(count) for event in act(table, EndPhase())]


def guard_out_the_round(table):
    return [event for _ in list(table.state.battle.queue) for event in act(table, Guard())]


def reach(table, group):
    """The cells that a group may move to."""
    legal = table.legal(table.waiting[0])
    return {each.to for each in legal if isinstance(each, MoveGroup) and each.group == group}


def hps(table, group):
    return [soldier.hp for soldier in table.state.groups[group].soldiers]


def gold_of(table):
    return [clan.gold for clan in table.state.clans]


def results(happened):
    return [event.result for event in of_type(happened, events.BattleResolved)]


def crowded(seats):
    """Armies of every type within a move of each other, which random play seldom brings about."""
    rows = ["#0 B0 I0+ . _ . I1+ B1 #1", "H0+ C0 M0 . $ . M1 Z1 W1", "_0 . . . . . . . _1"]
    groups = [
        squad(0, (1, 3), "warrior", "crossbowman", "priest", barracks=(0, 1)),
        squad(1, (1, 5), "warrior", "berserker", "engineer", barracks=(0, 7)),
        squad(1, (0, 8), "priest"),
        team(0, (2, 3)),
        team(1, (2, 5)),
    ]
    extra = [("#2 B2 I2 .", (3, 3)), ("? ? ? M3 . B3 I3 #3", (4, 4))]
    for seat, (row, cell) in zip(range(2, seats), extra, strict=False):
        rows.append(row)
        groups.append(squad(seat, cell, "berserker", "engineer"))
    clans = [{"faction": name, "gold": 30} for name in list(SHIPPED.factions)[:seats]]
    return {"map": rows, "groups": groups, "clans": clans, "turn": 23}
