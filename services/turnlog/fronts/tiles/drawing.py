"""The whole position: the seats, the board, what its marks mean, and the viewer's hand."""

from collections.abc import Iterator, Sequence

from rich.console import RenderableType
from rich.table import Column, Table
from rich.text import Text

from turnlog.fronts.front import style
from turnlog.fronts.layout import page, seat_title
from turnlog.fronts.tiles.board import at_work, board
from turnlog.fronts.tiles.words import cell_name
from turnlog_domain.games.tiles.board import SIDES
from turnlog_domain.games.tiles.content.cards import SACRIFICE_LEVEL
from turnlog_domain.games.tiles.content.faces import describe
from turnlog_domain.games.tiles.view import View

WIDEST_NAME = 28
KEY = "L level  Σ sum  ↑↓ changed value  █ and [ ] walls  ( ) idle ability  » « Magnet's pull"


def draw(view: View, names: Sequence[str]) -> RenderableType:
    parts: list[RenderableType] = [_seats(view, names), board(view), Text(KEY, "dim")]
    parts += _abilities(view)
    if view.hand:
        parts += ["", _hand(view)]
    return page(parts)


def _seats(view: View, names: Sequence[str]) -> Table:
    name = Column(max_width=WIDEST_NAME, no_wrap=True)
    counts = (Column(each, justify="right") for each in ("score", "bonus", "hand", "deck"))
    discards = Column("discards", justify="right")
    table = Table(name, *counts, discards, "", box=None, header_style="dim")
    for seat, player in enumerate(view.players):
        table.add_row(
            seat_title(seat, names[seat]),
            Text(str(view.scores[seat]), "bold"),
            *map(str, (player.bonus, player.hand, player.deck, len(player.discards))),
            _standing(view, seat),
        )
    return table


def _standing(view: View, seat: int) -> str:
    if seat in view.retired:
        return "out"
    if view.over:
        return ""
    if view.undecided:
        return "choosing a hand" if seat in view.undecided else ""
    return "to move" if seat == view.to_move else ""


def _abilities(view: View) -> Iterator[Text]:
    for tile in sorted(view.board, key=lambda tile: tile.cell):
        for ability in tile.card.abilities if tile.card else ():
            if at_work(tile, ability):
                name = Text(cell_name(tile.cell), style(tile.owner))
                yield Text.assemble(name, " ", describe(ability))


def _hand(view: View) -> Table:
    numbers = (Column(each, justify="right") for each in ("card", "level", *SIDES))
    table = Table(*numbers, "", box=None, header_style="dim")
    for number, card in enumerate(view.hand, 1):
        needs = "Needs a sacrifice. " if card.level >= SACRIFICE_LEVEL else ""
        table.add_row(*map(str, (number, card.level, *card.sides)), Text(needs + card.text))
    return table
