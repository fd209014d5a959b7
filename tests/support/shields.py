"""A small pack and short ways to set out and play shields, so that tuning breaks no rule test.

A plain creature is named by its class and vitality: M5 is a Mortal, E5 an Elemental and X5 an
External. Spaces go by the names that the front end gives them, seat 0's strongholds in row 1.
"""

import msgspec

from tests.support.tables import as_json, of_type, only
from turnlog import catalog
from turnlog.testing import LocalMatch
from turnlog_domain.games.shields import events
from turnlog_domain.games.shields.board import SPACES
from turnlog_domain.games.shields.commands import MoveShield, Pass, PickCreature
from turnlog_domain.games.shields.content.pack import ShieldsContent
from turnlog_domain.games.shields.versions import VERSIONS
from turnlog_domain.kernel.content.scenario import Scenario

GAME = catalog.game_named("shields")
SHIPPED = catalog.shipped_pack(GAME)

A1, B1, C1, A2, B2, C2, A3, B3, C3, A4, B4, C4 = SPACES
CLASSES = {"M": "Mortal", "E": "Elemental", "X": "External"}


def creature(name, number, nature="Mortal", **printed):
    return {"kind": "creature", "name": name, "number": number, "nature": nature, **printed}


def spell(name, *text, kind="spell"):
    return {"kind": kind, "name": name, "number": 1, "text": list(text)}


PACK = {
    "guardians": [
        {"name": "Warden", "vitality": 15, "draw": 3, "stones": 4, "ahead": -1, "behind": 2},
        {"name": "Seer", "vitality": 20, "draw": 5, "stones": 1},
    ],
    "cards": [
        *(creature(f"{key}{n}", n, name) for key, name in CLASSES.items() for n in range(1, 31)),
        *(creature(f"{name} Hunter", 5, name, bonus=2) for name in CLASSES.values()),
        creature("Captain", 8, command=4),
        creature("Corporal", 3, command=4),
        creature("Archer", 2, ranged=3),
        creature("Drunk", 9, likes=["beer"]),
        creature(
            "Reaper", 4, "External", likes=["gold"], text=[{"do": "destroy", "against": "Mortal"}]
        ),
        {"kind": "shield", "name": "Shield", "number": 3},
        {"kind": "terrain", "name": "Plain", "number": 4},
        {"kind": "terrain", "name": "Hill", "number": 4, "bonus": 2},
        {"kind": "terrain", "name": "Spring", "number": 4, "bonus": 2, "favours": "Elemental"},
        *(
            {"kind": "bribe", "name": t.title(), "number": 7, "taste": t}
            for t in ("beer", "gold", "charm")
        ),
        spell("Boost", {"do": "boost", "by": 3}),
        spell("Curse", {"do": "weaken", "by": 9}),
        spell("Doom", {"do": "destroy"}),
        spell("Snare", {"do": "destroy", "up_to": 5}),
        spell("Charge", {"do": "boost", "by": 4, "when": "attacking"}),
        spell("Amulet", {"do": "protect"}, kind="item"),
    ],
    "decks": [
        {"name": "Mixed", "guardian": "Seer", "cards": ["25 Shield", "25 Plain", "5 M5"]},
        {"name": "Shieldless", "guardian": "Warden", "cards": ["45 Plain", "5 M5", "5 M6"]},
    ],
}
CONTENT = ShieldsContent.load(PACK)
ASKING = msgspec.structs.replace(VERSIONS[GAME.rules[-1]], skips_evident_answers=False)


def stack(seat, space, creatures="M5", shield="Shield", **more):
    names = creatures.split() if isinstance(creatures, str) else creatures
    return {"seat": seat, "space": space, "creatures": names, "shield": shield, **more}


def ground(seat, space, card="Plain", **more):
    return {"seat": seat, "space": space, "card": card, **more}


def at(*stacks, first=None, second=None, options=None, dice=(), rules=None, **position):
    """A table with these stacks. `first` and `second` describe the two players.

    Unless a version of the `rules` is given, it has the newest but for S36, so that a test can stop
    at any question.
    """
    position |= {"stacks": list(stacks), "players": [first or {}, second or {}]}
    given = {"options": options, "dice": dice, "content": CONTENT, "rules": rules or 1}
    table = LocalMatch("shields", position=as_json(position), **given)
    if rules is None:
        table.state.rulings = ASKING
    return table


def fight(attackers, defenders, *others, hands=("", ""), commanders=(None, None), **position):
    """Seat 0 has attacked B3 from B2. Unless `commanders` is None, they have been picked."""
    table = at(
        stack(0, B3, attackers),
        stack(1, B3, defenders),
        *others,
        battle={"space": B3, "attacker": 0, "came_from": [B2]},
        **{"first": {"hand": hands[0].split()}, "second": {"hand": hands[1].split()}, **position},
    )
    for seat, card in enumerate(commanders or ()):
        table.play(seat, PickCreature(card) if card else Pass())
    return table


def pick_no_commanders(table):
    table.play(0, Pass())
    table.play(1, Pass())


def pair(table, first, second):
    table.play(0, PickCreature(first))
    return table.play(1, PickCreature(second))


def pass_window(table):
    """Pass until the match-up is settled, and return the events of the last pass."""
    while not of_type(told := table.play(table.waiting[0], Pass()), events.MatchUpSettled):
        pass
    return told


def match_up(table, first, second):
    pair(table, first, second)
    return pass_window(table)


def move(table, seat, origin, *path):
    return table.play(seat, MoveShield(origin, path))


def settling(told):
    return only(told, events.MatchUpSettled)


def asking(table):
    """The name of the question, and the seats that it is put to."""
    return type(table.step).__name__, list(table.waiting)


def creatures(table, seat, space):
    found = table.state.players[seat].stacks.get(space)
    return found.creatures if found else None


def shipped_scenario(name):
    file = catalog.scenarios()[f"shields:{name}"]
    return msgspec.json.decode(file.read_bytes(), type=Scenario)
