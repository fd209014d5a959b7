"""The plain reading of a list, which is that of kernel version 1: `3x Name`, with comments.

The audit reads a match's lists again, so what this accepts and deals must never change.
`lists.reader.ListReader` is the reading of later versions.
"""

import re
from collections.abc import Collection, Mapping
from typing import Annotated

from msgspec import Meta

from turnlog_domain.kernel.content.faults import Fault, nearest, unknown

MAX_ENTRIES = 500

DeckList = (
    Annotated[str, Meta(max_length=20_000)]
    | Annotated[tuple[Annotated[str, Meta(max_length=200)], ...], Meta(max_length=MAX_ENTRIES)]
)
"""The name of a ready deck, the text of a list, or that list's lines."""

_COMMENT = re.compile(r"#|//")
_COUNT_FIRST = re.compile(r"(?P<count>\d{1,6})(?: ?[x×*] | ?×| )(?P<name>.+)", re.IGNORECASE)
_COUNT_LAST = re.compile(r"(?P<name>.+) [x×*] ?(?P<count>\d{1,6})", re.IGNORECASE)


def ready_name(deck: DeckList, ready: Collection[str]) -> str | None:
    """The ready deck that this names, if it names one."""
    wanted = _plain(deck) if isinstance(deck, str) else None
    return next((name for name in ready if _plain(name) == wanted), None)


def lines_of(deck: DeckList) -> tuple[str, ...]:
    """The deck as a list, even if it is one line that could be taken for a ready deck's name."""
    return tuple(deck.splitlines()) if isinstance(deck, str) else deck


def read_deck(
    deck: DeckList, names: Collection[str], ready: Mapping[str, DeckList] | None = None
) -> tuple[list[str], list[Fault]]:
    """One name for each copy, spelt as the pack spells it, and the lines that made no sense."""
    ready = ready or {}
    if name := ready_name(deck, ready):
        deck = ready[name]
    meant = [*names, *ready] if isinstance(deck, str) else names
    spelling = {_plain(name): name for name in names}
    entries: list[str] = []
    faults: list[Fault] = []
    for number, line in enumerate(lines_of(deck), 1):
        text = " ".join(_COMMENT.split(line)[0].replace("\ufeff", "").split())
        if not text:
            continue
        counted = _COUNT_FIRST.fullmatch(text) or _COUNT_LAST.fullmatch(text)
        count = 1
        if counted and _plain(text) not in spelling:
            count, text = int(counted["count"]), counted["name"]
        if (card := spelling.get(_plain(text))) is None:
            faults.append(Fault(f"line {number}", unknown("name", text, meant)))
            card = nearest(text, names)  # Else the list would also be called too short.
        if len(entries) + count > MAX_ENTRIES:
            faults.append(Fault(f"line {number}", f"a list holds at most {MAX_ENTRIES} entries"))
        elif card is not None:
            entries += [card] * count
        if len(faults) >= 20:
            faults.append(Fault("", "the rest of the list was not read"))
            break
    return entries, faults


def _plain(name: str) -> str:
    return " ".join(name.casefold().replace("’", "'").split())
