"""The columns of a spreadsheet that say where a card belongs, or how large a squad is."""

import re
from collections.abc import Iterator, Sequence

from turnlog_domain.kernel.content.lists.entries import TWO_PLACES
from turnlog_domain.kernel.content.lists.headings import categories_outside, is_outside, words_in

COUNT_WORDS = frozenset(["count", "qty", "quantity", "copies", "amount"])

_FILLERS = COUNT_WORDS | {"is", "in", "the", "card", "cards"}
_INSIDE = re.compile(r"main(?: ?(?:board|deck))?|included?|deck")
_YES = re.compile(r"y|yes|true|x|[✓✔✅☑]\ufe0f?", re.IGNORECASE)
_NO = re.compile(r"|n|no|false|0(?:[.,]0+)?|[-–—☐]", re.IGNORECASE)
_WHOLE = re.compile(r"(\d{1,6})(?:[.,]0+)?")
_NOTES = {"models": "pieces", "pieces": "pieces", "size": "pieces", "points": "pts", "pts": "pts"}


class UnclearRowError(ValueError):
    """A row whose card or count cannot be told. The message says why."""


class Columns:
    """Reads those columns of a table, given its header's cells."""

    def __init__(self, titles: Sequence[str]) -> None:
        self._titles = titles
        self._outside: list[int] = []
        self._inside: list[int] = []
        self._boards: list[int] = []
        self._notes: dict[int, str] = {}
        self._counted: set[int] = set()
        """The columns whose titles say that they hold counts."""
        for index, words in enumerate(map(words_in, titles)):
            subject = " ".join(word for word in words if word not in _FILLERS)
            if not COUNT_WORDS.isdisjoint(words):
                self._counted.add(index)
            if is_outside(subject) or is_outside(" ".join(words)):
                self._outside.append(index)
            elif _INSIDE.fullmatch(subject) and words != ("deck",):
                self._inside.append(index)
            elif subject == "board":
                self._boards.append(index)
            elif unit := _NOTES.get(subject.rpartition(" ")[2]):
                self._notes[index] = unit
        self.not_counts = frozenset([*self._outside, *self._notes])

    def flag_outside(self, cells: Sequence[str]) -> bool:
        """Whether a column answers plainly that the row is not in the deck."""
        return any(
            _YES.fullmatch(cell) or (_number(cell) == 1 and self._asks(index))
            for index, cell in _picked(cells, self._outside)
        ) or any(_NO.fullmatch(cell) for _, cell in _picked(cells, self._inside))

    def put_outside(self, cells: Sequence[str], worded: Sequence[str]) -> bool:
        """Whether a card's row is outside the deck. `worded` are its other cells with words."""
        categories = list(map(categories_outside, worded))
        if self.flag_outside(cells) or any(each[0] for each in categories):
            return True
        if any(map(any, categories)):
            raise UnclearRowError(TWO_PLACES)
        for index, cell in _picked(cells, self._outside):
            counted_apart = self._inside or index in self._counted
            if not (_NO.fullmatch(cell) or (counted_apart and _number(cell) is not None)):
                raise self._unclear(index, "write 'yes' or 'no', or head the deck's counts 'Main'")
        for index, cell in _picked(cells, self._inside):
            if not _YES.fullmatch(cell) and _number(cell) is None:
                raise self._unclear(index, "write 'yes', 'no' or a count")
        for index, cell in _picked(cells, self._boards):
            if cell and not _INSIDE.match(cell.casefold()) and "commander" not in cell.casefold():
                raise self._unclear(index, "write 'main' or 'side'")
        return False

    def notes(self, cells: Sequence[str]) -> str:
        """The row's pieces and points, as a line would give them after the name."""
        numbers = ((_number(cell), self._notes[i]) for i, cell in _picked(cells, [*self._notes]))
        return "".join(f" ({number} {unit})" for number, unit in numbers if number)

    def _asks(self, index: int) -> bool:
        """Whether the title is a question, such as `is_sideboard`, to which 1 means yes."""
        words = words_in(self._titles[index])
        return words[0] == "is" or words[-1].endswith("ed") or self._titles[index].endswith("?")

    def _unclear(self, index: int, remedy: str) -> UnclearRowError:
        title = self._titles[index][:40]
        return UnclearRowError(f"the column {title!r} may put cards outside the deck; {remedy}")


def _picked(cells: Sequence[str], indexes: Sequence[int]) -> Iterator[tuple[int, str]]:
    return ((index, cells[index] if index < len(cells) else "") for index in indexes)


def _number(cell: str) -> int | None:
    return int(found[1]) if (found := _WHOLE.fullmatch(cell)) else None
