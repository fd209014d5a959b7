"""What one viewer may see of the position (T12, T15, T20)."""

from typing import Literal

from turnlog_domain.games.tiles import ending, fight, turn
from turnlog_domain.games.tiles.cards import Ability, Card, Kind
from turnlog_domain.games.tiles.grid import Cell, Edge, Mode
from turnlog_domain.games.tiles.state import State, Tile
from turnlog_domain.kernel import Data, Viewer, score

Shift = Literal["above", "below", "printed"]


class Face(Data, frozen=True):
    """A card as it is printed."""

    id: str
    level: int
    sides: tuple[int, int, int, int]
    sum: int
    abilities: tuple[Ability, ...]


class TileView(Data, frozen=True):
    """`card`, `values`, `shifts` and `gains` are null for a card that the viewer may not see."""

    cell: Cell
    owner: int
    played_by: int
    face_down: bool
    counters: dict[Kind, int]
    card: Face | None = None
    values: tuple[int, ...] | None = None
    shifts: tuple[Shift, ...] | None = None
    gains: tuple[int, int, int, int] | None = None


class PlayerView(Data, frozen=True):
    hand: int
    deck: int
    discards: tuple[Face, ...]
    bonus: int | float
    magnet: Cell | None
    """The Magnet that binds this seat's next turn."""
    passed: bool


class View(Data, frozen=True):
    seat: Viewer
    mode: Mode
    rows: int
    columns: int
    walls: tuple[Edge, ...]
    board: tuple[TileView, ...]
    scores: tuple[int | float, ...]
    players: tuple[PlayerView, ...]
    hand: tuple[Face, ...]
    undecided: tuple[int, ...]
    retired: tuple[int, ...]
    to_move: int
    pull: tuple[Cell, ...]
    """The cells that a Magnet holds the seat to move to."""


def view(state: State, viewer: Viewer) -> View:
    players = tuple(
        PlayerView(
            hand=len(player.hand),
            deck=len(player.deck),
            discards=tuple(map(face, player.discards)),
            bonus=score(player.bonus, ending.SCALE),
            magnet=state.magnets.get(seat),
            passed=seat in state.passed,
        )
        for seat, player in enumerate(state.players)
    )
    return View(
        seat=viewer,
        mode=state.options.mode,
        rows=state.grid.rows,
        columns=state.grid.columns,
        walls=state.walls,
        board=tuple(_tile(state, cell, tile, viewer) for cell, tile in state.board.items()),
        scores=tuple(score(points, ending.SCALE) for points in ending.half_points(state)),
        players=players,
        hand=() if viewer is None else tuple(map(face, state.players[viewer].hand)),
        undecided=tuple(state.undecided),
        retired=tuple(state.retired),
        to_move=state.to_move,
        pull=tuple(turn.pull(state, state.to_move)),
    )


def face(card: Card) -> Face:
    return Face(card.id, card.level, card.sides, sum(card.sides), card.abilities)


def _tile(state: State, cell: Cell, tile: Tile, viewer: Viewer) -> TileView:
    public = (cell, tile.owner, tile.played_by, tile.face_down, dict(tile.counters))
    if tile.face_down and viewer != tile.played_by:
        return TileView(*public)
    values = tuple(fight.value(state, cell, side) for side in range(4))
    shifts = tuple(map(_shift, values, tile.card.sides))
    return TileView(*public, face(tile.card), values, shifts, tile.gains)


def _shift(value: int, printed: int) -> Shift:
    if value == printed:
        return "printed"
    return "above" if value > printed else "below"
