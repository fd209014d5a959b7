"""Signed tokens: JSON Web Tokens under HS256, whose audience says what each is good for."""

import hmac
import secrets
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


class Placed(msgspec.Struct):
    """The claims of a token for one match."""

    match: str
    seat: int
    sub: str | None = None
    """The player who holds it, or empty if they have no name. None if the token does not say."""
    iat: float = 0


class Vouched(msgspec.Struct):
    """The claims of a player's token."""

    sub: Text
    iat: float = 0
    pools: tuple[str, ...] | None = None


class Tokens:
    def __init__(self, key: str) -> None:
        self.key = key

    def issue(
        self, purpose: Purpose, match: str, seat: int, player: str = "", issued: float = 0
    ) -> str:
        """`issued` is the `iat` of the player's own token, so that both are revoked together."""
        claims = {"aud": f"turnlog:{purpose}", "match": match, "seat": seat, "sub": player}
        claims |= {"iat": issued} if issued else {}
        claims |= {"exp": int(time.time()) + LIFETIME_SECONDS, "jti": secrets.token_urlsafe(6)}
        return jwt.encode(claims, self.key, "HS256")

    def place(self, purpose: Purpose, token: str, match: str) -> Placed:
        place = self.read(token, purpose, Placed)
        if place.match != match:
            raise DeniedError("forbidden", f"This {purpose} token is for another match.")
        return place

    def origin(self, address: str) -> str:
        """Stands for an address. Only the holder of the signing key can tell which."""
        return hmac.digest(self.key.encode(), f"origin {address}".encode(), "sha256").hex()[:16]

    def issue_guest(self, player: str) -> str:
        """We sign for no other kind of player, so a guest never passes for one who signed in.

        It has no `iat`, so that a guest cannot outlive a revocation by renewing a token.
        """
        assert is_guest(player)
        expires = int(time.time()) + GUEST_LIFETIME_SECONDS
        return jwt.encode(
            {"aud": "turnlog:player", "sub": player, "exp": expires}, self.key, "HS256"
        )

    def read(self, token: str, purpose: str, kind: type[T]) -> T:
        return verified(token, self.key, purpose, f"turnlog:{purpose}", kind)


def verified(
    token: str,
    key: str | jwt.PyJWK,
    purpose: str,
    audience: str,
    kind: type[T],
    issuer: str | None = None,
) -> T:
    """A token's claims. The key decides the algorithm, and the token never does."""
    required: Any = {"require": ["exp", "aud"]}
    expected: Any = {"audience": audience, "issuer": issuer, "leeway": LEEWAY_SECONDS}
    try:
        return msgspec.convert(jwt.decode(token, key, _algorithms(key), required, **expected), kind)
    except (jwt.PyJWTError, ValueError, TypeError, OverflowError) as error:
        cause = _fault_in(token, key, audience, error)
        raise DeniedError("unauthorized", f"The {purpose} token {cause}.") from None


def unchecked(token: str) -> dict[str, Any]:
    """What a token claims, only to choose how to check it."""
    try:
        return jwt.decode(token, options={"verify_signature": False})
    except (jwt.InvalidTokenError, ValueError):
        return {}


def _algorithms(key: str | jwt.PyJWK) -> list[str]:
    return ["HS256" if isinstance(key, str) else key.algorithm_name]


def _fault_in(token: str, key: str | jwt.PyJWK, audience: str, error: Exception) -> str:
    """Only a token that is well signed is told which of its claims is wrong."""
    try:
        claims = msgspec.json.decode(jwt.PyJWS().decode(token, key, _algorithms(key)))
    except (jwt.PyJWTError, ValueError):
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
        case jwt.InvalidIssuerError():
            return "has a wrong claim: `iss` is not this site's provider"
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
