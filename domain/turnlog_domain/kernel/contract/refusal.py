"""Why a command was not accepted. A refusal is a value, and changes nothing."""

from typing import Literal

from msgspec import structs

from turnlog_domain.kernel.contract.data import Data
from turnlog_domain.kernel.log.canonical import canonical

MAX_MESSAGE_BYTES = 12_000
_ALWAYS_FITS = MAX_MESSAGE_BYTES // 7
"""In characters, of which JSON writes none in more than six bytes."""

Code = Literal[
    "malformed",
    "too_large",
    "wrong_partition",
    "unknown_match",
    "match_exists",
    "unknown_game",
    "invalid_setup",
    "seat_taken",
    "not_started",
    "not_your_turn",
    "illegal_move",
    "stale",
    "paused",
    "match_over",
    "id_reused",
    "forbidden",
    "internal",
]


class Refusal(Data, frozen=True, omit_defaults=True):
    """Why a command was not accepted. `rule` is its number in the rulebook. See `illegal`."""

    code: Code
    message: str
    rule: str | None = None

    def __post_init__(self) -> None:
        if len(self.message) > _ALWAYS_FITS:
            structs.force_setattr(self, "message", clipped(self.message))


def clipped(message: str) -> str:
    """The message, cut short if need be, so that what a sender typed cannot swell the answer."""
    while len(canonical(message)) > MAX_MESSAGE_BYTES:
        message = f"{message[: min(MAX_MESSAGE_BYTES, len(message) * 9 // 10)]}…"
    return message


REUSED = Refusal("id_reused", "This `id` was already used for another command.")


def illegal(rule: str, message: str) -> Refusal:
    """The refusal for a move that breaks this rule, to return from `Question.objection`."""
    return Refusal("illegal_move", message, rule)
