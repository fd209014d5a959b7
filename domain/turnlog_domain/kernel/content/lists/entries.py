"""A line that lists a card: the name, and the count and the notes that stand around it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from turnlog_domain.kernel.content.lists.headings import SIDEBOARD, categories_outside, is_sideboard
from turnlog_domain.kernel.content.lists.names import Names
from turnlog_domain.kernel.versions import Rulings

NOT_A_COUNT = 50
"""From here up, a bare number after a name is its points or its collector's number."""
MAX_NOTES = 40
"""How many notes and marks may follow one name."""
TWO_PLACES = (
    "only a tag or a second category puts this card outside the deck; "
    "remove that to have it dealt, or start the line with 'SB:' to leave it out"
)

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

_AFTER_IN_ARMIES = re.compile(
    r"""\ ?(?:
      [(\[]? (?P<squads>\d{1,3})\ (?:squads?|units?)\b [)\]]?
    | \d{1,3}\ (?:models?|pieces?)\b
    | (?: [(\[] (?:[^()\[\]]{1,20}\ )? \d[\d,.]{0,8}\ ?(?:pts?|points?) [)\]] ) \ ?:
      (?! [\ x×]*\d+\ ?(?:[x×]|cop(?:y|ies)|squads?|units?)?$ ) (?P<gear>.+)
    | [-.*_]{2,}(?![\ ]?\d|[a-z])
    | (?P<marks> (?: [^\w\s\x00-\x7f×”–—★☆✗✘✕✖☒❌❎🚫⛔❓❔] | ! )+ )
    )""",
    re.IGNORECASE | re.VERBOSE,
)
"""What army builders also put after a name. A cross is no mere mark: it may strike it out."""

_BOARD_TAG = re.compile(r"#!?(?:side|maybe) ?board\b", re.IGNORECASE)
_PRICED = re.compile(_POINTS, re.IGNORECASE)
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
    notes: str = ""
    """All of the line but the name."""


def entry_in(text: str, cards: Names) -> Entry | None:
    """The line's entry, if it has a card's name where one belongs.

    Names may hold digits, brackets and comment marks, so the name is made as long as it can be
    before anything is taken for a count or a note.
    """
    for before in _beginnings(text) if cards.may_be_in(text) else ():
        if name := cards.leading(before.name):
            rest = before.name[len(name) :]
            notes = text.removesuffix(before.name) + rest
            return _with_notes(before._replace(name=name, notes=notes), rest, cards)
    return None


def unknown_entry(text: str, rulings: Rulings) -> Entry:
    """The likeliest name and count of a line that names no card."""
    *_, entry = _beginnings(text)
    name = _NAME_END.split(entry.name)[0] or entry.name
    noted = _with_notes(entry._replace(name=name), entry.name[len(name) :], Names((), rulings))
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
    if not rest:
        return entry
    counts = [] if entry.copies is None else [entry.copies]
    aside, bracketed, marks, doubt = entry.aside, None, "", None
    rulings, position, taken = cards.rulings, 0, 0
    while position < len(rest):
        found = _AFTER_IN_ARMIES.match(rest, position) if rulings.reads_armies else None
        if not (found := found or _AFTER.match(rest, position)):
            return None
        position, taken = found.end(), taken + 1
        if rulings.bounds_lists and taken > MAX_NOTES:
            return entry._replace(doubt=f"a card may have at most {MAX_NOTES} notes and marks")
        part = found[found.lastgroup or 0]
        match found.lastgroup:
            case "note":
                if cards.mentioned_in(part) or _COUNT_IN_NOTE.search(part):
                    doubt = f"{part} may hold a card or a count; give it a line"
                    return entry._replace(aside=aside, doubt=doubt)
                outside = categories_outside(part) if rulings.reads_categories else [False]
                aside = aside or outside[0] or is_sideboard(part.partition("{")[0])
                if any(outside) and not aside:
                    doubt = TWO_PLACES
            case "comment" if rulings.reads_categories and _BOARD_TAG.search(part) and not aside:
                doubt = TWO_PLACES
            case "gear" if others := cards.mentioned_in(part) - set(cards.matching(entry.name)):
                doubt = f"{min(others)!r} could be gear or a squad; give it a line, or remove it"
            case "marks":
                marks = part
            case "times" | "copies" | "squads":
                counts.append(int(part))
            case "bare" if int(part) < NOT_A_COUNT:
                counts.append(int(part))
            case "bracketed" if int(part) < NOT_A_COUNT:
                bracketed = part
    if bracketed and not counts and rulings.reads_armies and _PRICED.search(entry.notes):
        counts.append(int(bracketed))  # It is not the cost, since the line gives that too.
    if len(counts) > 1:
        doubt = f"either {counts[0]} or {counts[1]} could be the count; keep one of them"
    elif bracketed and not counts:
        doubt = f"({bracketed}) could be a count or a cost; write '{bracketed}x {entry.name}'"
    elif len(marks) > 1 and len(set(marks)) == 1 and not counts:
        doubt = f"{marks[:20]} could be a count; write one, as in '1x {entry.name}'"
    elif re.match(r" ?[^\w\s]", rest) and (longer := cards.longer_than(entry.name, rest)):
        doubt = f"this could be {entry.name!r} with a note, or a misspelt {longer!r}"
    return entry._replace(copies=counts[0] if counts else None, aside=aside, doubt=doubt)
