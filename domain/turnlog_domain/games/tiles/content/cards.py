"""Cards and their abilities (T2, T15 to T25).

To add an ability, name it in `Kind` (in `Counted` if it has a counter, with odds under `rounds` in
pack.toml) and give its text in `faces`. Then act on it in `rules.turn` (as it is placed),
`rules.fight` (in a fight) or `rules.counters` (as a turn starts). Generated decks deal every kind,
so a new one changes the deal, and needs a new rules version. Stored packs have no odds for it, and
must still load, so `pack.py` may not demand those.

If it makes something new happen, add an event to `events.py`, fold it in `evolve.py`, and tell it
in the front's `telling.py`. The browser draws it from the front's `table/icons.js`.
"""

from collections.abc import Iterator
from typing import Annotated, Literal, get_args

from msgspec import Meta

from turnlog_domain.games.tiles.board import Side
from turnlog_domain.kernel import Data, Fault

Counted = Literal["Shadow", "Berserker", "Spy", "Traitor", "Phantom"]
Kind = Literal[Counted, "Sage", "Mace", "Wall", "Magnet", "Renegade", "Vampire"]
COUNTED: tuple[Kind, ...] = get_args(Counted)
KINDS: tuple[Kind, ...] = get_args(Kind)

TOP_LEVEL = 5
SACRIFICE_LEVEL = 4
HIGHEST_SIDE = 10
MAX_ROUNDS = 3
MAX_SHADOW_ROUNDS = 2

Value = Annotated[int, Meta(ge=0, le=99)]


class Ability(Data, frozen=True, omit_defaults=True):
    type: Kind
    rounds: Annotated[int, Meta(ge=0, le=99)] | None = None
    sides: tuple[Side, ...] = ()


class Card(Data, frozen=True, omit_defaults=True):
    level: Annotated[int, Meta(ge=1, le=TOP_LEVEL)]
    sides: tuple[Value, Value, Value, Value]
    abilities: Annotated[tuple[Ability, ...], Meta(max_length=2)] = ()
    id: Annotated[str, Meta(max_length=64)] = ""

    def has(self, kind: Kind) -> bool:
        return any(ability.type == kind for ability in self.abilities)

    @property
    def hidden_for(self) -> int:
        """The number of rounds for which the card lies face down: 0 unless it is a Spy."""
        return sum(ability.rounds or 0 for ability in self.abilities if ability.type == "Spy")


def may_pair(one: Kind, other: Kind) -> bool:
    """Whether one card may have both abilities (T2)."""
    if one == other:
        return one == "Wall"
    return {one, other} not in ({"Spy", "Traitor"}, {"Spy", "Magnet"})


def ability_faults(card: Card) -> Iterator[Fault]:
    """What is wrong with a card's abilities. Unlike a deck's limits, this binds scenarios too."""
    for index, ability in enumerate(card.abilities):
        place = f"abilities[{index}]"
        if (ability.type in COUNTED) != (ability.rounds is not None):
            needs = "needs" if ability.type in COUNTED else "takes no"
            yield Fault(place, f"{ability.type} {needs} `rounds` (T14)")
        if ability.type != "Wall" and ability.sides:
            yield Fault(place, f"{ability.type} takes no `sides` (T19)")
        if ability.type == "Wall" and not 1 <= len({*ability.sides}) == len(ability.sides) <= 2:
            yield Fault(place, "a Wall names one or two different sides (T19)")
    kinds = [ability.type for ability in card.abilities]
    if len(kinds) == 2 and not may_pair(*kinds):
        yield Fault("abilities", f"{kinds[0]} is never paired with {kinds[1]} (T2)")
