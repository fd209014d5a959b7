"""Phrases that drawing, telling and labelling share."""

from collections import Counter
from collections.abc import Iterable

from turnlog_domain.games.duel.content.faces import Face
from turnlog_domain.games.duel.state import Action, Who
from turnlog_domain.games.duel.view import FighterView
from turnlog_domain.kernel.contract.prose import listed


def fighter(who: Who | FighterView) -> str:
    return f"{who.card} #{who.id}"


def types(face: Face) -> str:
    return "/".join(face.types)


def copies(card: str, count: int) -> str:
    return card if count == 1 else f"{count}× {card}"


def pile(cards: Iterable[str]) -> str:
    return listed(copies(card, count) for card, count in Counter(cards).items())


def action(pending: Action) -> str:
    """As a noun, such as "the attack of Ash Moth #2 on Reef Crab #1"."""
    aim = f" on {fighter(pending.target)}" if pending.target else ""
    if pending.actor:
        return f"the {pending.move or 'attack'} of {fighter(pending.actor)}{aim}"
    if pending.kind == "summon":
        return f"the summoning of {pending.card}"
    return f"the {pending.kind} {pending.card}{aim}"
