"""What placing a card would flip, found by playing it by the rules on what the viewer can see."""

from typing import Any, cast

from turnlog_domain.games.tiles.board import Cell
from turnlog_domain.games.tiles.commands import PlaceCard
from turnlog_domain.games.tiles.content.cards import Card
from turnlog_domain.games.tiles.content.faces import Face
from turnlog_domain.games.tiles.content.pack import Options
from turnlog_domain.games.tiles.events import TileFlipped
from turnlog_domain.games.tiles.game import Tiles
from turnlog_domain.games.tiles.hidden import UNSEEN_SPY
from turnlog_domain.games.tiles.rules.turn import Turn
from turnlog_domain.games.tiles.state import NO_GAINS, Player, State, Tile
from turnlog_domain.games.tiles.versions import VERSIONS
from turnlog_domain.games.tiles.view import TileView, View
from turnlog_domain.kernel import Command, Dice, Table


def preview(command: Command, view: View) -> dict[str, str]:
    if not isinstance(command, PlaceCard):
        return {}
    turn = Turn()
    table = Table(Tiles(), _visible_state(view), Dice(b""), turn)
    turn.answer(table, view.to_move, command)
    flips = {_key(event.cell): "flips" for event in table.events if isinstance(event, TileFlipped)}
    return {_key(command.cell): f"+{len(flips)}", **flips} if flips else {}


def _key(cell: Cell) -> str:
    return f"cell:{cell[0]},{cell[1]}"


def _visible_state(view: View) -> State:
    """As much of the state as a placing depends on, which leaves out the pack and the decks."""
    players = [Player() for _ in view.players]
    players[view.to_move].hand = [_card(face) for face in view.hand]
    options, rulings = Options(mode=view.mode), VERSIONS[max(VERSIONS)]
    state = State(cast(Any, None), options, rulings, players, undecided=[], walls=view.walls)
    for tile in view.board:
        state.put(tile.cell, _tile(tile))
    return state


def _tile(seen: TileView) -> Tile:
    card = _card(seen.card) if seen.card else UNSEEN_SPY
    tile = Tile(card, seen.owner, seen.played_by, gains=seen.gains or NO_GAINS)
    if not seen.face_down:
        tile.wake()
    tile.counters = seen.counters
    return tile


def _card(face: Face) -> Card:
    return Card(face.level, face.sides, face.abilities, id=face.id)
