"""A line that lists a card: the name, and the count and the notes that stand around it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from turnlog_domain.kernel.content.lists.headings import SIDEBOARD, is_sideboard
from turnlog_domain.kernel.content.lists.names import Names

NOT_A_COUNT = 50
"""From here up, a bare number after a name is its points or its collector's number."""

_COUNT = r"(?P<count>\d{1,6})"
_POINTS = r"\d[\d,.]{0,8} ?(?:pts?|points?)"
_BEFORE = tuple(
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"(?:[-+*–—>.] |[•◦▪‣·●] ?|[-*](?!\d))+(?:\[[ x]\] )?",  # a bullet
        r"(?P<ordinal>\d{1,3})[.)] ",
        rf"(?:(?P<aside>{SIDEBOARD})|hero|general|commander): ?",
        r"[*_`]+",  # Markdown
        rf"{_COUNT}(?:\.0+)?(?: ?[x×*] | ?×| |(?=[-–—:] ))",
        r"[-–—:] ",
        rf"[x×] ?{_COUNT} ",
        rf"[(\[]{_COUNT}x?[)\]] ",
        rf"{_COUNT}x",
        rf"[(\[](?:(?=[\w:#-]*[a-z])[\w:#-]{{2,12}}|{_POINTS})[)\]] ",  # a set code, or points
        r"[*_`\"“\[]+",
    )
)
"""What may stand before a name, in its order. Each is optional."""

_AFTER = re.compile(
    r"""\ ?(?:
      (?P<comment> (?:\#|//).* )
    | [(\[]? (?: [x×*]\ ?(?P<times>\d{1,6}) | (?P<copies>\d{1,6})\ ?(?:[x×]|cop(?:y|ies)) )
      (?!\w) [)\]]?
    | \d[\d,.]{0,8}\ ?(?:pts?|points?)\b
    | [(\[] (?P<bracketed>\d{1,6}) [)\]]
    | (?P<bare>\d{1,6}) (?!\w|\.\d)
    | (?: [(\[][\w-]{2,8}[)\]] | (?-i:[A-Z][A-Z0-9]{1,4}) ) [ -]        # a set code,
      (?!x\d|\d+\ ?x) (?:\w{2,5}-)? [a-z]{0,3}\d+[a-z]?(?:/\d+)? (?!\w)  # and a collector's number
    | (?P<note> \([^()]*\) | \[[^\[\]]*\] | <[^<>]*> | \^[^^]*\^ )
    | \*[a-z]{1,6}\* | foil\b
    | [-–—:.*_`"”\]★☆]
    )""",
    re.IGNORECASE | re.VERBOSE,
)
"""One of the things that may follow a name."""

_COUNT_IN_NOTE = re.compile(r"\bcop(?:y|ies)\b|(?<!\w)(?:[x×] ?\d+|\d+ ?[x×])(?!\w)", re.IGNORECASE)
_NAME_END = re.compile(r" ?(?:[#(\[<]|//|\*| [x×] ?\d+$| \d+$)", re.IGNORECASE)


class Entry(NamedTuple):
    name: str
    """As it was typed."""
    copies: int | None = None
    ordinal: int | None = None
    """Its place in a numbered list."""
    aside: bool = False
    """Whether the line itself puts the card in a sideboard."""
    doubt: str | None = None
    """Why the line cannot be trusted, though it names a card."""


def entry_in(text: str, cards: Names) -> Entry | None:
    """The line's entry, if it has a card's name where one belongs.

    Names may hold digits, brackets and comment marks, so the name is made as long as it can be
    before anything is taken for a count or a note.
    """
    for before in _beginnings(text):
        if name := cards.leading(before.name):
            return _with_notes(before._replace(name=name), before.name[len(name) :], cards)
    return None


def unknown_entry(text: str) -> Entry:
    """The likeliest name and count of a line that names no card."""
    *_, entry = _beginnings(text)
    name = _NAME_END.split(entry.name)[0] or entry.name
    noted = _with_notes(entry._replace(name=name), entry.name[len(name) :], Names(()))
    return noted or entry


def _beginnings(text: str) -> Iterator[Entry]:
    """The line with more and more taken off its front. What is left stands as the name."""
    entry = Entry(text)
    yield entry
    for pattern in _BEFORE:
        if not (found := pattern.match(entry.name)):
            continue
        parts = found.groupdict()
        if "count" in parts and entry.copies is not None:
            continue
        entry = Entry(
            entry.name[found.end() :],
            int(parts["count"]) if "count" in parts else entry.copies,
            int(parts["ordinal"]) if "ordinal" in parts else entry.ordinal,
            entry.aside or bool(parts.get("aside")) or is_sideboard(found[0]),
        )
        yield entry


def _with_notes(entry: Entry, rest: str, cards: Names) -> Entry | None:
    """Add what follows the name. None if that is not made of counts and notes."""
    counts = [] if entry.copies is None else [entry.copies]
    bracketed = None
    position = 0
    while position < len(rest):
        if not (found := _AFTER.match(rest, position)):
            return None
        position = found.end()
        if note := found["note"]:
            if cards.mentioned_in(note) or _COUNT_IN_NOTE.search(note):
                return entry._replace(doubt=f"{note} may hold a card or a count; give it a line")
            entry = entry._replace(aside=entry.aside or is_sideboard(note.partition("{")[0]))
        elif count := found["times"] or found["copies"]:
            counts.append(int(count))
        elif int(found["bare"] or NOT_A_COUNT) < NOT_A_COUNT:
            counts.append(int(found["bare"]))
        elif int(found["bracketed"] or NOT_A_COUNT) < NOT_A_COUNT:
            bracketed = found["bracketed"]
    doubt = None
    if len(counts) > 1:
        doubt = f"either {counts[0]} or {counts[1]} could be the count; keep one of them"
    elif bracketed and not counts:
        doubt = f"({bracketed}) could be a count or a cost; write '{bracketed}x {entry.name}'"
    elif re.match(r" ?[^\w\s]", rest) and (longer := cards.longer_than(entry.name, rest)):
        doubt = f"this could be {entry.name!r} with a note, or a misspelt {longer!r}"
    return entry._replace(copies=counts[0] if counts else None, doubt=doubt)
