"""Players' tokens from an OpenID Connect provider. PyJWT fetches, picks and checks its keys.

We decide only when to fetch. PyJWT's own cache would make a request wait behind a fetch that it
does not need, and would ask a provider that is failing again for every request.
"""

import asyncio
import hashlib
import time
from typing import Annotated, Any, NoReturn, Self
from urllib.parse import urlsplit

import jwt
import msgspec

from turnlog.errors import TurnlogError
from turnlog.gateway.denial import DeniedError
from turnlog.gateway.settings import GatewaySettings
from turnlog.gateway.tokens import Vouched, verified
from turnlog.runtime.logs import log
from turnlog_domain.kernel.match.guests import GUEST_PREFIX

REFRESH_SECONDS = 60
COOLDOWN_SECONDS = 5
"""Between two fetches for keys that we do not know. Anyone can name such a key."""
FETCH_SECONDS = 5
LONGEST_ID = 64
DIGEST_PREFIX = "turnlog-oidc:"


class _Claims(Vouched):
    sub: Annotated[str, msgspec.Meta(min_length=1)]


class _Discovery(msgspec.Struct):
    issuer: str
    jwks_uri: str


class Provider:
    def __init__(self, issuer: str, audience: str) -> None:
        if not _is_safe(issuer):
            raise TurnlogError("--oidc-issuer must be an https:// URL, or http:// on loopback")
        self._issuer = issuer
        self._audience = audience
        self._keys: list[jwt.PyJWK] = []
        self._fetching: asyncio.Task[None] | None = None
        self._problem: str | None = None
        self._quiet_until = 0.0

    @classmethod
    def of(cls, settings: GatewaySettings) -> Self | None:
        issuer, audience = settings.oidc_issuer, settings.oidc_audience
        if bool(issuer) != bool(audience):
            raise TurnlogError("give both --oidc-issuer and --oidc-audience, or neither")
        return cls(issuer, audience) if issuer and audience else None

    def may_have_signed(self, token: str) -> bool:
        """HS256 is ours alone, so a provider's public key is never taken for a secret."""
        try:
            return not jwt.get_unverified_header(token)["alg"].startswith("HS")
        except (jwt.InvalidTokenError, ValueError, KeyError, AttributeError, RecursionError):
            return False

    async def read(self, token: str) -> Vouched:
        key = await self._key(jwt.get_unverified_header(token).get("kid", ""))
        claims = verified(token, key, "player", self._audience, _Claims, self._issuer)
        if claims.sub.startswith((GUEST_PREFIX, DIGEST_PREFIX)):
            raise DeniedError("unauthorized", "The player token has a `sub` that is kept for us.")
        return Vouched(player_for(claims.sub), claims.iat, claims.pools)

    async def keep_fresh(self) -> NoReturn:
        """So that a key which the provider withdraws stops working."""
        while True:
            await self._fetch()
            await asyncio.sleep(REFRESH_SECONDS)

    async def _key(self, kid: str) -> jwt.PyJWK:
        if key := jwt.PyJWKClient.match_kid(self._keys, kid):
            return key
        if not self._fetching and time.monotonic() >= self._quiet_until:
            self._quiet_until = time.monotonic() + COOLDOWN_SECONDS
            self._fetch()
        if self._fetching:
            await asyncio.wait([self._fetching], timeout=FETCH_SECONDS)
        if key := jwt.PyJWKClient.match_kid(self._keys, kid):
            return key
        if self._problem or self._fetching:
            cause = "The sign-in provider cannot be reached: try again soon."
            raise DeniedError("unavailable", cause, seconds=COOLDOWN_SECONDS)
        raise DeniedError("unauthorized", "The player token's key is not one of the provider's.")

    def _fetch(self) -> asyncio.Task[None]:
        """All who need the keys share one fetch, on one thread."""
        self._fetching = self._fetching or asyncio.create_task(self._replace_keys())
        return self._fetching

    async def _replace_keys(self) -> None:
        """While the provider is away, the keys that we have stay good."""
        try:
            self._keys, self._problem = await asyncio.to_thread(self._download), None
        except Exception as error:  # The provider may answer anything.
            if str(error) != self._problem:
                log.warning("cannot fetch the sign-in provider's keys", cause=str(error))
            self._problem = str(error) or type(error).__name__
        finally:
            self._fetching = None

    def _download(self) -> list[jwt.PyJWK]:
        options: Any = {"cache_jwk_set": False, "timeout": FETCH_SECONDS}
        options["headers"] = {"User-Agent": "turnlog", "Accept": "application/json"}
        address = f"{self._issuer.rstrip('/')}/.well-known/openid-configuration"
        found = msgspec.convert(jwt.PyJWKClient(address, **options).fetch_data(), _Discovery)
        if found.issuer != self._issuer:
            raise ValueError(f"the provider calls itself {found.issuer!r}: give that as the issuer")
        if not _is_safe(found.jwks_uri):
            raise ValueError(f"its keys are at {found.jwks_uri!r}, which is not https://")
        return jwt.PyJWKClient(found.jwks_uri, **options).get_signing_keys()


def player_for(sub: str) -> str:
    """A `sub` may have 255 characters, so one that is too long for an id gets a digest."""
    if len(sub) <= LONGEST_ID:
        return sub
    return DIGEST_PREFIX + hashlib.sha256(sub.encode()).hexdigest()[:40]


def _is_safe(url: str) -> bool:
    try:
        parts = urlsplit(url)
    except ValueError:
        return False
    on_loopback = parts.hostname in ("127.0.0.1", "localhost", "::1")
    return bool(parts.hostname) and parts.scheme in ("https", *["http"] * on_loopback)
