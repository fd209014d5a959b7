"""Signed tokens: JSON Web Tokens under HS256, whose audience says what each is good for."""

import time
from typing import Any, Literal, TypeVar

import jwt
import msgspec

from turnlog.gateway.denial import DeniedError
from turnlog_domain.kernel import Text

T = TypeVar("T")

Purpose = Literal["seat", "invitation"]

LEAST_KEY_LENGTH = 32
LIFETIME_SECONDS = 90 * 24 * 3600


class _Place(msgspec.Struct):
    match: str
    seat: int


class _Player(msgspec.Struct):
    sub: Text


class Tokens:
    def __init__(self, key: str) -> None:
        self._key = key

    def issue(self, purpose: Purpose, match: str, seat: int) -> str:
        expires = int(time.time()) + LIFETIME_SECONDS
        claims = {"aud": f"turnlog:{purpose}", "match": match, "seat": seat, "exp": expires}
        return jwt.encode(claims, self._key, "HS256")

    def seat(self, purpose: Purpose, token: str, match: str) -> int:
        place = self._read(token, purpose, _Place)
        if place.match != match:
            raise DeniedError("forbidden", f"This {purpose} token is for another match.")
        return place.seat

    def player(self, token: str) -> str:
        """The rated name that the operator's back end vouches for. We never issue these."""
        return self._read(token, "player", _Player).sub

    def _read(self, token: str, purpose: str, kind: type[T]) -> T:
        required: Any = {"require": ["exp", "aud"]}
        try:
            claims = jwt.decode(
                token, self._key, ["HS256"], required, audience=f"turnlog:{purpose}"
            )
            return msgspec.convert(claims, kind)
        except (jwt.InvalidTokenError, ValueError) as error:
            cause = (
                "has expired" if isinstance(error, jwt.ExpiredSignatureError) else "is not valid"
            )
            raise DeniedError("unauthorized", f"The {purpose} token {cause}.") from None
