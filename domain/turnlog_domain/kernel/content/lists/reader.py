"""From a list's lines to the cards that are dealt."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from turnlog_domain.kernel.content import decklist
from turnlog_domain.kernel.content.decklist import MAX_ENTRIES, DeckList, lines_of
from turnlog_domain.kernel.content.faults import Fault
from turnlog_domain.kernel.content.lists.headings import words_in
from turnlog_domain.kernel.content.lists.lines import Line, LineReader
from turnlog_domain.kernel.content.lists.names import Names
from turnlog_domain.kernel.log.records import KERNEL

MAX_UNCLEAR_LINES = 20

Limits = Callable[[Sequence[str]], Iterable[Fault]]
"""A game's own check of a list's cards, such as their number."""


class Reading(NamedTuple):
    """What a list was found to hold."""

    cards: tuple[str, ...]
    """One name for each copy, spelt as the pack spells it."""
    ready: str | None = None
    """The ready list that it names, if that is all that it does."""
    unclear: tuple[Fault, ...] = ()
    """The lines that could not be read."""
    complete: bool = True
    """False if those lines leave it unknown which cards were meant."""

    def faults(self, limits: Limits) -> list[Fault]:
        """The unclear lines, and the limits that are broken unless they would be misjudged."""
        return [*self.unclear, *(limits(self.cards) if self.complete else ())]


class ListReader:
    """Reads the lists of one pack.

    `cards` are the names that may be listed, and `ready` the pack's own lists by name. `groups` are
    words that may head a part of a list, such as the kinds of card. `full` is the size of the
    smallest legal deck, in a game that has one: what follows it might be a sideboard.
    """

    def __init__(
        self,
        cards: Collection[str],
        ready: Mapping[str, DeckList] | None = None,
        *,
        groups: Iterable[str] = (),
        full: int | None = None,
    ) -> None:
        self._cards = Names(cards)
        self._lists = ready or {}
        self._ready = Names(self._lists)
        self._groups = frozenset(word for group in groups for word in words_in(group))
        self._full = full
        self._known: dict[str, Reading] = {}

    def read(self, deck: DeckList, kernel: int = KERNEL) -> Reading:
        """Read a seat's list. Pass `Setup.kernel`, so that a match is audited as it was dealt."""
        if kernel == 1:
            return self._read_plainly(deck, self._lists)
        if isinstance(deck, str) and len(named := self._ready.matching(deck)) == 1:
            return self._ready_list(named[0])
        reading = self._read_lines(deck, self._ready)
        return self._ready_list(reading.ready) if reading.ready else reading

    def pack_faults(self, deck: DeckList, limits: Limits) -> list[Fault]:
        """The faults of one of the pack's own lists, which may not just name another.

        A stored pack must always load, so a list that kernel version 1 accepts has none.
        """
        plainly = self._read_plainly(lines_of(deck), {})
        if not plainly.faults(limits):
            return []
        return self._read_lines(deck, Names(())).faults(limits)

    def _ready_list(self, name: str) -> Reading:
        if name not in self._known:
            reading = self._read_lines(self._lists[name], Names(()))
            if reading.unclear:  # Then it is a list that only version 1 accepts.
                reading = self._read_plainly(self._lists[name], {})
            self._known[name] = reading._replace(ready=name)
        return self._known[name]

    def _read_plainly(self, deck: DeckList, ready: Mapping[str, DeckList]) -> Reading:
        cards, faults = decklist.read_deck(deck, self._cards.all, ready)
        return Reading(tuple(cards), decklist.ready_name(deck, ready), tuple(faults))

    def _read_lines(self, deck: DeckList, ready: Names) -> Reading:
        lines, tally = LineReader(self._cards, ready, self._groups), _Tally(self._full)
        typed = (part for line in lines_of(deck) for part in line.splitlines() or [""])
        for number, text in enumerate(typed, 1):
            tally.add(number, lines.read(text))
            if len(tally.unclear) >= MAX_UNCLEAR_LINES:
                tally.unclear.append(Fault("", "the rest of the list was not read"))
                return Reading(tuple(tally.cards), None, tuple(tally.unclear), complete=False)
        return tally.finish()


class _Group(NamedTuple):
    """A line that is a heading only if the cards under it come to its count."""

    number: int
    line: Line
    listed_before: int


class _Tally:
    """The cards of one list so far, and the part of the list that has been reached."""

    def __init__(self, full: int | None) -> None:
        self.cards: list[str] = []
        self.unclear: list[Fault] = []
        self._full = full
        self._complete = True
        self._may_have_cards = False
        self._named: list[tuple[int, str | None]] = []
        self._listed = 0
        """The copies so far, those of a sideboard included."""
        self._group: _Group | None = None
        self._in_sideboard = False
        self._first_aside: int | None = None
        self._break: int | None = None
        """The line of the gap or heading since the last card, if it leaves the next in doubt."""
        self._single_spaced = False

    def add(self, number: int, line: Line) -> None:
        self._may_have_cards |= line.name is not None or line.copies is not None
        match line.kind:
            case "card":
                self._add_card(number, line)
            case "unclear" if line.copies is not None and (line.aside or self._in_sideboard):
                self._listed += line.copies  # It is not dealt, so its spelling does not matter.
            case "unclear":
                self._refuse(number, line.cause, complete=line.name is not None)
                self._add_card(number, line)
            case "ready":
                self._named.append((number, line.name))
            case "header" if not self._may_have_cards:
                self.unclear, self._complete = [], True  # What stood above it was a title.
            case "gap" if not self._in_sideboard:
                self._break = self._break or number
            case "group" | "main" | "sideboard":
                self._open(number, line)

    def finish(self) -> Reading:
        self._close_group()
        if self._first_aside and self._complete and len(self.cards) < (self._full or 1):
            cause = "a sideboard is not dealt, and without this one there are too few cards"
            self._refuse(self._first_aside, cause)
        ready = None
        if self._named and not self._listed and not self.unclear:
            *others, (number, ready) = self._named
            if others:
                self._refuse(number, f"it names a second list, after line {others[0][0]}")
        unclear = tuple(self.unclear)
        return Reading(tuple(self.cards), None if unclear else ready, unclear, self._complete)

    def _open(self, number: int, line: Line) -> None:
        self._close_group()
        if line.kind == "group":
            self._break = number if self._in_sideboard else None
            if line.copies is not None:
                self._group = _Group(number, line, self._listed)
        else:
            self._in_sideboard, self._break = line.kind == "sideboard", None

    def _close_group(self) -> None:
        group, self._group = self._group, None
        if group and self._complete and self._listed - group.listed_before != group.line.copies:
            self._refuse(group.number, group.line.cause)

    def _add_card(self, number: int, line: Line) -> None:
        count = 1 if line.copies is None else line.copies
        self._listed += count
        if not line.aside:
            self._check_break()
        if line.aside or self._in_sideboard:
            self._first_aside = self._first_aside or number
        elif len(self.cards) + count > MAX_ENTRIES:
            self._refuse(number, f"a list holds at most {MAX_ENTRIES} entries")
        elif line.name:
            self.cards += [line.name] * count

    def _check_break(self) -> None:
        """Refuse to guess whether the card after a break is in the deck or in a sideboard."""
        number, self._break = self._break, None
        if number is None:
            self._single_spaced |= bool(self.cards)
        elif self._in_sideboard:
            self._refuse(number, "this may end the sideboard; put the sideboard last, in one piece")
        elif self._single_spaced and self._full and len(self.cards) >= self._full:
            self._in_sideboard = True
            self._refuse(
                number,
                "the deck is full here, so what follows may be a sideboard; "
                "write 'Deck' on this line to have it dealt, or 'Sideboard' to leave it out",
            )

    def _refuse(self, number: int, cause: str, complete: bool = False) -> None:
        self.unclear.append(Fault(f"line {number}", cause))
        self._complete &= complete
