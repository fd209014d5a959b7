"""How the gateway says no: with an HTTP status, and an error shaped like the queue's."""

import math
from collections.abc import Collection, Iterable
from typing import Literal, Self
from urllib.parse import parse_qsl

from msgspec import Struct

from turnlog.client import Error, Reply
from turnlog.runtime import metrics
from turnlog_domain.kernel.contract.refusal import clipped

STATUSES = {
    "malformed": 400,
    "invalid_setup": 400,
    "unknown_game": 400,
    "unauthorized": 401,
    "forbidden": 403,
    "not_found": 404,
    "unknown_match": 404,
    "method_not_allowed": 405,
    "too_large": 413,
    "rate_limited": 429,
    "internal": 500,
    "unavailable": 503,
    "overloaded": 503,
}
CONFLICT = 409
WORTH_RETRYING = (429, 503)


class Denial(Struct):
    """The body of every answer whose status is not a success."""

    ok: Literal[False]
    error: Error


class DeniedError(Exception):
    def __init__(
        self, code: str, message: str, rule: str | None = None, seconds: float = 1
    ) -> None:
        """`seconds` is how long to wait before trying again, if that may help."""
        super().__init__(message)
        self.error = Error(code, clipped(message), rule)
        self.status = STATUSES.get(code, CONFLICT)
        if code in ("overloaded", "rate_limited"):
            metrics.SHED.labels(code).inc()
        waits = self.status in WORTH_RETRYING
        self.headers = {"retry-after": str(math.ceil(seconds))} if waits else {}
        if code == "unauthorized":
            self.headers["www-authenticate"] = 'Bearer realm="turnlog"'

    @classmethod
    def wrong_method(cls, allowed: Iterable[str]) -> Self:
        methods = {*allowed} - {"", "websocket"}
        listed = ", ".join(sorted(methods | {"HEAD"} if "GET" in methods else methods))
        denial = cls("method_not_allowed", f"This path takes {listed or 'only a WebSocket'}.")
        denial.headers["allow"] = listed
        return denial

    @property
    def body(self) -> Denial:
        return Denial(False, self.error)


def decided(reply: Reply) -> Reply:
    """Pass on a command's reply, refused or not. Raise if nothing was there to decide it."""
    if reply.error and reply.error.code in ("unknown_match", "unavailable"):
        reply.unwrap()
    return reply


def refuse_unknown_parameters(query: bytes, known: Collection[str]) -> None:
    """A misspelt filter would otherwise be ignored, and the answer taken for a filtered one."""
    for name, _ in parse_qsl(query.decode("latin-1"), keep_blank_values=True):
        if name not in known:
            takes = f"This route takes {', '.join(known) or 'none'}."
            raise DeniedError("malformed", f"Unknown query parameter {name[:100]!r}. {takes}")


def overloaded() -> DeniedError:
    return DeniedError("overloaded", "The service is behind, and nothing was sent: try again soon.")
