"""What one viewer may see of the position (T12, T15, T20)."""

from collections.abc import Sequence
from typing import Literal

from msgspec import structs

from turnlog_domain.games.tiles.board import SIDES, Cell, Edge, Mode, Sides
from turnlog_domain.games.tiles.content.cards import Kind
from turnlog_domain.games.tiles.content.faces import Face, face
from turnlog_domain.games.tiles.rules import ending, fight, turn
from turnlog_domain.games.tiles.state import NO_GAINS, Player, State, Tile
from turnlog_domain.kernel import Data, Viewer, score

Shift = Literal["above", "below", "printed"]

_AS_PRINTED: tuple[Shift, ...] = ("printed", "printed", "printed", "printed")


class TileView(Data, frozen=True):
    """`card`, `values`, `shifts` and `gains` are null for a card that the viewer may not see."""

    cell: Cell
    owner: int
    played_by: int
    counters: dict[Kind, int]
    face_down: bool
    shadowed: bool = False
    card: Face | None = None
    values: tuple[int, ...] | None = None
    shifts: tuple[Shift, ...] | None = None
    gains: Sides | None = None


class PlayerView(Data, frozen=True):
    hand: int
    deck: int
    discards: tuple[Face, ...]
    bonus: int | float
    passed: bool
    """Whether its latest pass counts towards the end (T26)."""


class View(Data, frozen=True):
    seat: Viewer
    mode: Mode
    rows: int
    columns: int
    walls: tuple[Edge, ...]
    board: tuple[TileView, ...]
    """In the order of play."""
    scores: tuple[int | float, ...]
    players: tuple[PlayerView, ...]
    hand: tuple[Face, ...]
    undecided: tuple[int, ...]
    retired: tuple[int, ...]
    to_move: int
    magnet: Cell | None
    """The Magnet that binds the seat to move."""
    pull: tuple[Cell, ...]
    """The cells that it pulls to. With none, placing is free."""
    over: bool
    """Whether the game has ended by its own rules (T26)."""


def view(state: State, viewer: Viewer) -> View:
    grid = state.grid
    return View(
        seat=viewer,
        mode=state.options.mode,
        rows=grid.rows,
        columns=grid.columns,
        walls=state.walls,
        board=tuple([_tile(state, cell, tile, viewer) for cell, tile in state.board.items()]),
        scores=tuple([score(points, ending.SCALE) for points in ending.half_points(state)]),
        players=tuple([_player(state, seat, each) for seat, each in enumerate(state.players)]),
        hand=() if viewer is None else tuple(map(face, state.players[viewer].hand)),
        undecided=tuple(state.undecided),
        retired=tuple(state.retired),
        to_move=state.to_move,
        magnet=state.magnet,
        pull=tuple(turn.pull(state)),
        over=ending.reason(state) is not None,
    )


def views(state: State, viewers: Sequence[Viewer]) -> list[View]:
    """A seat sees what a spectator does, and also its hand and its own face-down cards."""
    public = view(state, None)
    if any(tile.face_down for tile in public.board):
        return [view(state, viewer) for viewer in viewers]
    return [
        public
        if seat is None
        else structs.replace(public, seat=seat, hand=tuple(map(face, state.players[seat].hand)))
        for seat in viewers
    ]


def _player(state: State, seat: int, player: Player) -> PlayerView:
    discards, bonus = tuple(map(face, player.discards)), score(player.bonus, ending.SCALE)
    return PlayerView(len(player.hand), len(player.deck), discards, bonus, seat in state.passed)


def _tile(state: State, cell: Cell, tile: Tile, viewer: Viewer) -> TileView:
    counters, face_down = dict(tile.counters), tile.face_down
    if face_down and viewer != tile.played_by:
        return TileView(cell, tile.owner, tile.played_by, counters, face_down)
    card = tile.card
    values: tuple[int, ...] = card.sides
    shifts = _AS_PRINTED
    change = fight.modifier(state, cell) if state.gifted else 0
    if change or tile.gains != NO_GAINS:
        values = tuple([tile.value(side, change) for side in range(len(SIDES))])
        shifts = tuple(map(_shift, values, card.sides))
    return TileView(
        cell,
        tile.owner,
        tile.played_by,
        counters,
        face_down,
        "Shadow" in counters,
        face(card),
        values,
        shifts,
        tile.gains,
    )


def _shift(value: int, printed: int) -> Shift:
    if value == printed:
        return "printed"
    return "above" if value > printed else "below"
