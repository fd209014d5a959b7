"""What webhooks say. docs/webhooks.md explains them."""

import hashlib
from datetime import UTC, datetime
from typing import Any

import msgspec
from msgspec import Struct

from turnlog_domain.matches.messages import MatchResult


class Turn(Struct):
    match: str
    game: str
    player: str
    seat: int
    version: int
    deadline: int | None
    labels: dict[str, str]


class Paired(Struct):
    match: str
    game: str
    player: str
    seat: int
    players: tuple[str | None, ...]
    pool: str | None


class Board(Struct):
    players: tuple[str, ...]
    match: str | None


class Round(Struct):
    tournament: str
    game: str
    title: str | None
    round: int
    rounds: int
    version: int
    pairings: list[Board]


class Voided(MatchResult, frozen=True, kw_only=True):
    reason: str
    actor: str | None


TYPES: dict[type[Struct], str] = {
    Turn: "match.turn",
    MatchResult: "match.ended",
    Voided: "match.voided",
    Paired: "player.paired",
    Round: "tournament.round",
}
"""A webhook's `type`, by the class of its `data`."""


class Webhook(Struct):
    type: str
    timestamp: datetime
    data: Any


def encode(data: Struct, at: int) -> bytes:
    when = datetime.fromtimestamp(at / 1000, UTC)
    return msgspec.json.encode(Webhook(TYPES[type(data)], when, data))


def id_of(body: bytes) -> str:
    """A body is made from the log alone, so news that is found twice has one id."""
    return f"msg_{hashlib.sha256(body).hexdigest()[:32]}"
