"""Small duels with cards made for the test, so that tuning the shipped pack breaks no rule test."""

from turnlog import catalog
from turnlog.testing import LocalMatch
from turnlog_domain.games.duel.commands import EndTurn
from turnlog_domain.games.duel.content.pack import DuelContent

GAME = catalog.game_named("duel")
SHIPPED = catalog.shipped_pack(GAME)
TYPES = ["Fire", "Poison", "Water", "Void"]


def effect(word, target=None, amount=None, **fields):
    given = {"effect": word, "target": target, "amount": amount, **fields}
    return {key: value for key, value in given.items() if value is not None}


def boost(target, stat, amount, **fields):
    return effect("boost", target, amount, stat=stat, **fields)


def passive(when, then):
    return {"when": when, "then": then}


def move(name, style="physical", element="Fire", cost=1, power=0, effects=()):
    numbers = {"cost": cost, "power": power}
    return {"name": name, "style": style, "element": element, **numbers, "effects": list(effects)}


def card(kind, name, types=("Fire",), cost=1, value=1, **fields):
    return {"kind": kind, "name": name, "types": list(types), "cost": cost, "value": value} | fields


def monster(name, *passives, kind="monster", **fields):
    """It has 10 HP, 5 EG and 3 Attack, and unless given one, a passive that reaches nobody."""
    stats = {"hp": 10, "eg": 5, "attack": 3, "defence": 0, "arcane": 0, "wisdom": 0}
    idle = passive("always", boost("other_allies", "wisdom", 1, only="Void"))
    abilities = {"passives": list(passives) or [idle], "moves": [move("Jab")]}
    return card(kind, name, **stats | abilities | fields)


def spell(name, *effects, **fields):
    return card("spell", name, effects=list(effects), **fields)


def secret(name, answers, *effects, **fields):
    return card("secret", name, answers=answers, effects=list(effects), **fields)


def equipment(name, *passives):
    return card("equipment", name, passives=list(passives))


def terrain(name, *passives):
    return card("terrain", name, passives=list(passives))


FILLERS = [f"Filler {letter}" for letter in "ABCDEFGHIJKLM"]
STOCK = [
    *(monster(name) for name in ["Pawn", *FILLERS]),
    monster("Chief", passive("always", boost("other_allies", "attack", 1)), kind="hero"),
    spell("Well", effect("draw"), types=TYPES, value=20),
    spell("Spare", effect("draw"), value=0),
    spell("Zap", effect("damage", "enemy", 2)),
    secret("Parry", "attack", effect("cancel")),
    secret("Foil", "secret", effect("cancel")),
    equipment("Sword", passive("always", boost("self", "attack", 2))),
    terrain("Arena", passive("always", boost("everyone", "attack", 1))),
]


def pack(*cards):
    ready = {"name": "Plain", "cards": [f"4x {name}" for name in FILLERS[:10]]}
    return {"types": TYPES, "cards": [*cards, *STOCK], "decks": [ready]}


def duel(*cards, ours=(), theirs=(), dice=(), content=None, rules=None, **position):
    """Seat 0 is to move. A side has a deck, five shields and 20 tapped energy unless told."""
    usual = {"deck": FILLERS[:10], "shields": FILLERS[:5], "tapped": ["Well"]}
    usual["energy"] = ["Spare"]  # While it is untapped, the turn does not end by itself (D26).
    sides = [({} if content else usual) | dict(zones) for zones in (ours, theirs)]
    for side in sides:
        side["field"] = [{"card": f} if isinstance(f, str) else f for f in side.get("field", ())]
    content = content or DuelContent.load(pack(*cards))
    return LocalMatch(
        "duel", position={"sides": sides, **position}, dice=dice, content=content, rules=rules
    )


def side(table, seat):
    """As the seat itself sees it."""
    return table.view(seat).sides[seat]


def fighter(table, number):
    return next((f for each in table.view().sides for f in each.field if f.id == number), None)


def hp(table):
    """Of every fighter on the field, by its number."""
    return {f.id: f.hp for each in table.view().sides for f in each.field}


def end_turns(table, count=1):
    return [event for _ in range(count) for event in table.play(table.state.to_move, EndTurn())]
