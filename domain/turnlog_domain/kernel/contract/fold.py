"""How events change a state: one small function for each type of event."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

from turnlog_domain.kernel.contract.data import Event

S = TypeVar("S")
E = TypeVar("E", bound=Event)


class Fold(Generic[S]):
    """A handler for each type of event. Make one as `Fold[State]()`, and give it to the `Game`."""

    def __init__(self) -> None:
        self.handlers: dict[type[Event], Callable[[S, Any], None]] = {}

    def on(self, kind: type[E]) -> Callable[[Callable[[S, E], None]], Callable[[S, E], None]]:
        """A decorator for the function that takes a state and this event, and changes the state."""

        def register(handler: Callable[[S, E], None]) -> Callable[[S, E], None]:
            self.handlers[kind] = handler
            return handler

        return register

    def ignore(self, *kinds: type[Event]) -> None:
        """Declare events that tell the players something and change nothing."""
        for kind in kinds:
            self.handlers[kind] = lambda state, event: None

    def __call__(self, state: S, event: Event) -> None:
        self.handlers[type(event)](state, event)
