"""A scenario's position, zone by zone: a turn that has begun, with nothing yet played in it."""

from collections.abc import Collection, Iterator
from typing import Annotated, Literal

from msgspec import Meta

from turnlog_domain.games.duel.content.cards import Equipment, Terrain
from turnlog_domain.games.duel.content.pack import DuelContent, DuelSetup
from turnlog_domain.games.duel.rules.stats import field_stats
from turnlog_domain.games.duel.state import Fighter, Player, State
from turnlog_domain.kernel import Data, Fault, ListReader, Text, reject, unknown

Pile = Annotated[tuple[Annotated[str, Meta(max_length=200)], ...], Meta(max_length=500)]
"""Lines as in a deck list, such as `3x Name`, with the top card first."""
Names = Annotated[tuple[Text, ...], Meta(max_length=10)]

_PILES = ("deck", "shields", "hand", "energy", "tapped", "graveyard")


class Placed(Data, frozen=True):
    """A fighter. `hp` and `eg` are what it has left, and it is unhurt and fresh without them."""

    card: Text
    hp: Annotated[int, Meta(ge=1)] | None = None
    eg: Annotated[int, Meta(ge=0)] | None = None
    tapped: bool = False
    equipment: Names = ()


class Zones(Data, frozen=True):
    deck: Pile = ()
    shields: Pile = ()
    hand: Pile = ()
    energy: Pile = ()
    tapped: Pile = ()
    graveyard: Pile = ()
    field: Annotated[tuple[Placed, ...], Meta(max_length=10)] = ()
    secrets: Names = ()
    terrain: Text | None = None


class Position(Data, frozen=True):
    """Fighters are numbered from 1 in the order given, seat 0's first."""

    sides: tuple[Zones, Zones]
    to_move: Literal[0, 1] = 0
    turn: Annotated[int, Meta(ge=1, le=10_000)] = 2
    energy_placed: bool = False


def arrange(setup: DuelSetup, position: Position) -> State:
    content = setup.content
    reject(
        fault.under(f"sides[{seat}]")
        for seat, zones in enumerate(position.sides)
        for fault in _zone_faults(content, zones)
    )
    players = [_player(content, zones) for zones in position.sides]
    state = State(
        content, setup.rules, players, position.turn, position.to_move, position.energy_placed
    )
    for seat, zones in enumerate(position.sides):
        for placed in zones.field:
            state.arrivals += 1
            fighter = Fighter(state.arrivals, seat, placed.card, tapped=placed.tapped)
            fighter.equipment = placed.equipment
            players[seat].field.append(fighter)
    _set_hp_and_eg(state, position)
    return state


def _player(content: DuelContent, zones: Zones) -> Player:
    def cards(pile: Pile) -> list[str]:
        return list(ListReader(content.cards).read(pile).cards)

    return Player(
        deck=cards(zones.deck),
        shields=cards(zones.shields),
        hand=sorted(cards(zones.hand)),
        energy=cards(zones.energy),
        tapped=cards(zones.tapped),
        secrets=sorted(zones.secrets),
        terrain=zones.terrain,
        graveyard=cards(zones.graveyard),
    )


def _set_hp_and_eg(state: State, position: Position) -> None:
    """Apply the given HP and EG. This comes last, as their maximums depend on the field."""
    stats, faults = field_stats(state), []
    for seat, zones in enumerate(position.sides):
        for index, placed in enumerate(zones.field):
            fighter = state.players[seat].field[index]
            hp, eg = stats[fighter.id]["hp"], stats[fighter.id]["eg"]
            fighter.wounds = 0 if placed.hp is None else hp - placed.hp
            fighter.eg_used = 0 if placed.eg is None else eg - placed.eg
            place = f"sides[{seat}].field[{index}]"
            if fighter.wounds < 0 or not hp:
                faults.append(Fault(f"{place}.hp", f"{placed.card} has at most {hp} HP here"))
            if fighter.eg_used < 0:
                faults.append(Fault(f"{place}.eg", f"{placed.card} has at most {eg} EG here"))
    reject(faults)


def _zone_faults(content: DuelContent, zones: Zones) -> Iterator[Fault]:
    def check(place: str, kind: str, name: str, names: Collection[str]) -> Iterator[Fault]:
        if name not in names:
            yield Fault(place, unknown(kind, name, names))

    cards = content.pack.cards
    equipment = [card.name for card in cards if isinstance(card, Equipment)]
    terrains = [card.name for card in cards if isinstance(card, Terrain)]
    piles = ListReader(content.cards)
    for pile in _PILES:
        yield from (fault.under(pile) for fault in piles.read(getattr(zones, pile)).unclear)
    for index, placed in enumerate(zones.field):
        yield from check(f"field[{index}].card", "fighter", placed.card, content.fighters)
        for name in placed.equipment:
            yield from check(f"field[{index}].equipment", "equipment", name, equipment)
    for index, name in enumerate(zones.secrets):
        yield from check(f"secrets[{index}]", "secret", name, content.secrets)
    if zones.terrain:
        yield from check("terrain", "terrain", zones.terrain, terrains)
