"""From a list's lines to the cards that are dealt."""

import functools
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from turnlog_domain.kernel.content import decklist
from turnlog_domain.kernel.content.decklist import MAX_ENTRIES, DeckList, lines_of
from turnlog_domain.kernel.content.faults import Fault
from turnlog_domain.kernel.content.lists.armies import ROLES, ArmyReader, Squad
from turnlog_domain.kernel.content.lists.headings import words_in
from turnlog_domain.kernel.content.lists.lines import MAX_UNCLEAR_LINES, Line, LineReader
from turnlog_domain.kernel.content.lists.names import Names
from turnlog_domain.kernel.log.records import KERNEL
from turnlog_domain.kernel.versions import VERSIONS, Rulings

MAX_LINES = 1000
"""Blank lines do not count."""
MAX_LINE_LENGTH = 2000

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
    smallest legal deck, in a game that has one: what follows it might be a sideboard. A game
    whose lists are armies gives `squads`, with each card's pieces and cost.
    """

    def __init__(
        self,
        cards: Collection[str],
        ready: Mapping[str, DeckList] | None = None,
        *,
        groups: Iterable[str] = (),
        full: int | None = None,
        squads: Mapping[str, Squad] | None = None,
    ) -> None:
        self._lists = ready or {}
        self._cards = {kernel: Names(cards, each) for kernel, each in VERSIONS.items()}
        self._ready = {kernel: Names(self._lists, each) for kernel, each in VERSIONS.items()}
        self._squads = squads
        self._groups = frozenset(word for group in groups for word in words_in(group))
        self._full = full

    def read(self, deck: DeckList, kernel: int = KERNEL, limits: Limits | None = None) -> Reading:
        """Read a seat's list. Pass `Setup.kernel`, so that a match is audited as it was dealt.

        For an army pass its `limits` too. If it breaks them, its counts may have been of pieces.
        """
        rulings = VERSIONS[kernel]
        if not rulings.reads_exports:
            return self._read_plainly(deck, self._lists)
        is_too_long = rulings.bounds_lists and len(deck) > MAX_LINE_LENGTH
        may_be_name = isinstance(deck, str) and not is_too_long
        if may_be_name and len(named := self._ready[kernel].matching(str(deck))) == 1:
            return self._ready_list(named[0], kernel)
        hashable = deck if isinstance(deck, str) else tuple(deck)
        reading = _judged(*self._read_lines(hashable, kernel, may_name_list=True), limits)
        return self._ready_list(reading.ready, kernel) if reading.ready else reading

    def pack_faults(self, deck: DeckList, limits: Limits) -> list[Fault]:
        """The faults of one of the pack's own lists, which may not just name another.

        A stored pack must always load, so a list that any kernel version accepts has none.
        """
        for kernel in VERSIONS:
            if not (faults := self._packs_list(lines_of(deck), kernel, limits).faults(limits)):
                break
        return faults

    def _ready_list(self, name: str, kernel: int) -> Reading:
        """A pack's list, by the newest version up to `kernel` that finds no line of it unclear."""
        for version in range(kernel, 0, -1):
            if not (reading := self._packs_list(self._lists[name], version)).unclear:
                break
        return reading._replace(ready=name)

    def _packs_list(self, deck: DeckList, kernel: int, limits: Limits | None = None) -> Reading:
        if not VERSIONS[kernel].reads_exports:
            return self._read_plainly(deck, {})
        return _judged(*self._read_lines(deck, kernel, may_name_list=False), limits)

    def _read_plainly(self, deck: DeckList, ready: Mapping[str, DeckList]) -> Reading:
        cards, faults = decklist.read_deck(deck, self._cards[KERNEL].all, ready)
        return Reading(tuple(cards), decklist.ready_name(deck, ready), tuple(faults))

    # A host's list is checked again by each JoinMatch, however short, and read again for the deal.
    @functools.lru_cache(maxsize=256)  # noqa: B019
    def _read_lines(
        self, deck: DeckList, kernel: int, *, may_name_list: bool
    ) -> tuple[Reading, Fault | None]:
        """The reading, and what to ask instead if it breaks the game's limits."""
        cards, rulings, typed = self._cards[kernel], VERSIONS[kernel], _typed(deck)
        if rulings.bounds_lists and (fault := _too_long(typed)):
            return Reading((), None, (fault,), complete=False), None
        ready = self._ready[kernel] if may_name_list else Names((), rulings)
        if not rulings.reads_armies or self._squads is None:
            lines = LineReader(cards, ready, self._groups)
            return self._add_up(map(lines.read, typed), rulings), None
        lines = LineReader(cards, ready, self._groups.union(ROLES.split()))
        army = ArmyReader(lines, cards, self._squads)
        return self._add_up(army.read(typed), rulings), army.doubt

    def _add_up(self, lines: Iterable[Line], rulings: Rulings) -> Reading:
        tally = _Tally(self._full)
        for number, line in enumerate(lines, 1):
            tally.add(number, line)
            if len(tally.unclear) >= MAX_UNCLEAR_LINES:
                tally.unclear.append(Fault("", "the rest of the list was not read"))
                reading = Reading(tuple(tally.cards), None, tuple(tally.unclear), complete=False)
                break
        else:
            reading = tally.finish()
        if rulings.merges_list_faults:
            return reading._replace(unclear=_each_cause_once(reading.unclear))
        return reading


def _judged(reading: Reading, doubt: Fault | None, limits: Limits | None) -> Reading:
    if doubt and limits and not reading.unclear and any(limits(reading.cards)):
        return Reading(reading.cards, None, (doubt,), complete=False)
    return reading


def _typed(deck: DeckList) -> list[str]:
    return [part for line in lines_of(deck) for part in line.splitlines() or [""]]


def _too_long(lines: Sequence[str]) -> Fault | None:
    if sum(map(bool, map(str.strip, lines))) > MAX_LINES:
        return Fault("", f"a list may have at most {MAX_LINES:,} lines that are not blank")
    for number, line in enumerate(lines, 1):
        if len(line) > MAX_LINE_LENGTH:
            return Fault(
                f"line {number}", f"a line may have at most {MAX_LINE_LENGTH:,} characters"
            )
    return None


def _each_cause_once(faults: Iterable[Fault]) -> tuple[Fault, ...]:
    first: dict[str, Fault] = {}
    for fault in faults:
        first.setdefault(fault.cause, fault)
    return tuple(first.values())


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
