"""Which fighters each target of the vocabulary reaches."""

from typing import NamedTuple, assert_never

from turnlog_domain.games.duel.content.vocabulary import OnFighters, Target
from turnlog_domain.games.duel.state import Fighter, State, Who


class Scope(NamedTuple):
    """Whom an effect serves, and the fighters that its targets can name."""

    seat: int
    bearer: Who | None = None
    """The fighter whose move, passive or equipment it is."""
    aim: Who | None = None
    """The fighter that the action is aimed at; for a secret, the action that it answers."""
    rival: Who | None = None
    """The other party: the fighter struck, the one that hurt the bearer, or the one answered."""


def reached(state: State, effect: OnFighters, scope: Scope) -> list[Fighter]:
    fighters = _named(state, effect.target, scope)
    if effect.only is None:
        return fighters
    cards = state.content.cards
    return [fighter for fighter in fighters if effect.only in cards[fighter.card].types]


def picks(state: State, seat: int, target: Target | None) -> list[int | None]:
    """The fighters that a seat may pick for `ally` or `enemy`; just None if it picks nothing."""
    if target is None:
        return [None]
    return [fighter.id for fighter in state.players[seat if target == "ally" else 1 - seat].field]


def _named(state: State, target: Target, scope: Scope) -> list[Fighter]:
    match target:
        case "self":
            return _if_present(state, scope.bearer)
        case "ally" | "enemy" | "defender":
            return _if_present(state, scope.aim)
        case "rival":
            return _if_present(state, scope.rival)
        case "allies":
            return list(state.players[scope.seat].field)
        case "other_allies":
            bearer = scope.bearer.id if scope.bearer else None
            return [each for each in state.players[scope.seat].field if each.id != bearer]
        case "enemies":
            return list(state.players[1 - scope.seat].field)
        case "everyone":
            return state.fighters()
    assert_never(target)


def _if_present(state: State, who: Who | None) -> list[Fighter]:
    fighter = state.find(who.id) if who else None
    return [fighter] if fighter else []
