"""Signed tokens: JSON Web Tokens under HS256, whose audience says what each is good for."""

import hmac
import time
from typing import Any, Literal, TypeVar

import jwt
import msgspec

from turnlog.errors import TurnlogError
from turnlog.gateway.denial import DeniedError
from turnlog_domain.kernel import Text
from turnlog_domain.kernel.match.guests import is_guest

T = TypeVar("T")

Purpose = Literal["seat", "invitation", "host"]

LEAST_KEY_LENGTH = 32
LIFETIME_SECONDS = 90 * 24 * 3600
GUEST_LIFETIME_SECONDS = 400 * 24 * 3600
LEEWAY_SECONDS = 30
"""How far the clock of whoever signed a token may be from ours."""


class _Registered(msgspec.Struct):
    exp: float
    aud: str | list[str]
    iat: float = 0
    nbf: float = 0
    sub: str = ""
    jti: str = ""


class _Place(msgspec.Struct):
    match: str
    seat: int


class _Player(msgspec.Struct):
    sub: Text
    pools: tuple[str, ...] | None = None


class Tokens:
    def __init__(self, key: str, guests: bool = True) -> None:
        self.key = key
        self._guests = guests

    def issue(self, purpose: Purpose, match: str, seat: int) -> str:
        expires = int(time.time()) + LIFETIME_SECONDS
        claims = {"aud": f"turnlog:{purpose}", "match": match, "seat": seat, "exp": expires}
        return jwt.encode(claims, self.key, "HS256")

    def seat(self, purpose: Purpose, token: str, match: str) -> int:
        place = self.read(token, purpose, _Place)
        if place.match != match:
            raise DeniedError("forbidden", f"This {purpose} token is for another match.")
        return place.seat

    def player(self, token: str) -> str:
        """The player whom the operator's back end vouches for, or else a guest of ours."""
        player = self.read(token, "player", _Player).sub
        if is_guest(player) and not self._guests:
            raise DeniedError("unauthorized", "This site has no guests: sign in.")
        return player

    def admits(self, token: str, pool: object) -> bool:
        """Whether a player's token lets them seek in a pool. A guest's lets them into none."""
        player = self.read(token, "player", _Player)
        return not is_guest(player.sub) and (player.pools is None or pool in player.pools)

    def origin(self, address: str) -> str:
        """Stands for an address. Only the holder of the signing key can tell which."""
        return hmac.digest(self.key.encode(), f"origin {address}".encode(), "sha256").hex()[:16]

    def issue_guest(self, player: str) -> str:
        """We sign for no other kind of player, so a guest never passes for one who signed in."""
        assert is_guest(player)
        expires = int(time.time()) + GUEST_LIFETIME_SECONDS
        return jwt.encode(
            {"aud": "turnlog:player", "sub": player, "exp": expires}, self.key, "HS256"
        )

    def read(self, token: str, purpose: str, kind: type[T]) -> T:
        required: Any = {"require": ["exp", "aud"]}
        audience = f"turnlog:{purpose}"
        try:
            claims = jwt.decode(
                token, self.key, ["HS256"], required, audience=audience, leeway=LEEWAY_SECONDS
            )
            return msgspec.convert(claims, kind)
        except (jwt.InvalidTokenError, ValueError, TypeError, OverflowError) as error:
            cause = self._fault_in(token, audience, error)
            raise DeniedError("unauthorized", f"The {purpose} token {cause}.") from None

    def _fault_in(self, token: str, audience: str, error: Exception) -> str:
        """Only a token that is well signed is told which of its claims is wrong."""
        try:
            claims = msgspec.json.decode(jwt.PyJWS().decode(token, self.key, ["HS256"]))
        except (jwt.InvalidTokenError, ValueError):
            return "is not valid"
        try:
            times = msgspec.convert(claims, _Registered)
        except msgspec.ValidationError as misfit:
            return _wrong_claim(misfit)
        match error:
            case jwt.ExpiredSignatureError():
                return "has expired: its `exp` has passed"
            case jwt.ImmatureSignatureError():
                claim = "iat" if times.iat > times.nbf else "nbf"
                return f"is not valid yet: its `{claim}` is over {LEEWAY_SECONDS} s ahead of us"
            case jwt.InvalidAudienceError():
                return f"has a wrong claim: `aud` must be {audience}"
        return _wrong_claim(error)


def check_key(key: str, name: str = "signing key") -> None:
    if len(key) < LEAST_KEY_LENGTH:
        raise TurnlogError(f"the {name} needs at least {LEAST_KEY_LENGTH} characters")
    try:
        jwt.encode({}, key, "HS256")
    except (jwt.PyJWTError, ValueError) as error:
        cause = "It is not UTF-8." if isinstance(error, UnicodeError) else error
        advice = "Give a random secret, such as `openssl rand -hex 32` prints."
        raise TurnlogError(f"the {name} cannot sign tokens. {cause} {advice}") from None


def _wrong_claim(error: Exception) -> str:
    return f"has a wrong claim: {str(error).replace('`$.', '`')}"
