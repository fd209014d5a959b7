"""The commands that every game has."""

from typing import Annotated, Any, Literal

from msgspec import Meta

from turnlog_domain.kernel.contract.data import Command, Data, Name, Text

Label = Annotated[str, Meta(max_length=256)]
Labels = Annotated[dict[Text, Label], Meta(max_length=32)]


class Clock(Data, frozen=True):
    """The time allowed for each question, and what happens to a seat that overruns it."""

    move_seconds: Annotated[int, Meta(ge=1, le=7 * 24 * 3600)]
    on_timeout: Literal["forfeit", "default_move"] = "forfeit"


class CreateMatch(Command, frozen=True, omit_defaults=True):
    game: Text
    seats: tuple[dict[str, Any], ...]
    options: dict[str, Any] | None = None
    labels: Labels | None = None
    clock: Clock | None = None
    seed: Label | None = None
    join: bool = False
    pack: Name | None = None
    rules: Annotated[int, Meta(ge=1)] | None = None


class JoinMatch(Command, frozen=True, omit_defaults=True):
    """Each game extends this with what its seats bring."""

    player: Text | None = None
    entropy: Label = ""


class Observe(Command, frozen=True, omit_defaults=True):
    """Asks for the match as it stands, with its events after version `since` and up to `until`."""

    since: Annotated[int, Meta(ge=0)] | None = None
    until: Annotated[int, Meta(ge=0)] | None = None


class Resign(Command, frozen=True):
    pass


class AbortMatch(Command, frozen=True):
    pass


class TimerCommand(Command, frozen=True):
    """Given only by the service, when one of a match's timers falls due."""


class ResolveEffect(TimerCommand, frozen=True):
    pass


class TimeOut(TimerCommand, frozen=True):
    """Applies to every seat whose deadline had passed when it was queued."""


class RestartClocks(TimerCommand, frozen=True):
    """Takes the place of a time-out after an outage."""


class ExpireMatch(TimerCommand, frozen=True):
    """Aborts a match that was left open or idle for too long."""


COMMON_COMMANDS = (CreateMatch, Observe, Resign, AbortMatch)
TIMER_COMMANDS = (ResolveEffect, TimeOut, RestartClocks, ExpireMatch)
