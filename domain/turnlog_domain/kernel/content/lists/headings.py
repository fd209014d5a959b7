"""The words of the lines that arrange a list, and name no card."""

import re
from collections.abc import Collection
from typing import Literal

SIDEBOARD = (
    r"side ?(?:board|deck)?|sb|maybe ?(?:board)?|wish ?(?:board|list)|considering|companion|tokens"
)

Heading = Literal["sideboard", "main", "group", "summary"]
"""A `group` is a kind of card. A `summary`, such as a total, says nothing of what follows it."""

_SIDEBOARD = re.compile(rf"(?:total )?(?:{SIDEBOARD})(?: cards?| total)*")
_MAIN = frozenset(["main", "mainboard", "maindeck", "deck", "decklist", "list", "army", "roster"])
_TOTALS = frozenset(["total", "subtotal", "sum", "size", "unique", "point", "pts", "pt", "x"])
_LABELS = frozenset(["card", "unit", "squad", "count", "qty", "quantity", "name", "cost", "about"])
_SUMMARY = _TOTALS | _LABELS | {"and", "in", "of"}
_GROUPS = frozenset(["creature", "monster", "spell", "land", "troop", "commander", "other", "misc"])


def words_in(text: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", text.casefold())


def is_sideboard(text: str) -> bool:
    return bool(_SIDEBOARD.fullmatch(" ".join(words_in(text))))


def names_a_list(text: str) -> bool:
    """Whether it has a word such as "deck", as a title does."""
    return not _MAIN.isdisjoint(words_in(text))


def heading_in(text: str, groups: Collection[str]) -> Heading | None:
    """What the line is, if all its words are those of a heading. `groups` are the game's own."""
    if is_sideboard(text):
        return "sideboard"
    kinds = {_kind(word, groups) for word in words_in(text)}
    if not kinds or None in kinds:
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
