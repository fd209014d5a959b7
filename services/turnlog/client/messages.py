"""What the client hands back. It ignores fields, events and error codes that it does not know."""

from typing import Any

from msgspec import Struct, field

from turnlog.errors import TurnlogError

Json = dict[str, Any]


class Error(Struct, frozen=True):
    code: str
    message: str
    rule: str | None = None


class Result(Struct, frozen=True):
    ranks: list[int] | None
    scores: list[int | float] | None
    reason: str


class Reply(Struct):
    """The answer to a command, or one update of a match that is being followed."""

    id: str | None = None
    match: str | None = None
    seat: int | None = None
    ok: bool = True
    version: int = 0
    head: str | None = None
    status: str | None = None
    waiting: list[int] = field(default_factory=list)
    deadlines: list[int | None] = field(default_factory=list)
    result: Result | None = None
    events: list[Json] = field(default_factory=list)
    error: Error | None = None
    view: Any = None
    prompt: str | None = None
    legal: list[Json] = field(default_factory=list)

    def unwrap(self) -> "Reply":
        """The reply itself, unless it is a refusal."""
        if self.error is not None:
            raise RefusedError(self.error)
        return self


class Answer(Reply):
    """A reply to a command or to a query."""

    data: Any = None


class Commit(Reply):
    """An entry of the feed."""

    prev: str | None = None


class RefusedError(TurnlogError):
    def __init__(self, error: Error) -> None:
        super().__init__(f"{error.code}: {error.message}")
        self.error = error
