"""A scenario's position: a turn whose counters have already dropped."""

from collections import Counter
from collections.abc import Iterator

from turnlog_domain.games.tiles.board import GRIDS, Cell, Edge, Grid, edge
from turnlog_domain.games.tiles.content.cards import Card, ability_faults
from turnlog_domain.games.tiles.content.decks import PREFIXES, with_ids
from turnlog_domain.games.tiles.content.pack import TilesSetup
from turnlog_domain.games.tiles.state import Player, State, Tile
from turnlog_domain.games.tiles.versions import VERSIONS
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
    for seat, (player, prefix) in enumerate(zip(players, PREFIXES, strict=False)):
        hand, deck = _pile(position.hands, seat), _pile(position.decks, seat)
        cards = with_ids(hand + deck, prefix)
        player.hand, player.deck = cards[: len(hand)], cards[len(hand) :]
    state = State(
        setup.content,
        setup.options,
        VERSIONS[setup.rules],
        players,
        undecided=[],
        walls=tuple(sorted({edge(*wall) for wall in position.walls})),
        to_move=position.to_move,
        turn_open=True,
        magnet=position.magnet,
    )
    for placed in position.board:
        state.put(placed.cell, _tile(placed))
    return state


def _pile(piles: tuple[tuple[Card, ...], ...], seat: int) -> tuple[Card, ...]:
    return piles[seat] if seat < len(piles) else ()


def _tile(placed: Placed) -> Tile:
    played_by = placed.owner if placed.played_by is None else placed.played_by
    tile = Tile(placed.card, placed.owner, played_by)
    if rounds := placed.card.hidden_for:
        tile.counters["Spy"] = rounds
    else:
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
        if placed.cell not in grid.cells:
            yield Fault(f"{place}.cell", f"the board has {grid.rows} rows of {grid.columns} cells")
        if placed.cell in filled:
            yield Fault(f"{place}.cell", "an earlier card lies there")
        if placed.owner not in seats:
            yield Fault(f"{place}.owner", no_seat)
        if placed.played_by not in (None, *seats):
            yield Fault(f"{place}.played_by", no_seat)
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
                    yield Fault(place, "a counter starts at 1 or more (T14)")
                ids[seat, card.id] += 1
                if card.id and ids[seat, card.id] > 1:
                    yield Fault(f"{place}.id", "another card of this seat has the same id")
