"""The whole position, hidden parts included."""

from msgspec import field

from turnlog_domain.games.tiles.board import GRIDS, SIDES, Cell, Edge, Grid, Sides
from turnlog_domain.games.tiles.content.cards import Card, Kind
from turnlog_domain.games.tiles.content.pack import Options, TilesContent
from turnlog_domain.games.tiles.versions import Rulings
from turnlog_domain.kernel import Record

NO_GAINS: Sides = (0, 0, 0, 0)


class Tile(Record):
    """A card on the board."""

    card: Card
    owner: int
    played_by: int
    powers: tuple[Kind, ...] = ()
    """The abilities that are in effect: none while it is face down (T20)."""
    counters: dict[Kind, int] = field(default_factory=dict)
    gains: Sides = NO_GAINS

    @property
    def face_down(self) -> bool:
        return "Spy" in self.counters

    def wake(self) -> None:
        """Put the card's abilities into effect and start their counters, except for a Spy's."""
        abilities = [ability for ability in self.card.abilities if ability.type != "Spy"]
        self.powers = tuple(ability.type for ability in abilities)
        self.counters = {ability.type: ability.rounds for ability in abilities if ability.rounds}

    def value(self, side: int, modifier: int) -> int:
        """The effective value of one side, which is never below 0 (T24)."""
        return max(0, self.card.sides[side] + self.gains[side] + modifier)

    def walls(self, side: int) -> int:
        """How many walls it puts on one of its edges: two if it has Wall twice (T18)."""
        count = self.powers.count("Wall")
        return count if count and any(SIDES[side] in a.sides for a in self.card.abilities) else 0


class Player(Record):
    deck: list[Card] = field(default_factory=list)
    hand: list[Card] = field(default_factory=list)
    discards: list[Card] = field(default_factory=list)
    bonus: int = 0
    """The bonus for flipping several cards at once, in half-points (T27)."""
    level: int | None = None
    """The player level that its deck was generated for, unless it brought its own."""
    departed: list[Card] = field(default_factory=list)
    """Those of its discards that have been on the board."""

    def holding(self, card_id: str) -> Card | None:
        for card in self.hand:
            if card.id == card_id:
                return card
        return None


class State(Record):
    content: TilesContent
    options: Options
    rulings: Rulings
    players: list[Player]
    undecided: list[int]
    """The seats that have yet to keep or change their opening hand."""
    board: dict[Cell, Tile] = field(default_factory=dict)
    """In the order of play. Only `put` and `lift` change it, and keep `gifted` and `full` true."""
    gifted: list[Cell] = field(default_factory=list)
    """Where the cards with abilities lie, in the order in which their counters resolve (T14)."""
    full: bool = False
    walls: tuple[Edge, ...] = ()
    first: int = 0
    to_move: int = 0
    turn_open: bool = False
    magnet: Cell | None = None
    """The Magnet that binds the next seat to act (T21)."""
    passed: tuple[int, ...] = ()
    """The seats whose passes count towards the end (T26)."""
    retired: list[int] = field(default_factory=list)

    @property
    def grid(self) -> Grid:
        return GRIDS[self.options.mode]

    def put(self, cell: Cell, tile: Tile) -> None:
        self.board[cell] = tile
        self.full = len(self.board) == len(self.grid.cells)
        if tile.card.abilities:
            self.gifted.append(cell)

    def lift(self, cell: Cell) -> Tile:
        tile = self.board.pop(cell)
        self.full = False
        if tile.card.abilities:
            self.gifted.remove(cell)
        return tile

    def next_playing(self, seat: int) -> int:
        seat = (seat + 1) % len(self.players)
        return self.next_playing(seat) if seat in self.retired else seat
