"""Phrases that drawing, telling and labelling share."""

from collections.abc import Iterable, Sequence

from turnlog_domain.games.shields.board import Space
from turnlog_domain.games.shields.view import View
from turnlog_domain.kernel.contract.prose import listed


def at(space: Space) -> str:
    """The column's letter and the row's number: [0, 0] is A1, and [3, 2] is C4."""
    return f"{'ABC'[space[1]]}{space[0] + 1}"


def route(origin: Space, path: Sequence[Space]) -> str:
    via = f" by way of {at(path[0])}" if len(path) > 1 else ""
    return f"from {at(origin)} to {at(path[-1])}{via}"


def card(name: str, view: View) -> str:
    """A creature goes with its vitality, for as long as the view has its face."""
    face = view.cards.get(name)
    return f"{name} ({face.number})" if face and face.kind == "creature" else name


def cards(names: Iterable[str], view: View) -> str:
    return listed(card(name, view) for name in names) or "nothing"
