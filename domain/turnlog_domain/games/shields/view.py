"""What one viewer may see of the position (S7, S8, S14, S15, S23)."""

from typing import Literal

from turnlog_domain.games.shields.board import LANDS, SEATS, SPACES, STRONGHOLDS, Space, home_of
from turnlog_domain.games.shields.content.faces import Face, GuardianFace
from turnlog_domain.games.shields.rules import ending, matchup, movement, organise
from turnlog_domain.games.shields.state import (
    Assault,
    Battle,
    Fate,
    Phase,
    Role,
    Side,
    Stage,
    State,
)
from turnlog_domain.kernel import Data, Viewer

SpaceKind = Literal["stronghold", "land"]


class StackView(Data, frozen=True):
    """`creatures` and `vitality` are null for a stack that the viewer may only count."""

    seat: int
    count: int
    shield: str | None
    turned: bool
    creatures: tuple[str, ...] | None = None
    vitality: int | None = None


class GroundView(Data, frozen=True):
    owner: int
    card: str | None
    face_down: bool


class SpaceView(Data, frozen=True):
    space: Space
    kind: SpaceKind
    home: int
    """The seat on whose half of the board it lies."""
    owner: int
    terrain: GroundView | None
    stacks: tuple[StackView, ...]


class PlayerView(Data, frozen=True):
    guardian: GuardianFace
    stones: int
    hand: int
    deck: int
    top: str | None
    discards: tuple[str, ...]
    unseen_discards: int
    trophies: tuple[str, ...]
    bare: tuple[Space, ...]
    organised: bool


class FighterView(Data, frozen=True):
    card: str
    role: Role
    fate: Fate
    pressure: int


class SideView(Data, frozen=True):
    """`count` is the size of the combat hand. Only its own seat sees `waiting` and `pick`."""

    count: int
    line: tuple[FighterView, ...]
    front: int
    aid: tuple[str, ...]
    chosen: bool
    waiting: tuple[str, ...] | None = None
    pick: str | None = None


class BattleView(Data, frozen=True):
    space: Space
    attacker: int
    fallbacks: tuple[Space, ...]
    stage: Stage
    to_act: int
    passes: int
    sides: tuple[SideView, ...]
    strengths: tuple[int, ...] | None
    """Of the two creatures that face each other now, with all that has been added so far."""
    loser: int | None


class AssaultView(Data, frozen=True):
    attacker: int
    count: int
    facing: str | None
    met: tuple[str, ...]
    beaten: tuple[str, ...]
    boost: int


class View(Data, frozen=True):
    seat: Viewer
    round: int
    last_round: int
    phase: Phase
    to_move: int | None
    """While shields move, the seat that turns one next."""
    undecided: tuple[int, ...]
    scores: tuple[int, ...]
    """The lands that each seat owns."""
    board: tuple[SpaceView, ...]
    players: tuple[PlayerView, ...]
    battle: BattleView | None
    assault: AssaultView | None
    hand: tuple[str, ...]
    unseen_discards: tuple[str, ...]
    may_take_back: bool
    cards: dict[str, Face]
    """What is printed on each card that the rest of this view names."""
    taken_back: int = 0
    """How often the viewer has picked up a stronghold while organising this round (S27)."""


def view(state: State, viewer: Viewer) -> View:
    own = None if viewer is None else state.players[viewer]
    board = tuple(_space(state, space, viewer) for space in SPACES)
    players = tuple(_player(state, seat, viewer) for seat in SEATS)
    battle = _battle(state, state.battle, viewer) if state.battle else None
    assault = _assault(state.assault) if state.assault else None
    screen = own.screen if own else None
    hand = tuple(own.hand) if own else ()
    unseen = tuple(own.unseen) if own else ()
    named = {*hand, *unseen, *_named(board, players, battle, assault)}
    faces = state.content.beginner_faces if state.options.beginner else state.content.faces
    return View(
        seat=viewer,
        round=state.round,
        last_round=state.options.rounds,
        phase=state.phase,
        to_move=movement.mover(state) if state.phase == "move" else None,
        undecided=tuple(state.undecided),
        scores=ending.points(state),
        board=board,
        players=players,
        battle=battle,
        assault=assault,
        hand=hand,
        unseen_discards=unseen,
        may_take_back=bool(screen and not (screen.done or organise.no_taking_back(state, screen))),
        cards={name: face for name, face in faces.items() if name in named},
        taken_back=screen.taken_back if screen else 0,
    )


def _space(state: State, space: Space, viewer: Viewer) -> SpaceView:
    terrain = None
    if ground := state.grounds.get(space):
        shown = not ground.face_down or ground.owner == viewer
        terrain = GroundView(ground.owner, ground.card if shown else None, ground.face_down)
    stacks = tuple(stack for seat in SEATS if (stack := _stack(state, seat, space, viewer)))
    kind: SpaceKind = "land" if space in LANDS else "stronghold"
    return SpaceView(space, kind, home_of(space), state.owner(space), terrain, stacks)


def _stack(state: State, seat: int, space: Space, viewer: Viewer) -> StackView | None:
    player = state.players[seat]
    if player.screen and seat != viewer and space in STRONGHOLDS[seat]:
        before = next((each for each in player.screen.strongholds if each.space == space), None)
        return StackView(seat, before.creatures, before.shield, turned=False) if before else None
    stack = player.stacks.get(space)
    if stack is None:
        return None
    public = (seat, len(stack.creatures), stack.shield, stack.turned)
    if seat != viewer:
        return StackView(*public)
    return StackView(*public, tuple(stack.creatures), state.content.vitality(stack.creatures))


def _player(state: State, seat: int, viewer: Viewer) -> PlayerView:
    player = state.players[seat]
    screen = None if seat == viewer else player.screen
    return PlayerView(
        guardian=state.content.guardian_faces[player.guardian],
        stones=player.stones,
        hand=screen.hand if screen else len(player.hand),
        deck=len(player.deck),
        top=player.deck[0] if player.top_shown else None,
        discards=tuple(player.discards),
        unseen_discards=screen.unseen if screen else len(player.unseen),
        trophies=tuple(player.trophies),
        bare=tuple(state.bare[seat]),
        organised=bool(player.screen and player.screen.done),
    )


def _battle(state: State, battle: Battle, viewer: Viewer) -> BattleView:
    so_far = matchup.settled(state) if battle.stage == "window" else None
    return BattleView(
        space=battle.space,
        attacker=battle.attacker,
        fallbacks=battle.fallbacks,
        stage=battle.stage,
        to_act=battle.to_act,
        passes=battle.passes,
        sides=tuple(_side(side, seat == viewer) for seat, side in enumerate(battle.sides)),
        strengths=so_far.strengths if so_far and so_far.by != "bribe" else None,
        loser=battle.loser,
    )


def _side(side: Side, own: bool) -> SideView:
    line = tuple(FighterView(each.card, each.role, each.fate, each.pressure) for each in side.line)
    public = (len(side.waiting), line, side.front, tuple(side.aid), side.chosen)
    return SideView(*public, tuple(side.waiting), side.pick) if own else SideView(*public)


def _assault(assault: Assault) -> AssaultView:
    shown = (assault.facing, tuple(assault.met), tuple(assault.beaten))
    return AssaultView(assault.attacker, len(assault.waiting), *shown, assault.boost)


def _named(
    board: tuple[SpaceView, ...],
    players: tuple[PlayerView, ...],
    battle: BattleView | None,
    assault: AssaultView | None,
) -> list[str | None]:
    names: list[str | None] = []
    for space in board:
        names.append(space.terrain.card if space.terrain else None)
        for stack in space.stacks:
            names += (stack.shield, *(stack.creatures or ()))
    for player in players:
        names += (player.top, *player.discards, *player.trophies)
    for side in battle.sides if battle else ():
        names += (fighter.card for fighter in side.line)
    return [*names, assault.facing, *assault.met] if assault else names
