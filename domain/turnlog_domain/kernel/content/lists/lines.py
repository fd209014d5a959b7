"""Telling what each line of a list is: a card, a heading, a title or something to ask about."""

import re
from collections.abc import Collection
from typing import Literal, NamedTuple

from turnlog_domain.kernel.content.faults import unknown
from turnlog_domain.kernel.content.lists import rows
from turnlog_domain.kernel.content.lists.columns import UnclearRowError
from turnlog_domain.kernel.content.lists.entries import TWO_PLACES, Entry, entry_in, unknown_entry
from turnlog_domain.kernel.content.lists.headings import (
    Heading,
    heading_in,
    is_outside,
    names_a_list,
)
from turnlog_domain.kernel.content.lists.names import Names, tidied

MAX_UNCLEAR_LINES = 20
MAX_STRANGE_LINES = 50
"""How many unknown lines a list may have. Each is compared with every name, which takes time."""

_COMMENT = re.compile(r"\"?(?:#(?!N/A\b|[A-Z/0]{3,5}[!?][,;\s])|//)")
"""A spreadsheet's error value, such as `#REF!`, does not begin a comment."""
_HINT_OF_SIDEBOARD = re.compile(r"\b(?:side|maybe|extra|wish|bench|spare|sb\b)", re.IGNORECASE)
_RULE = re.compile(r"[-=_*~+|:;,.\"'` ]*")
_NAMING = re.compile(
    r"\W*(?:(?:deck |army |list )?(?:name|title)\b|(?:deck|army|list|faction) ?:)",
    re.IGNORECASE,
)
_CREDIT = re.compile(
    r"\W*(?:(?:author|player|format|game|date|description|notes?) ?:|https?://"
    r"|(?:created|exported|generated|built|made) (?:with|by|from|on|using)\b)"
    r"|(?:```|~~~)\w*$|sep=.$",
    re.IGNORECASE,
)
_SET_OFF = re.compile(r"[^\d].*:|(?:==|--|\+\+|\*\*|__|\[).*(?:==|--|\+\+|\*\*|__|\])")
_TALLIED = re.compile(r"\D+?(?: ?[(\[]|: ?| [-–—] )(\d{1,3})(?: cards?)?[)\]]?:?", re.IGNORECASE)
_ARMY_SIZE = re.compile(r"\d[,. ]?\d{3} ?(?:pts?|points?)\b", re.IGNORECASE)
_TITLE_PARTS = re.compile(r" [-–—] |[:|,()\[\]+=*#]")


class Line(NamedTuple):
    kind: Heading | Literal["card", "ready", "header", "gap", "unclear"]
    """A `gap` is a blank line, or any other line that a sideboard might follow."""
    name: str | None = None
    """The card or the ready list. For an unclear line, the card that it must have meant."""
    copies: int | None = None
    """For a group, a count that the cards under it must add up to, or else it was a card."""
    aside: bool = False
    cause: str = ""
    """What is wrong with an unclear line, or with a group whose count proves false."""
    notes: str = ""
    """All of a card's line but the name."""


class LineReader:
    """Reads one list's lines in order, since a header or a numbering bears on those below it."""

    def __init__(self, cards: Names, ready: Names, groups: Collection[str]) -> None:
        self._cards, self._ready, self._groups = cards, ready, groups
        self._header: rows.Header | None = None
        self._ordinal = 0
        self._strange = 0
        self._at_top = True

    def read(self, typed: str) -> Line:
        if not (text := tidied(typed)):
            return Line("gap")
        entry = entry_in(text, self._cards)
        heading = None if entry else self.heading(text)
        begins_with_card = entry or self._cards.leading(text.lstrip('"'))
        if not begins_with_card and (remark := self._remark(text, typed, heading)):
            return remark
        may_be_row = not entry or entry.doubt not in (None, TWO_PLACES)
        if may_be_row or (self._header and self._header.delimiter in typed):
            try:
                plain = rows.as_line(typed, self._header, self._cards)
            except UnclearRowError as error:
                return Line("unclear", cause=str(error))
            if plain != text:
                text, entry = plain, entry_in(plain, self._cards)
                heading = None if entry else self.heading(text)
        return self._card(entry, typed) if entry else self._other(text, typed, heading)

    def heading(self, text: str) -> Heading | None:
        if heading := heading_in(text, self._groups):
            return heading
        return "sideboard" if self._cards.rulings.reads_categories and is_outside(text) else None

    def names_ready_list(self, text: str) -> bool:
        return bool(self._ready.matching(text))

    def _remark(self, text: str, typed: str, heading: Heading | None) -> Line | None:
        """A comment, a table's header, or a line that says whose list this is."""
        if _COMMENT.match(text):
            return Line(heading or ("gap" if _HINT_OF_SIDEBOARD.search(text) else "summary"))
        if header := rows.header_in(typed, self._cards):
            self._header = header
            return Line("header")
        if heading or not (_NAMING.match(text) or _CREDIT.match(text)):
            return None
        if self._at_top and _NAMING.match(text):
            # A deck is often named after a card, but a count shows that a card is being listed.
            name = text.partition(":")[2].strip()
            listed = entry_in(name, self._cards)
            if not (listed and listed.copies):
                return self._ready_list(name, typed) or Line("summary")
        return None if self._cards.mentioned_in(text) else Line("summary")

    def _ready_list(self, text: str, typed: str) -> Line | None:
        entry = entry_in(text, self._ready) if self._at_top else None
        if not entry or entry.copies is not None:
            return None
        names = self._ready.matching(entry.name, typed)
        return Line("ready", names[0]) if len(names) == 1 else None

    def _card(self, entry: Entry, typed: str) -> Line:
        self._at_top = False
        names = self._cards.matching(entry.name, typed)
        doubt = entry.doubt
        if len(names) > 1:
            doubt = f"this could be {names[0]!r} or {names[1]!r}; spell it as the pack does"
        if entry.ordinal is not None:
            if entry.copies is None and entry.ordinal not in (1, self._ordinal + 1):
                doubt = f"{entry.ordinal} could be a count or a place; write a count as '2x Name'"
            self._ordinal = entry.ordinal
        if doubt:
            return Line("unclear", cause=doubt)
        return Line("card", names[0], entry.copies, entry.aside, notes=entry.notes)

    def _other(self, text: str, typed: str, heading: Heading | None) -> Line:
        if _RULE.fullmatch(text):
            return Line("summary" if "|" in text else "gap")
        if ready := self._ready_list(text, typed):
            return ready
        if heading == "summary":
            return Line("gap")  # A total may mark the end of the deck.
        entry = unknown_entry(text, self._cards.rulings)
        if heading and (heading != "group" or entry.copies is None or _TALLIED.fullmatch(text)):
            return Line(heading)
        self._strange += 1
        if self._strange > MAX_STRANGE_LINES:
            return Line("unclear", cause="too many lines of this list name no card")
        unclear = self._unclear(entry)
        if heading:  # "2 Shields" heads two cards, or else it was meant as a card itself.
            return Line("group", copies=entry.copies, cause=unclear.cause)
        if unclear.name or self._cards.mentioned_in(text):
            return unclear
        if self._at_top and self._is_title(text, entry):
            return Line("summary")
        if tallied := _TALLIED.fullmatch(text):
            return Line("group", copies=int(tallied[1]), cause=unclear.cause)
        return Line("gap") if _SET_OFF.fullmatch(text) else unclear

    def _is_title(self, text: str, entry: Entry) -> bool:
        if any(map(self._ready.matching, _TITLE_PARTS.split(text))):
            return True
        return entry.copies is None and (names_a_list(text) or bool(_ARMY_SIZE.search(text)))

    def _unclear(self, entry: Entry) -> Line:
        if self._ready.matching(entry.name):
            return Line("unclear", cause=f"{entry.name!r} is a whole list, and must stand alone")
        if self._cards.mentioned_in(entry.name):
            cause = f"{entry.name[:80]!r} is more than a name; put '#' before a note"
            return Line("unclear", cause=cause)
        ready = self._ready.all if self._at_top else ()
        cause = unknown("name", entry.name, [*self._cards.all, *ready])
        return Line(
            "unclear", self._cards.misspelt_as(entry.name), entry.copies, entry.aside, cause
        )
