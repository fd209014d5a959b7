"""Battles between squads whose numbers each test states, so that tuning the pack breaks none."""

import json

from tests.support.tables import of_type
from turnlog import catalog
from turnlog.testing import LocalMatch
from turnlog_domain.games.hexwar.board.hexes import named
from turnlog_domain.games.hexwar.commands import EndPhase, Face, SelectSquad
from turnlog_domain.games.hexwar.content.army import FORMATS
from turnlog_domain.games.hexwar.content.pack import HexwarContent
from turnlog_domain.games.hexwar.events import AttackRolled
from turnlog_domain.games.hexwar.scenarios.position import Placed

GAME = catalog.game_named("hexwar")
SHIPPED = catalog.shipped_pack(GAME)
HEAD_START = FORMATS[1250].head_start
"""What seat 0, which begins, has before it takes anything (H35)."""

PLAIN = {
    "role": "line",
    "points": 10,
    "move": 3,
    "health": 1,
    "toughness": 4,
    "morale": 4,
    "melee": {"hit": 4},
}
BOW = {"hit": 4, "range": 6}
CAPTAIN = {"name": "Captain", "points": 25, "health": 2, "attacks": 3}

SPELLS = [
    {"name": "Bolt", "number": 7, "range": 4, "effect": {"type": "Blast", "dice": 2}},
    {"name": "Balm", "number": 5, "range": 4, "effect": {"type": "Mend", "health": 2}},
    {
        "name": "Mud",
        "number": 5,
        "range": 4,
        "effect": {"type": "Boost", "stat": "move", "by": -5, "turns": 2},
    },
]
SKILLS = [
    *(
        {"name": stat, "cost": 1, "effect": {"type": "Boost", "stat": stat, "by": 1, "turns": 2}}
        for stat in ("move", "hit", "might", "toughness", "morale")
    ),
    {"name": "Barrage", "cost": 2, "effect": {"type": "Blast", "dice": 1, "damage": 2}},
]


def ours(at, *, left=None, **given):
    """A squad of seat 0. Keywords are its profile's or its placing's; `left` is its pieces now."""
    placing = {
        key: given.pop(key) for key in Placed.__struct_fields__ if key in given and key != "pieces"
    }
    return PLAIN | given, {"seat": 0, "at": at, "pieces": left} | placing


def theirs(at, **given):
    return ours(at, seat=1, **given)


def rows(terrain, columns=16, height=13):
    return ["".join(terrain.get(named(c, r), ".") for c in range(columns)) for r in range(height)]


def barrier(symbol, column):
    """Terrain from the top of the map to the bottom."""
    return {f"{column}{row}": symbol for row in range(1, 14)}


def pack_of(profiles, *, armies=(), maps=None):
    faction = {"name": "Tests", "profiles": profiles, "skills": SKILLS}
    maps = maps or [{"name": "Plain", "rows": rows({})}]
    return HexwarContent.load(
        {"factions": [faction], "spells": SPELLS, "armies": list(armies), "maps": maps}
    )


def pack_data():
    return json.loads(SHIPPED.source)


def battle(*squads, phase="movement", terrain=None, dice=(), options=None, rules=None, **position):
    profiles = [profile | {"name": f"Unit {n}"} for n, (profile, _) in enumerate(squads)]
    position = {
        "squads": [placing | {"profile": f"Unit {n}"} for n, (_, placing) in enumerate(squads)],
        "map": {"name": "Test", "rows": rows(terrain or {})},
        "phase": phase,
        "command_points": [0, 0],
    } | position
    content = pack_of(profiles)
    return LocalMatch(
        "hexwar", position=position, options=options, dice=dice, content=content, rules=rules
    )


def moving(*squads, **given):
    """A battle in which squad 0 has been chosen to move."""
    table = battle(*squads, **given)
    table.play(0, SelectSquad(0))
    return table


def destinations(table, kind):
    return {command.to for command in table.legal(0) if isinstance(command, kind)}


def go(table, command, facing=None):
    """Send a destination and, if one is named, a facing. Returns the events of the last."""
    events = table.play(0, command)
    return table.play(0, Face(facing)) if facing else events


def skip_turn(table):
    """End phases until it is the other seat's turn, or the battle is over."""
    seat = table.state.active
    while not table.over and table.state.active == seat:
        table.play(seat, EndPhase())


def stages(events):
    """For each attack, its stages as (stage, need, faces)."""
    attacks = of_type(events, AttackRolled)
    return [[(roll.stage, roll.need, roll.faces) for roll in each.rolls] for each in attacks]


def shown(table, number):
    return table.view().squads[number]
