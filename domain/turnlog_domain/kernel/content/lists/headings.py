"""The words of the lines that arrange a list, and name no card."""

import functools
import re
from collections.abc import Collection
from typing import Literal

SIDEBOARD = (
    r"side ?(?:board|deck)?|sb|maybe ?(?:board)?|wish ?(?:board|list)|considering|companion|tokens"
)

Heading = Literal["sideboard", "main", "group", "summary"]
"""A `group` is a kind of card. A `summary`, such as a total, says nothing of what follows it."""

_WORD = re.compile(r"[^\W\d_]+")
_SIDEBOARD = re.compile(rf"(?:total )?(?:{SIDEBOARD})(?: cards?| total)*")
_OUTSIDE = re.compile(
    r"(?:side|maybe|wish|acquire) ?board(?:ed)?|side(?: ?deck)?|sb|maybe|wish ?list|considering"
    r"|scratch ?pad|cuts|excluded?|extra deck|bench|(?:no|not in|out of) ?(?:the )?deck"
    r"|outside(?: (?:of )?(?:the )?(?:deck|game))?"
)
_NO_DECK = re.compile(r"[^\d,][^{,]*+(?:\{\w+\})*\{noDeck\}(?:\{\w+\})*[\W\d]*", re.IGNORECASE)
_MAIN = frozenset(["main", "mainboard", "maindeck", "deck", "decklist", "list", "army", "roster"])
_TOTALS = frozenset(["total", "subtotal", "sum", "size", "unique", "point", "pts", "pt", "x"])
_LABELS = frozenset(["card", "unit", "squad", "count", "qty", "quantity", "name", "cost", "about"])
_SUMMARY = _TOTALS | _LABELS | {"and", "in", "of"}
_GROUPS = frozenset(["creature", "monster", "spell", "land", "troop", "commander", "other", "misc"])


@functools.lru_cache(maxsize=16)  # One line is tested in several ways.
def words_in(text: str) -> tuple[str, ...]:
    return tuple(_WORD.findall(text.casefold()))


def is_sideboard(text: str) -> bool:
    return bool(_SIDEBOARD.fullmatch(" ".join(words_in(text))))


def is_outside(text: str) -> bool:
    """Whether it is a builder's name for cards that are kept beside a deck, or ends `{noDeck}`."""
    return bool(_OUTSIDE.fullmatch(" ".join(words_in(text))) or _NO_DECK.fullmatch(text))


def categories_outside(text: str) -> list[bool]:
    """Which of a card's categories, as in `Ramp,Cuts{noDeck}`, are outside the deck."""
    categories = text.casefold().split(",")
    return ["{nodeck}" in each or is_outside(each.partition("{")[0]) for each in categories]


def names_a_list(text: str) -> bool:
    """Whether it has a word such as "deck", as a title does."""
    return not _MAIN.isdisjoint(words_in(text))


def heading_in(text: str, groups: Collection[str]) -> Heading | None:
    """What the line is, if all its words are those of a heading. `groups` are the game's own."""
    if not (words := words_in(text)):
        return None
    if _SIDEBOARD.fullmatch(" ".join(words)):
        return "sideboard"
    if not _kind(words[0], groups) or None in (kinds := {_kind(w, groups) for w in set(words)}):
        return None
    if "group" in kinds:
        return "group"
    return "main" if "main" in kinds and "total" not in text.casefold() else "summary"


def _kind(word: str, groups: Collection[str]) -> Heading | None:
    forms = {word, word.removesuffix("s"), word.removesuffix("es")}
    if forms & _MAIN:
        return "main"
    if forms & _GROUPS or not forms.isdisjoint(groups):
        return "group"
    return "summary" if forms & _SUMMARY else None
