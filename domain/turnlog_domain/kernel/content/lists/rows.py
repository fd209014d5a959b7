"""The rows of a spreadsheet or of a Markdown table, put as the plain lines that they stand for."""

import csv
import itertools
import re
from typing import NamedTuple

from turnlog_domain.kernel.content.lists.columns import COUNT_WORDS, Columns, UnclearRowError
from turnlog_domain.kernel.content.lists.entries import NOT_A_COUNT, entry_in
from turnlog_domain.kernel.content.lists.headings import is_sideboard, words_in
from turnlog_domain.kernel.content.lists.names import Names, tidied

MAX_CELLS = 64
"""How many cells one row may have."""

_DELIMITERS = "\t|;,"
_NUMBER = re.compile(r"[x×]? ?(\d{1,6})(?:[.,]0+)? ?[x×]?", re.IGNORECASE)
_FIGURE = re.compile(r"[-+−]?[\d.,' ]+")
_NAME_WORDS = frozenset(["name", "card", "cardname", "unit", "squad", "profile", "title"])
_OTHER_NUMBERS = frozenset(["cost", "points", "pts", "price", "id", "collector"])


class Header(NamedTuple):
    """What a table's first row says of its columns."""

    delimiter: str
    width: int
    counts: int | None
    """The column of the counts, if one is named."""
    ignored: frozenset[int]
    """The columns whose numbers are not counts."""
    columns: Columns


def header_in(line: str, cards: Names) -> Header | None:
    delimiter = _delimiter_of(line)
    if delimiter not in line or any(map(str.isdigit, line)):
        return None
    cells = _cells(line, delimiter)
    titles = [set(words_in(cell)) for cell in cells]
    counts = [index for index, words in enumerate(titles) if words & COUNT_WORDS]
    if not counts and not any(words and words <= _NAME_WORDS for words in titles):
        return None
    if sum(map(bool, titles)) < 2 or any(map(cards.matching, cells)):
        return None
    columns = Columns(cells if cards.rulings.reads_categories else ())
    counts = [index for index in counts if index not in columns.not_counts]
    ignored = frozenset(index for index, words in enumerate(titles) if words & _OTHER_NUMBERS)
    plainest = min(counts, key=lambda index: len(titles[index]), default=None)
    return Header(delimiter, len(cells), plainest, ignored | columns.not_counts, columns)


def as_line(row: str, header: Header | None, cards: Names) -> str:
    """The row as `COUNT NAME`, or as its cells side by side if it names no card."""
    cells = _cells(row, header.delimiter if header else _delimiter_of(row))
    if len(cells) == 1 or not any(cells):
        return "".join(cells)
    if cards.rulings.bounds_lists:
        if any(cells[MAX_CELLS:]):
            raise UnclearRowError(f"a row may have at most {MAX_CELLS} cells")
        cells = cells[:MAX_CELLS]
    cells = _with_commas_back(cells, cards)
    named = [cell for cell in cells if cell and entry_in(cell, cards)]
    if len(named) > 1:
        raise UnclearRowError("it names more than one card; give each a line of its own")
    if len(cells) == 1:
        return cells[0]
    columns = header.columns if header else Columns(())
    if not named:
        return ("SB: 1x " if columns.flag_outside(cells) else "") + " ".join(filter(None, cells))
    others = [cell for cell in cells if cell != named[0] and words_in(cell)]
    aside = any(map(is_sideboard, others))
    if cards.rulings.reads_categories and columns.put_outside(cells, others):
        return f"SB: {named[0]}"
    count = _count(cells, header)
    if others and not (header or count or aside):
        raise UnclearRowError(f"{others[0][:80]!r} may be another card; give each a line")
    return f"{'SB: ' if aside else ''}{count}{named[0]}{columns.notes(cells)}"


def _with_commas_back(cells: list[str], cards: Names) -> list[str]:
    """Join two cells that are one name, which had a comma and no quotes."""
    for index, pair in enumerate(map(", ".join, itertools.pairwise(cells))):
        if cards.matching(pair):
            return [*cells[:index], pair, *cells[index + 2 :]]
    return cells


def _count(cells: list[str], header: Header | None) -> str:
    """The row's count, as the start of a line."""
    if header and any(cells[header.width :]):
        raise UnclearRowError("it has more cells than the header; put a name's commas in quotes")
    if header and header.counts is not None:
        figures = cells[header.counts : header.counts + 1] or [""]
    else:
        ignored = header.ignored if header else ()
        wanted = (cell for index, cell in enumerate(cells) if index not in ignored)
        figures = [cell for cell in wanted if _NUMBER.fullmatch(cell) or _FIGURE.fullmatch(cell)]
        figures = [each for each in figures if not _is_large(each)] or figures
    if len(figures) > 1:
        raise UnclearRowError("several numbers could be the count; add a header row with 'Count'")
    if not figures:
        return ""
    if not (number := _NUMBER.fullmatch(figures[0])):
        raise UnclearRowError(f"the count is {figures[0][:20]!r}, and must be a whole number")
    return f"{number[1]}x "


def _is_large(figure: str) -> bool:
    number = _NUMBER.fullmatch(figure)
    return number is not None and int(number[1]) >= NOT_A_COUNT


def _delimiter_of(line: str) -> str:
    return next(filter(line.strip().__contains__, _DELIMITERS), ",")


def _cells(line: str, delimiter: str) -> list[str]:
    return list(map(tidied, next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))))
