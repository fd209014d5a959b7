"""Phrases that the drawing, the commentary and the labels share."""

from collections import Counter
from collections.abc import Iterable

from turnlog_domain.games.duel.faces import Face
from turnlog_domain.games.duel.state import Action, Who
from turnlog_domain.games.duel.view import FighterView


def fighter(who: Who | FighterView) -> str:
    return f"{who.card} #{who.id}"


def types(face: Face) -> str:
    return "/".join(face.types)


def listed(names: Iterable[str]) -> str:
    return ", ".join(name if n == 1 else f"{n}× {name}" for name, n in Counter(names).items())


def action(pending: Action) -> str:
    """As a noun, such as "the attack of Ash Moth #2 on Reef Crab #1"."""
    aim = f" on {fighter(pending.target)}" if pending.target else ""
    if pending.actor:
        return f"the {pending.move or 'attack'} of {fighter(pending.actor)}{aim}"
    if pending.kind == "summon":
        return f"the summoning of {pending.card}"
    return f"the {pending.kind} {pending.card}{aim}"
