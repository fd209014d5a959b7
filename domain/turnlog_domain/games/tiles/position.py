"""A scenario's position: a turn whose counters have already dropped."""

from collections import Counter
from collections.abc import Iterator

from turnlog_domain.games.tiles.cards import Card, ability_faults
from turnlog_domain.games.tiles.content import TilesSetup
from turnlog_domain.games.tiles.grid import GRIDS, Cell, Edge, Grid, edge
from turnlog_domain.games.tiles.state import Player, State, Tile
from turnlog_domain.kernel import Data, Fault, reject


class Placed(Data, frozen=True):
    """A card on the board. Its abilities' `rounds` are those left; 0 is a counter that has run."""

    cell: Cell
    owner: int
    card: Card
    played_by: int | None = None


class Position(Data, frozen=True):
    to_move: int = 0
    walls: tuple[Edge, ...] = ()
    board: tuple[Placed, ...] = ()
    hands: tuple[tuple[Card, ...], ...] = ()
    decks: tuple[tuple[Card, ...], ...] = ()
    magnet: Cell | None = None
    """The Magnet that binds the seat to move."""


def arrange(setup: TilesSetup, position: Position) -> State:
    reject(_faults(GRIDS[setup.options.mode], position))
    players = [Player() for _ in range(setup.seats)]
    for player, hand in zip(players, position.hands, strict=False):
        player.hand = list(hand)
    for player, deck in zip(players, position.decks, strict=False):
        player.deck = list(deck)
    return State(
        setup.content,
        setup.options,
        players,
        undecided=[],
        board={placed.cell: _tile(placed) for placed in position.board},
        walls=tuple(sorted({edge(*wall) for wall in position.walls})),
        to_move=position.to_move,
        turn_open=True,
        magnets={} if position.magnet is None else {position.to_move: position.magnet},
    )


def _tile(placed: Placed) -> Tile:
    played_by = placed.owner if placed.played_by is None else placed.played_by
    tile = Tile(placed.card, placed.owner, played_by)
    tile.counters = {a.type: a.rounds for a in tile.card.abilities if a.type == "Spy" and a.rounds}
    if not tile.face_down:
        tile.wake()
    return tile


def _faults(grid: Grid, position: Position) -> Iterator[Fault]:
    seats = range(grid.seats)
    no_seat = f"this mode has seats 0 to {grid.seats - 1}"
    if position.to_move not in seats:
        yield Fault("to_move", no_seat)
    for index, wall in enumerate(position.walls):
        if edge(*wall) not in grid.edges:
            yield Fault(f"walls[{index}]", "a wall lies between two neighbouring cells")
    filled: dict[Cell, Card] = {}
    for index, placed in enumerate(position.board):
        place = f"board[{index}]"
        if placed.cell not in grid.cells or placed.cell in filled:
            yield Fault(f"{place}.cell", "is off the board, or filled twice")
        if placed.owner not in seats or placed.played_by not in (None, *seats):
            yield Fault(place, no_seat)
        yield from (fault.under(f"{place}.card") for fault in ability_faults(placed.card))
        filled[placed.cell] = placed.card
    magnet = position.magnet
    if magnet is not None and not (magnet in filled and filled[magnet].has("Magnet")):
        yield Fault("magnet", "no Magnet lies on that cell")
    yield from _pile_faults(grid, position)


def _pile_faults(grid: Grid, position: Position) -> Iterator[Fault]:
    ids: Counter[tuple[int, str]] = Counter()
    for name, piles in (("hands", position.hands), ("decks", position.decks)):
        if len(piles) > grid.seats:
            yield Fault(name, f"this mode has {grid.seats} seats")
        for seat, pile in enumerate(piles):
            for index, card in enumerate(pile):
                place = f"{name}[{seat}][{index}]"
                yield from (fault.under(place) for fault in ability_faults(card))
                if any(ability.rounds == 0 for ability in card.abilities):
                    yield Fault(place, "a counter starts at 1 to 3 (T14)")
                ids[seat, card.id] += 1
                if not card.id or ids[seat, card.id] > 1:
                    yield Fault(f"{place}.id", "each of a seat's cards needs an id of its own")
