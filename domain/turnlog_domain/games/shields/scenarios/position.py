"""A scenario's position: the start of any phase, or of a battle. Pairs are by seat."""

from collections.abc import Iterable, Iterator
from typing import Annotated

from msgspec import Meta

from turnlog_domain.games.shields import events
from turnlog_domain.games.shields.board import LANDS, NEIGHBOURS, SEATS, SPACES, Space
from turnlog_domain.games.shields.content.cards import Amount, Creature, Printed, Shield, Terrain
from turnlog_domain.games.shields.content.pack import MAX_CARDS, ShieldsContent, ShieldsSetup
from turnlog_domain.games.shields.evolve_battle import fold
from turnlog_domain.games.shields.rules.ending import TROPHIES_TO_WIN
from turnlog_domain.games.shields.state import Ground, Phase, Player, Stack, State
from turnlog_domain.games.shields.versions import VERSIONS
from turnlog_domain.kernel import Data, Fault, reject, unknown

SeatNumber = Annotated[int, Meta(ge=0, le=1)]
Pile = Annotated[tuple[str, ...], Meta(max_length=MAX_CARDS)]


class GivenPlayer(Data, frozen=True):
    guardian: str | None = None
    stones: Amount | None = None
    hand: Pile = ()
    deck: Pile = ()
    discards: Pile = ()
    trophies: Annotated[tuple[str, ...], Meta(max_length=TROPHIES_TO_WIN - 1)] = ()


class GivenStack(Data, frozen=True):
    seat: SeatNumber
    space: Space
    creatures: Annotated[tuple[str, ...], Meta(min_length=1, max_length=MAX_CARDS)]
    shield: str | None = None
    turned: bool = False


class GivenTerrain(Data, frozen=True):
    seat: SeatNumber
    space: Space
    card: str
    face_down: bool = False


class GivenBattle(Data, frozen=True):
    space: Space
    attacker: SeatNumber
    came_from: Annotated[tuple[Space, ...], Meta(min_length=1, max_length=2)]
    """The attacker's way back: the space that it came from, then where its move began (S20)."""


class Position(Data, frozen=True):
    round: Annotated[int, Meta(ge=1)] = 1
    phase: Phase = "move"
    to_move: SeatNumber = 0
    players: Annotated[tuple[GivenPlayer, ...], Meta(min_length=2, max_length=2)] = (
        GivenPlayer(),
        GivenPlayer(),
    )
    stacks: tuple[GivenStack, ...] = ()
    terrain: tuple[GivenTerrain, ...] = ()
    battle: GivenBattle | None = None


def arrange(setup: ShieldsSetup, position: Position) -> State:
    reject(_faults(setup, position))
    players = [_player(setup.content, given) for given in position.players]
    for given in position.stacks:
        # The terrain phase opens by itself once every shield is turned.
        turned = given.shield is not None and (given.turned or position.phase == "terrain")
        players[given.seat].stacks[given.space] = Stack(
            sorted(given.creatures), given.shield, turned
        )
    state = State(
        setup.content,
        setup.options,
        VERSIONS[setup.rules],
        players,
        grounds={
            each.space: Ground(each.seat, each.card, each.face_down) for each in position.terrain
        },
        round=position.round,
        phase="move" if position.phase == "terrain" else position.phase,
        undecided=list(SEATS) if position.phase == "redraw" else [],
        to_move=position.to_move,
    )
    if position.phase == "organise":
        fold(state, events.OrganisingBegan(position.round))
    if battle := position.battle:
        fold(state, events.ShieldTurned(battle.attacker, battle.space))
        fold(state, events.BattleBegan(battle.space, battle.attacker, battle.came_from))
    return state


def _player(content: ShieldsContent, given: GivenPlayer) -> Player:
    guardian = content.guardians[given.guardian] if given.guardian else content.pack.guardians[0]
    return Player(
        guardian.name,
        stones=guardian.stones if given.stones is None else given.stones,
        deck=list(given.deck),
        hand=sorted(given.hand),
        discards=list(given.discards),
        trophies=list(given.trophies),
    )


def _faults(setup: ShieldsSetup, position: Position) -> Iterator[Fault]:
    content = setup.content
    if position.round > setup.options.rounds:
        yield Fault("round", f"the match ends after round {setup.options.rounds} (S26)")
    if position.phase == "redraw" and position.round > 1:
        yield Fault("phase", "the redraw comes before round 1 (S3)")
    for seat, player in enumerate(position.players):
        yield from (fault.under(f"players[{seat}]") for fault in _player_faults(content, player))
    yield from _stack_faults(content, position)
    yield from _terrain_faults(content, position.terrain)
    if position.battle:
        yield from (fault.under("battle") for fault in _battle_faults(position, position.battle))


def _player_faults(content: ShieldsContent, player: GivenPlayer) -> Iterator[Fault]:
    if player.guardian is not None and player.guardian not in content.guardians:
        yield Fault("guardian", unknown("Guardian", player.guardian, content.guardians))
    yield from _pile_faults(content, "hand", player.hand)
    yield from _pile_faults(content, "deck", player.deck)
    yield from _pile_faults(content, "discards", player.discards)
    yield from _pile_faults(content, "trophies", player.trophies, Shield)


def _stack_faults(content: ShieldsContent, position: Position) -> Iterator[Fault]:
    filled: set[tuple[int, Space]] = set()
    contested = position.battle.space if position.battle else None
    for index, stack in enumerate(position.stacks):
        place = f"stacks[{index}]"
        if stack.space not in SPACES:
            yield Fault(f"{place}.space", "is off the board: rows are 0 to 3, columns 0 to 2 (S2)")
        elif (stack.seat, stack.space) in filled:
            yield Fault(f"{place}.space", "a seat has one stack on a space (S7)")
        elif (1 - stack.seat, stack.space) in filled and stack.space != contested:
            yield Fault(f"{place}.space", "enemies share a space only in a `battle` (S12)")
        filled.add((stack.seat, stack.space))
        yield from _pile_faults(content, f"{place}.creatures", stack.creatures, Creature)
        if stack.shield is not None:
            yield from _name_faults(content, f"{place}.shield", stack.shield, Shield)
        if stack.turned and not (stack.shield and position.phase in ("move", "terrain")):
            yield Fault(f"{place}.turned", "only a shield is turned, once movement begins (S10)")


def _terrain_faults(content: ShieldsContent, terrain: Iterable[GivenTerrain]) -> Iterator[Fault]:
    bare = set(LANDS)
    for index, given in enumerate(terrain):
        if given.space not in bare:
            yield Fault(f"terrain[{index}].space", "is not a land, or has terrain already (S23)")
        bare.discard(given.space)
        kind = Printed if given.face_down else Terrain
        yield from _name_faults(content, f"terrain[{index}].card", given.card, kind)


def _battle_faults(position: Position, battle: GivenBattle) -> Iterator[Fault]:
    there = {stack.seat: stack for stack in position.stacks if stack.space == battle.space}
    if position.phase != "move":
        yield Fault("", "battles are fought in the phase `move` (S12)")
    if len(there) < len(SEATS):
        yield Fault("space", "needs a stack of each seat (S12)")
    elif there[battle.attacker].shield is None:
        yield Fault("attacker", "has no shield there, so it cannot have moved (S10)")
    steps = zip((battle.space, *battle.came_from), battle.came_from, strict=False)
    if battle.space in battle.came_from or any(b not in NEIGHBOURS.get(a, ()) for a, b in steps):
        yield Fault("came_from", "must lead away from the battle, a step at a time (S11)")


def _pile_faults(
    content: ShieldsContent, place: str, names: Iterable[str], kind: type[Printed] = Printed
) -> Iterator[Fault]:
    for index, name in enumerate(names):
        yield from _name_faults(content, f"{place}[{index}]", name, kind)


def _name_faults(
    content: ShieldsContent, place: str, name: str, kind: type[Printed]
) -> Iterator[Fault]:
    if not isinstance(content.cards.get(name), kind):
        noun = "card" if kind is Printed else kind.__name__.lower()
        names = (card.name for card in content.pack.cards if isinstance(card, kind))
        yield Fault(place, unknown(noun, name, names))
