"""Abilities in English, as they are printed on a card."""

from turnlog_domain.games.tiles.cards import Ability, Kind
from turnlog_domain.kernel.contract.prose import counted

_EFFECTS: dict[Kind, str] = {
    "Shadow": "only a Renegade can flip it for {rounds}",
    "Berserker": "+1 on every side for {rounds}",
    "Sage": "gains +1 on a random side every round",
    "Mace": "fights through one wall, but not through two",
    "Wall": "stops fights across its {sides}",
    "Spy": "lies face down for {rounds}, then is revealed and fights",
    "Magnet": "the next seat must place beside it, unless it sacrifices",
    "Traitor": "shows the next seat's colour for {rounds}, then turns to its player's and fights",
    "Renegade": "ignores Shadows, Berserkers, Maces, Magnets and Vampires",
    "Vampire": "neighbours of another colour have −1 on every side",
    "Phantom": "leaves the board after {rounds}",
}


def describe(ability: Ability) -> str:
    sides = f"{' and '.join(ability.sides)} {'edge' if len(ability.sides) == 1 else 'edges'}"
    rounds = counted(ability.rounds or 0, "round")
    effect = _EFFECTS[ability.type].format(rounds=rounds, sides=sides)
    return f"{ability.type}: {effect}."
