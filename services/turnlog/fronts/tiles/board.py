"""The board as lines of text."""

from collections.abc import Iterator

from rich.text import Text

from turnlog.fronts.front import mark, style
from turnlog.fronts.tiles.words import COLUMNS, cell_name
from turnlog_domain.games.tiles.board import SIDES, Cell
from turnlog_domain.games.tiles.content.cards import Ability
from turnlog_domain.games.tiles.content.faces import Face
from turnlog_domain.games.tiles.view import Shift, TileView, View
from turnlog_domain.kernel import known

WIDTH = 13
HEIGHT = 5
WALL_STYLE = "bold dark_orange"

_MARGIN = "  "
_SHIFTS: dict[Shift, tuple[str, str]] = {
    "above": ("↑", "bold green"),
    "below": ("↓", "bold red"),
    "printed": ("", "bold"),
}


def board(view: View) -> Text:
    letters = " ".join(letter.center(WIDTH) for letter in COLUMNS[: view.columns])
    lines = [Text(f"{_MARGIN} {letters}", "dim")]
    for row in range(view.rows):
        lines += [_rule(view, row), *_row(view, row)]
    lines.append(_rule(view, view.rows))
    return Text("\n", no_wrap=True, overflow="crop").join(lines)


def at_work(tile: TileView, ability: Ability) -> bool:
    """Whether the ability has rounds left, or else is a lasting one on a face-up card."""
    return ability.type in tile.counters or not (ability.rounds is not None or tile.face_down)


def _rule(view: View, row: int) -> Text:
    """The line above a row."""
    joints = {0: "┌┬┐", view.rows: "└┴┘"}.get(row, "├┼┤")
    line = Text(_MARGIN)
    for column in range(view.columns):
        line.append(joints[1 if column else 0], "dim")
        walled = ((row - 1, column), (row, column)) in view.walls
        line.append(*(("█" * WIDTH, WALL_STYLE) if walled else ("─" * WIDTH, "dim")))
    return line.append(joints[2], "dim")


def _row(view: View, row: int) -> Iterator[Text]:
    cells = [_cell(view, (row, column)) for column in range(view.columns)]
    for height in range(HEIGHT):
        line = Text().append(f"{row + 1} " if height == HEIGHT // 2 else _MARGIN, "dim")
        for column, cell in enumerate(cells):
            walled = ((row, column - 1), (row, column)) in view.walls
            line.append(*(("█", WALL_STYLE) if walled else ("│", "dim")))
            line.append(cell[height])
        yield line.append("│", "dim")


def _cell(view: View, cell: Cell) -> list[Text]:
    tile = next((tile for tile in view.board if tile.cell == cell), None)
    if tile is None:
        pulled = cell in view.pull and not view.over
        name = Text(f"» {cell_name(cell)} «", "bold") if pulled else Text(cell_name(cell), "dim")
        return [_line(), _line(), _line(name), _line(), _line()]
    if tile.card is not None:
        return _card(tile, tile.card)
    back = Text("░" * (WIDTH - 2), style(tile.owner))
    counter = Text(f"Spy {tile.counters['Spy']}", style(tile.owner))
    return [_line(part) for part in (back, counter, _colour(tile), Text("face down", "dim"), back)]


def _card(tile: TileView, card: Face) -> list[Text]:
    top, right, bottom, left = (_value(tile, card, index) for index in range(len(SIDES)))
    first, second, *_ = (*(_title(tile, ability) for ability in card.abilities), "", "")
    lines = [
        _line(top, Text(f"L{card.level}", "dim"), Text(f"Σ{card.sum}", "dim")),
        _line(first),
        _line(_colour(tile), left, right),
        _line(second),
        _line(bottom),
    ]
    if tile.shadowed:
        for line in lines:
            line.stylize("dim")
    return lines


def _title(tile: TileView, ability: Ability) -> Text:
    if not at_work(tile, ability):
        return Text(f"({ability.type})", "dim")
    return Text(f"{ability.type} {tile.counters.get(ability.type, '')}".strip(), style(tile.owner))


def _colour(tile: TileView) -> Text:
    return Text(f" {mark(tile.owner)} ", f"reverse {style(tile.owner)}")


def _value(tile: TileView, card: Face, side: int) -> Text:
    sign, look = _SHIFTS[known(tile.shifts)[side]]
    value = Text(f"{known(tile.values)[side]}{sign}", look)
    if SIDES[side] in card.walls and not tile.face_down:
        return Text.assemble(("[", WALL_STYLE), value, ("]", WALL_STYLE))
    return value


def _line(middle: Text | str = "", left: Text | str = "", right: Text | str = "") -> Text:
    before = max(0, (WIDTH - len(middle) + 1) // 2 - len(left))
    after = max(0, WIDTH - len(left) - before - len(middle) - len(right))
    line = Text.assemble(left, " " * before, middle, " " * after, right)
    line.truncate(WIDTH)
    return line
