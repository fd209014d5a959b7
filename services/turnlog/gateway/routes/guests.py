"""Signing a browser in and out, and the cookies by which its guests come back.

Safari deletes what a page's script has stored after some days without a visit, but keeps a cookie
that the server has set. Each guest has a cookie of their own, so that one never replaces another.
Only these routes read the cookies. Every other route still needs a token.
"""

import contextlib
import hashlib
import hmac
from typing import Any

from litestar import Request, Response, get, post
from litestar.datastructures import Cookie
from msgspec import Struct

from turnlog.gateway.access import WithdrawnError
from turnlog.gateway.denial import DeniedError
from turnlog.gateway.routes.openapi import needs
from turnlog.gateway.routes.parameters import Bearer, Hosting, token_in
from turnlog.gateway.routes.players import Guest
from turnlog.gateway.tokens import GUEST_LIFETIME_SECONDS, unchecked
from turnlog_domain.kernel.match.guests import is_guest

COOKIE_PREFIX = "turnlog-guest-"


class SignedIn(Struct):
    player: str
    token: str
    """The token that was given, or for a guest a new one, whose lifetime starts now."""
    key: str
    """32 bytes in hex, which only this player is given. The page locks their seats away with it."""


class HeldGuests(Struct):
    guests: list[Guest]


class Site(Struct):
    require_sign_in: bool


@get("/browser/site", summary="Ask whether this site requires sign-in", unguarded=True)
async def site(host: Hosting) -> Site:
    return Site(host.settings.require_sign_in)


@post(
    "/browser/sign-in",
    summary="Check a player's token, and keep a guest's in a cookie",
    status_code=200,
    security=needs("player"),
    returns=SignedIn,
)
async def sign_in(
    host: Hosting, request: Request[Any, Any, Any], bearer: Bearer = None
) -> Response[SignedIn]:
    """For a guest, it sets an HttpOnly, SameSite=Strict cookie that lasts as long as the token."""
    token = token_in(bearer)
    player = (await host.access.player(token)).player
    # What a token's signature covers has no space in it, so this is never one.
    key = hmac.new(host.tokens.key.encode(), f"locker {player}".encode(), "sha256").hexdigest()
    if not is_guest(player):
        return Response(SignedIn(player, token, key))
    token = host.tokens.issue_guest(player)
    cookie = _cookie(request, player, token, GUEST_LIFETIME_SECONDS)
    return Response(SignedIn(player, token, key), cookies=[cookie])


@get("/browser/guests", summary="List the guests whose cookies this browser holds", unguarded=True)
async def held_guests(host: Hosting, request: Request[Any, Any, Any]) -> HeldGuests:
    """It reads the cookies that signing in has set, and passes over any that is no longer good."""
    guests = []
    for name, token in request.cookies.items():
        with contextlib.suppress(DeniedError):
            holder = await host.access.player(token) if name.startswith(COOKIE_PREFIX) else None
            if holder and is_guest(holder.player):
                guests.append(Guest(holder.player, token))
    return HeldGuests(guests)


@post(
    "/browser/sign-out",
    summary="Delete a guest's cookie",
    status_code=200,
    security=needs("player"),
    returns=dict[str, Any],
)
async def sign_out(
    host: Hosting, request: Request[Any, Any, Any], bearer: Bearer = None
) -> Response[dict[str, Any]]:
    """The token stays good, so the guest can come back with it. A banned guest may sign out."""
    with contextlib.suppress(WithdrawnError):
        await host.access.player(token := token_in(bearer))
    player = unchecked(token)["sub"]
    return Response({}, cookies=[_cookie(request, player, "", 0)])


def _cookie(request: Request[Any, Any, Any], player: str, token: str, seconds: int) -> Cookie:
    """With no path, a browser sends it to these routes alone, wherever a proxy has put them."""
    # Behind a proxy that does TLS, the page's origin says so even if the request does not.
    origin = request.headers.get("origin", request.url.scheme)
    return Cookie(
        COOKIE_PREFIX + hashlib.sha256(player.encode()).hexdigest()[:16],
        path="",
        value=token,
        max_age=seconds,
        secure=origin.startswith("https"),
        httponly=True,
        samesite="strict",
    )


HANDLERS = (site, sign_in, held_guests, sign_out)
