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
from turnlog_domain.games.tiles.versions import VERSIONS, Rulings
from turnlog_domain.games.tiles.view import TileView, View
from turnlog_domain.kernel import Command, Dice, Table


def preview(command: Command, view: View) -> dict[str, str]:
    """A view does not name its version of the rules, so where those differ the count is "?"."""
    if not isinstance(command, PlaceCard):
        return {}
    flips, *others = (_flips(command, view, rulings) for rulings in VERSIONS.values())
    if any(each != flips for each in others):
        return {_key(command.cell): "?"}
    return {_key(command.cell): f"+{len(flips)}", **flips} if flips else {}


def _flips(command: PlaceCard, view: View, rulings: Rulings) -> dict[str, str]:
    turn = Turn()
    table = Table(Tiles(), _visible_state(view, rulings), Dice(b""), turn)
    turn.answer(table, view.to_move, command)
    return {_key(event.cell): "flips" for event in table.events if isinstance(event, TileFlipped)}


def _key(cell: Cell) -> str:
    return f"cell:{cell[0]},{cell[1]}"


def _visible_state(view: View, rulings: Rulings) -> State:
    """As much of the state as a placing depends on, which leaves out the pack and the decks."""
    players = [Player() for _ in view.players]
    players[view.to_move].hand = [_card(face) for face in view.hand]
    options = Options(mode=view.mode)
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
