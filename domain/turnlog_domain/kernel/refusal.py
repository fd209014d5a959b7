"""Why a command was not accepted. A refusal is a value, and changes nothing."""

from typing import Literal

from turnlog_domain.kernel.data import Data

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
    "match_over",
    "id_reused",
    "forbidden",
    "internal",
]


class Refusal(Data, frozen=True, omit_defaults=True):
    code: Code
    message: str
    rule: str | None = None


def illegal(rule: str, message: str) -> Refusal:
    return Refusal("illegal_move", message, rule)
