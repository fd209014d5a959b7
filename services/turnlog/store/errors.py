"""Sorting errors into three kinds.

- *The server is away* (`is_transient`): wait, and try again.
- *One entry or match is bad* (`is_items_fault`): answer it, set it aside, and go on.
- *Anything else*: the role is unhealthy, and says why.

Every call into redis-py passes the `boundary`, so whatever goes wrong in there comes out as one of
STORE_ERRORS, and is never taken for a match's fault.
"""

import re
from typing import Any, Literal

import redis
from redis import exceptions

from turnlog.errors import TurnlogError, UnsupportedError


class ArchiveAwayError(Exception):
    """The archive cannot be reached. The message has its address, so no sender may see it."""


class UncomparedError(ArchiveAwayError):
    """Redis may have been restored, and only the archive could show that."""


STORE_ERRORS = (redis.RedisError, exceptions.RedisClusterException, ArchiveAwayError)

_UNREACHABLE = (
    ArchiveAwayError,
    exceptions.ConnectionError,
    exceptions.TimeoutError,
    exceptions.ClusterError,
    exceptions.RedisClusterException,
    OSError,
)
_LOGIN_REFUSED = (exceptions.AuthenticationError, exceptions.AuthorizationError)
_PASSING_CODES = frozenset(
    {"ASK", "BUSY", "MISCONF", "MOVED", "NOREPLICAS", "OOM", "READONLY", "TRYAGAIN", "UNBLOCKED"}
)
_PASSING_WORDS = (
    "exhausted the last possible ID",  # Until a worker renumbers the stream.
    "WAIT cannot be used with replica",  # The primary has just been replaced.
)
_SENTINELS_CLIENT = re.compile(r"<redis\..*?> - ")
"""redis-py prints this, with all of its options, before what each sentinel said."""


def is_transient(error: BaseException) -> bool:
    """Whether waiting can mend it: the server is unreachable, loading, full or failing over."""
    if isinstance(error, _UNREACHABLE):
        return not isinstance(error, _LOGIN_REFUSED)
    has_passing_code = getattr(error, "status_code", None) in _PASSING_CODES
    return has_passing_code or any(words in str(error) for words in _PASSING_WORDS)


def is_items_fault(error: Exception) -> bool:
    """Whether an error, met while working on one entry or match, concerns that one alone."""
    is_the_stores = isinstance(error, (*STORE_ERRORS, ReplacedError))
    return not is_the_stores or getattr(error, "status_code", None) == "WRONGTYPE"


def cause_of(error: BaseException) -> str:
    """What the server said. A failed pipeline quotes its command, secrets and all, so that goes."""
    if isinstance(error, exceptions.AskError):
        return f"slot {error.slot_id} is moving to {error.host}:{error.port}"
    said = _SENTINELS_CLIENT.sub("", str(error).rpartition("caused error: ")[2])
    return said[:400] or type(error).__name__


class _Translating:
    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if isinstance(error, Exception):
            _raise_as_store_error(error)


boundary = _Translating()
"""Use as `with boundary:` around calls into redis-py, other than a client's own commands."""


class Boundary:
    """Mixed into a client of redis-py, this puts the boundary around each of its commands."""

    def execute_command(self, *arguments: Any, **options: Any) -> Any:
        with boundary:
            return super().execute_command(*arguments, **options)  # type: ignore[misc]


class AsyncBoundary:
    async def execute_command(self, *arguments: Any, **options: Any) -> Any:
        with boundary:
            return await super().execute_command(*arguments, **options)  # type: ignore[misc]


def _raise_as_store_error(error: Exception) -> None:
    """Text that cannot be encoded is left as it is: the caller gave it, and it was never sent."""
    if not isinstance(error, (*STORE_ERRORS, UnicodeEncodeError)):
        kind = exceptions.ConnectionError if isinstance(error, OSError) else redis.RedisError
        raise kind(f"a call to the server failed with {type(error).__name__}: {error}") from error


Mending = Literal["repartition", "upgrade", "recover"]
"""A command that may open a store which the roles would refuse."""


class NotSetUpError(TurnlogError):
    """No role has ever run in this namespace."""


class ReplacedError(TurnlogError):
    """The server now holds another installation than the one that this process started on."""


class WrongArchiveError(ReplacedError):
    """The archive that this process was given cannot be this installation's."""


class HaltedError(ReplacedError):
    def __init__(self, cause: str) -> None:
        super().__init__(
            f"{cause}. If that is the right archive, stop every role and run `turnlog recover`"
        )


class OutdatedError(UnsupportedError):
    def __init__(self) -> None:
        super().__init__("an earlier release stored this data: stop it and run `turnlog upgrade`")


class RunningError(TurnlogError):
    """A role is running, and the command needs all of them to have stopped."""


class ErasedError(TurnlogError):
    """The archive has the match's id, and nothing else of it."""


class RebuildError(TurnlogError):
    def __init__(self) -> None:
        super().__init__("another rebuild is running")


class ReplicasAwayError(exceptions.ConnectionError):
    """Too few replicas hold a commit for it to be acknowledged."""


class DeposedError(exceptions.ConnectionError):
    """The primary still takes writes, but another server is taking its place."""
