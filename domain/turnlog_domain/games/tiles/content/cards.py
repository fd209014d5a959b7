"""Cards and their abilities (T2, T15 to T25).

To add an ability:

1. Name it in `Kind`, give its text in `faces`, and its rule in rulebook.md.
2. Act on it in `rules.turn` (as it is placed), `rules.fight` (in a fight) or `rules.counters` (as a
   turn starts). If something new happens, add it to `events.py`, and fold it in `evolve.py`.
3. If it has a counter, name it in `Counted`, give it odds under `rounds` in pack.toml, and end it
   in `rules.counters`, with an event whose fold removes the counter. Stored packs lack those odds
   and must still load, so exempt it from the check in `pack.py`.
4. `decks.generate` deals every kind, so old matches would no longer verify. Add a rules version in
   `versions.py` with the kinds that it deals, and pass those to `generate`.
5. In the front, draw it in `table/icons.js`, and tell any new event in `telling.py`.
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
