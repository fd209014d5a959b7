"""What each viewer sees of a match."""

from typing import Any, Generic, TypeVar

from msgspec import Struct

from turnlog_domain.kernel.match import Match

V = TypeVar("V")


class Views(Struct, Generic[V], frozen=True):
    version: int
    spectator: V
    seats: list[V]


def views_of(match: Match[Any]) -> Views[Any]:
    seats = range(len(match.progress.places))
    return Views(match.progress.version, match.view(None), [match.view(seat) for seat in seats])
