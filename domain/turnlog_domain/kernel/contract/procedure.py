"""Procedures: a game's order of play, written as lists of steps.

A procedure is a function from a state to the step that it stands at, so it can serve as
`Game.step`. It remembers nothing, so any worker can resume a match from its state. Build each one
once, at module level, because a seat keeps its clock only while the same Question object stands.
"""

from collections.abc import Callable, Mapping
from typing import Protocol, TypeVar

from turnlog_domain.kernel.contract.steps import Step

S = TypeVar("S")


class Procedure(Protocol[S]):
    def __call__(self, state: S) -> Step[S] | None: ...


Part = Step[S] | Procedure[S] | None
"""What a procedure lists: a step, an inner procedure, or `GAME_OVER`."""

GAME_OVER = None


def first_due(*parts: tuple[Part[S], Callable[[S], object]], otherwise: Part[S]) -> Procedure[S]:
    """Pair each part with the condition under which it is due. The first that is due is taken."""

    def step(state: S) -> Step[S] | None:
        for part, is_due in parts:
            if is_due(state):
                return part(state) if callable(part) else part
        return otherwise(state) if callable(otherwise) else otherwise

    return step


def by_stage(stage_of: Callable[[S], object], stages: Mapping[object, Part[S]]) -> Procedure[S]:
    """Take the part for the phase or stage that the state records."""

    def step(state: S) -> Step[S] | None:
        part = stages[stage_of(state)]
        return part(state) if callable(part) else part

    return step
