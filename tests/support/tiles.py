"""Short words for positions of tiles. A cell is named by column and row: C1 is [0, 2]."""

from types import SimpleNamespace

from tests.support.tables import as_json, of_type
from turnlog import catalog
from turnlog.testing import LocalMatch
from turnlog_domain.aggregates import Periods
from turnlog_domain.games.tiles.board import GRIDS
from turnlog_domain.games.tiles.commands import ExchangeCards, PlaceCard
from turnlog_domain.games.tiles.content.cards import Ability, Card
from turnlog_domain.games.tiles.events import TileFlipped

GAME = catalog.game_named("tiles")
SHIPPED = catalog.shipped_pack(GAME)

A1, B1, C1, D1 = ((0, column) for column in range(4))
A2, B2, C2, D2 = ((1, column) for column in range(4))
A3, B3, C3, D3 = ((2, column) for column in range(4))

FOUR = "4x5-four"
SAGE, MACE, MAGNET, RENEGADE, VAMPIRE = map(
    Ability, ("Sage", "Mace", "Magnet", "Renegade", "Vampire")
)


def _counted(kind):
    return lambda rounds=1: Ability(kind, rounds)


shadow, berserker, spy, traitor, phantom = map(
    _counted, ("Shadow", "Berserker", "Spy", "Traitor", "Phantom")
)


def wall(*sides):
    return Ability("Wall", sides=sides)


def card(sides=5, *abilities, level=1, id=""):
    """One number stands for all four sides."""
    return Card(level, (sides,) * 4 if isinstance(sides, int) else sides, abilities, id)


def on(cell, owner, sides=5, *abilities, **more):
    return {"cell": cell, "owner": owner, "card": card(sides, *abilities), **more}


def at(*board, mode="3x4", dice=(), rules=None, **position):
    """Unless hands are given, each seat has enough spare cards to let many turns go by."""
    if "hands" not in position:
        seats = GRIDS[mode].seats
        position |= {"hands": [[card(1)] * 3] * seats, "decks": [[card(1)] * 30] * seats}
    position = as_json({"board": board, **position})
    return LocalMatch("tiles", position=position, options={"mode": mode}, dice=dice, rules=rules)


def all_but(*cells, owner=1):
    """Unbeatable cards on every other cell of the small board."""
    return [on(cell, owner, 10) for cell in GRIDS["3x4"].cells if cell not in cells]


def placing(table, cell, sides=5, *abilities, level=1):
    """Slip a card into the hand of the seat to move, and return the command that places it."""
    hand = table.state.players[table.state.to_move].hand
    name = f"slipped{sum(each.id.startswith('slipped') for each in hand)}"
    hand.insert(0, card(sides, *abilities, level=level, id=name))
    return PlaceCard(name, cell)


def place(table, cell, sides=5, *abilities, level=1):
    return table.play(table.state.to_move, placing(table, cell, sides, *abilities, level=level))


def idle(table, turns=1):
    """Let turns go by on exchanges, and return their events."""
    events = []
    for _ in range(turns):
        seat = table.state.to_move
        spare = tuple(each.id for each in table.state.players[seat].hand[-3:])
        events += table.play(seat, ExchangeCards(spare))
    return events


def shown(table, cell, viewer=None):
    return next((tile for tile in table.view(viewer).board if tile.cell == cell), None)


def colours(table):
    """The board as a string for each row, with a dot for an empty cell."""
    seen = table.view()
    owners = {tile.cell: str(tile.owner) for tile in seen.board}
    return [
        "".join(owners.get((row, column), ".") for column in range(seen.columns))
        for row in range(seen.rows)
    ]


def flips(events):
    return {event.cell for event in of_type(events, TileFlipped)}


def open_cells(table, command):
    """Where the card of a command may go."""
    legal = table.legal(table.state.to_move)
    return {each.cell for each in of_type(legal, PlaceCard) if each.card == command.card}


def kinds(events, *wanted):
    """The names of the events of these types, in order."""
    return [type(event).__name__ for event in events if isinstance(event, wanted)]


LIBRARY = SimpleNamespace(
    games=lambda: {"tiles": GAME},
    shipped_pack=lambda game: SHIPPED,
    periods=Periods(0, 0, 0, 1000, 0),
)
"""An installation that has only tiles, and whose seeks last a second."""
