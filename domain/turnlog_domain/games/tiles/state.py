"""The whole position, hidden parts included."""

from msgspec import field

from turnlog_domain.games.tiles.cards import Card, Kind
from turnlog_domain.games.tiles.content import Options, TilesContent
from turnlog_domain.games.tiles.grid import GRIDS, Cell, Edge, Grid
from turnlog_domain.kernel import Record


class Tile(Record):
    """A card on the board."""

    card: Card
    owner: int
    played_by: int
    powers: frozenset[Kind] = frozenset()
    """The abilities that are awake: none while it is face down (T20)."""
    counters: dict[Kind, int] = field(default_factory=dict)
    gains: tuple[int, int, int, int] = (0, 0, 0, 0)

    @property
    def face_down(self) -> bool:
        return "Spy" in self.counters

    def wake(self) -> None:
        """Start the card's abilities and counters, those of a Spy aside."""
        abilities = [ability for ability in self.card.abilities if ability.type != "Spy"]
        self.powers = frozenset(ability.type for ability in abilities)
        self.counters = {ability.type: ability.rounds for ability in abilities if ability.rounds}


class Player(Record):
    deck: list[Card] = field(default_factory=list)
    hand: list[Card] = field(default_factory=list)
    discards: list[Card] = field(default_factory=list)
    bonus: int = 0
    """In half-points."""

    def holding(self, card_id: str) -> Card | None:
        for card in self.hand:
            if card.id == card_id:
                return card
        return None


class State(Record):
    content: TilesContent
    options: Options
    players: list[Player]
    undecided: list[int]
    """The seats that have yet to keep or change their opening hand."""
    board: dict[Cell, Tile] = field(default_factory=dict)
    """In the order of play, which is the order in which counters resolve (T14)."""
    walls: tuple[Edge, ...] = ()
    to_move: int = 0
    turn_open: bool = False
    magnets: dict[int, Cell] = field(default_factory=dict)
    """For each bound seat, the Magnet that binds its next turn."""
    passed: set[int] = field(default_factory=set)
    retired: list[int] = field(default_factory=list)

    @property
    def grid(self) -> Grid:
        return GRIDS[self.options.mode]

    @property
    def full(self) -> bool:
        return len(self.board) == len(self.grid.cells)

    def next_playing(self, seat: int) -> int:
        seat = (seat + 1) % len(self.players)
        return self.next_playing(seat) if seat in self.retired else seat
