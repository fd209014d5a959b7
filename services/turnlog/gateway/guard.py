"""What every request passes first: the Host and Origin checks, and the rate limit."""

from ipaddress import IPv6Address, IPv6Network
from typing import Any
from urllib.parse import urlsplit

import msgspec
from litestar.types import ASGIApp

from turnlog.gateway.denial import DeniedError
from turnlog.gateway.limits import Limits
from turnlog.gateway.settings import GatewaySettings

LOOPBACK = ("127.0.0.1", "localhost", "::1")

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
HEADERS = [
    (b"content-security-policy", POLICY.encode()),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"no-referrer"),
]
NEVER_STORED = (b"cache-control", b"no-store")
REVALIDATED = (b"cache-control", b"no-cache")
NOT_MODIFIED = 304


def address_of(scope: Any) -> str:
    """What the limits count by: an IPv4 address, or an IPv6 /64, since one home has all of that."""
    client = str(scope["client"][0]) if scope.get("client") else "unknown"
    if ":" not in client:
        return client
    try:
        address = IPv6Address(client)
    except ValueError:
        return "unknown"
    return str(address.ipv4_mapped or IPv6Network((int(address), 64), strict=False))


def _with_headers(scope: Any, send: Any) -> Any:
    """Adds our headers. A browser may keep a static file, and is told when its copy is current."""
    held = dict(scope["headers"]).get(b"if-none-match", b"")
    held_tags = {tag.strip().removeprefix(b"W/") for tag in held.split(b",")}
    is_static = not scope["path"].startswith("/api/")
    is_current = False

    async def sending(message: Any) -> None:
        nonlocal is_current
        if message["type"] == "http.response.start":
            tag = dict(message["headers"]).get(b"etag") if is_static else None
            if is_current := tag in held_tags:
                message |= {"status": NOT_MODIFIED, "headers": [(b"etag", tag)]}
            caching = REVALIDATED if tag else NEVER_STORED
            message["headers"] = [*message["headers"], *HEADERS, caching]
        elif is_current:
            message["body"] = b""
        await send(message)

    return sending


class Guard:
    def __init__(self, app: ASGIApp, settings: GatewaySettings, limits: Limits) -> None:
        self._app = app
        self._limits = limits
        named = (name.strip().lower() for name in (settings.allowed_hosts or "").split(","))
        self._hosts = {*LOOPBACK, settings.address()[0], *named} - {"", "0.0.0.0", "::"}

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        is_socket = scope["type"] == "websocket"
        try:
            self._check(scope)
        except DeniedError as denial:
            prefix = "websocket.http" if is_socket else "http"
            headers = [(b"content-type", b"application/json"), *HEADERS, NEVER_STORED]
            headers += ((name.encode(), value.encode()) for name, value in denial.headers.items())
            await send(
                {"type": f"{prefix}.response.start", "status": denial.status, "headers": headers}
            )
            await send(
                {"type": f"{prefix}.response.body", "body": msgspec.json.encode(denial.body)}
            )
        else:
            await self._app(scope, receive, send if is_socket else _with_headers(scope, send))

    def _check(self, scope: Any) -> None:
        headers = {name: value.decode("latin-1").lower() for name, value in scope["headers"]}
        host, origin = headers.get(b"host", ""), headers.get(b"origin")
        try:
            known = urlsplit(f"//{host}").hostname in self._hosts
        except ValueError:
            known = False
        if not known:
            raise DeniedError("forbidden", "This Host is not among --allowed-hosts.")
        if origin not in (None, f"http://{host}", f"https://{host}"):
            raise DeniedError("forbidden", "Pages from another Origin may not call the gateway.")
        if scope["path"].startswith("/api/"):
            self._limits.spend(address_of(scope))
