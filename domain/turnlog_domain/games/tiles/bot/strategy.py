"""What the bots know of tiles: how to picture a position from a view, and how to judge it."""

from turnlog_domain.games.tiles import hidden
from turnlog_domain.games.tiles.board import Cell, edge
from turnlog_domain.games.tiles.content.cards import HIGHEST_SIDE, Card
from turnlog_domain.games.tiles.content.faces import Face
from turnlog_domain.games.tiles.content.pack import TilesSetup
from turnlog_domain.games.tiles.rules import ending
from turnlog_domain.games.tiles.state import Player, State, Tile
from turnlog_domain.games.tiles.versions import VERSIONS
from turnlog_domain.games.tiles.view import PlayerView, TileView, View
from turnlog_domain.kernel import Dice, Strategy

CLEAR_LEAD = 4.0
"""The lead that counts as clear. It is in points, as are the weights below."""
PIP_IN_HAND = 0.02
"""What one more on a side of a held card is worth."""
TURN_TO_COME = 0.5
"""What each cell that a seat has yet to fill is worth, if nobody sacrifices or exchanges again."""
THREAT = 0.6
"""The chance of losing a card through an open side of value 0."""


class TilesStrategy(Strategy[State]):
    horizon = 3
    breadth = 20
    """Only a few replies do harm, so the search looks at many replies and not far ahead."""
    budget = 4000

    def imagine(self, setup: TilesSetup, view: View, seat: int, dice: Dice) -> State:
        state = State(
            setup.content,
            setup.options,
            VERSIONS[setup.rules],
            [_player(each) for each in view.players],
            list(view.undecided),
            walls=view.walls,
            to_move=view.to_move,
            turn_open=not view.undecided,
            magnet=view.magnet,
            passed=tuple(each for each, player in enumerate(view.players) if player.passed),
            retired=list(view.retired),
        )
        state.players[seat].hand = [_card(face) for face in view.hand]
        for tile in view.board:
            state.put(tile.cell, _tile(tile))
        hidden.redeal(state, seat, dice)
        return state

    def evaluate(self, state: State, seat: int) -> float:
        prospects = _prospects(state)
        own = prospects.pop(seat)
        return (own - (max(prospects) + sum(prospects) / len(prospects)) / 2) / CLEAR_LEAD


def _card(face: Face) -> Card:
    return Card(face.level, face.sides, face.abilities, face.id)


def _player(shown: PlayerView) -> Player:
    discards = [_card(face) for face in shown.discards]
    bonus = round(shown.bonus * ending.SCALE)
    return Player([hidden.UNSEEN] * shown.deck, [hidden.UNSEEN] * shown.hand, discards, bonus)


def _tile(shown: TileView) -> Tile:
    card = hidden.UNSEEN_SPY if shown.card is None else _card(shown.card)
    tile = Tile(card, shown.owner, shown.played_by)
    if not shown.face_down:
        tile.wake()
    tile.counters = dict(shown.counters)
    tile.gains = shown.gains or tile.gains
    return tile


def _prospects(state: State) -> list[float]:
    """The points that each seat may expect from what it has now."""
    if ending.reason(state):
        return [points / ending.SCALE for points in ending.half_points(state)]
    seats = len(state.players)
    empty = len(state.grid.cells) - len(state.board)
    prospects = [player.bonus / ending.SCALE for player in state.players]
    for seat, player in enumerate(state.players):
        wait = (seat - state.to_move) % seats
        prospects[seat] += TURN_TO_COME * len(range(wait, empty, seats))
        pips = sum(sum(card.sides) for card in player.hand)
        prospects[seat] += PIP_IN_HAND * pips * empty / len(state.grid.cells)
    for cell, tile in state.board.items():
        holder = _last_holder(state, tile, empty)
        if holder is not None:
            kept = _safety(state, cell, tile)
            for seat in range(seats):
                prospects[seat] += kept if seat == holder else (1 - kept) / (seats - 1)
    return prospects


def _last_holder(state: State, tile: Tile, empty: int) -> int | None:
    """The seat that the card will score for, if nothing flips it and every turn fills a cell."""
    if not tile.counters:
        return tile.owner
    seats = len(state.players)
    wait = (tile.played_by - state.to_move) % seats or seats
    runs_out = {kind for kind, left in tile.counters.items() if wait + (left - 1) * seats < empty}
    if "Phantom" in runs_out or (tile.face_down and "Spy" not in runs_out):
        return None
    return tile.played_by if "Traitor" in runs_out else tile.owner


def _safety(state: State, cell: Cell, tile: Tile) -> float:
    """The chance that no card placed beside this one flips it."""
    exposure = THREAT / 2 if tile.face_down or "Shadow" in tile.counters else THREAT
    safety = 1.0
    for side, other in state.grid.neighbours[cell]:
        if other in state.board or edge(cell, other) in state.walls or tile.walls(side):
            continue
        safety *= 1 - exposure * max(0, 1 - tile.value(side, 0) / HIGHEST_SIDE)
    return safety
