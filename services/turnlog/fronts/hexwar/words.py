"""Phrases that drawing, telling and labelling share."""

from turnlog.fronts.front import mark
from turnlog_domain.games.hexwar.view import View


def tag(view: View, number: int) -> str:
    """A squad as the map shows it."""
    return f"{mark(view.squads[number].seat)}{number}"


def called(view: View, number: int) -> str:
    return f"{view.squads[number].profile} {tag(view, number)}"
