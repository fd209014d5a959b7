"""What the client hands back. It ignores fields, events and error codes that it does not know."""

from typing import Any

from msgspec import Struct, field

from turnlog.errors import TurnlogError

Json = dict[str, Any]


class Error(Struct, frozen=True):
    """Why a request was refused. For an illegal move, `rule` is its number in the rulebook."""

    code: str
    message: str
    rule: str | None = None


class ReplyResult(Struct, frozen=True, omit_defaults=True):
    ranks: list[int] | None
    scores: list[int | float] | None
    reason: str
    teams: list[int] | None = None
    """Each seat's team, in a match where some seats were partners."""


# The class has another name because OpenAPI also lists the domain's `Result`.
Result = ReplyResult
"""How a match ended."""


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
    game: str | None = None
    seats: list[Json] | None = None
    """Each seat's `player` and `bot`. Only a reply with a view has them."""
    private: bool = False
    forced: bool = False
    banks: list[int] | None = None
    paused: bool = False
    player: str | None = None
    voided: bool = False
    forms: list[Json] = field(default_factory=list)
    """The answers that the seat may fill in: each has an `example` from `legal`, and `blanks`."""
    holder: str | None = None
    """With the view of a seat that was handed over: its new player, or "" for a bot."""
    tournament: str | None = None
    draw: list[int] | None = None
    """While a draw is on offer: the seat that offered it, and then those that have accepted."""

    def unwrap(self) -> "Reply":
        """The reply itself, unless it is a refusal."""
        if self.error is not None:
            raise RefusedError(self.error)
        return self


class Answer(Reply):
    """Anything that comes back: a reply to a command or to a query, or an update."""

    data: Any = None
    prev: str | None = None


class Commit(Struct):
    """One commit of a match, as a spectator sees it."""

    match: str
    game: str
    players: list[str | None]
    version: int
    events: list[Json]
    cursor: str | None = None
    """Where to subscribe from, once this commit has been dealt with."""
    voided: bool = False
    """If true, this is no new commit but news that the match has been voided. It has no events."""
    waiting: list[int] = field(default_factory=list)
    """The seats that were to act after this commit."""
    deadlines: list[int | None] = field(default_factory=list)
    """Each seat's deadline after it, in epoch milliseconds."""


class OverloadedError(TimeoutError):
    """The service is too far behind, so the request was not sent. Try it again in a while."""

    def __init__(self) -> None:
        super().__init__("the service is overloaded: nothing was sent; back off and try again")


class RefusedError(TurnlogError):
    """Raised for a refusal, which is its `error`."""

    def __init__(self, error: Error) -> None:
        super().__init__(f"{error.code}: {error.message}")
        self.error = error
