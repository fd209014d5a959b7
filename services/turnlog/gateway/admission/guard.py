"""The first stop of every request: the Host and Origin checks, and the limits."""

from collections.abc import Callable, Mapping
from ipaddress import IPv6Address, IPv6Network
from typing import Any
from urllib.parse import urlsplit

from cachetools import TTLCache
from litestar.types import ASGIApp

from turnlog.gateway.admission.buffers import Buffers
from turnlog.gateway.admission.exchange import Exchange, answer
from turnlog.gateway.admission.limits import POSTING_COSTS, Limits, bearer
from turnlog.gateway.denial import DeniedError, refuse_unknown_parameters
from turnlog.gateway.settings import GatewaySettings
from turnlog.runtime.logs import log

LOOPBACK = ("127.0.0.1", "localhost", "::1")
FORWARDING_HEADERS = (b"x-forwarded-for", b"forwarded", b"x-real-ip")
MAX_PROXY_WARNINGS = 10
"""In an hour. Anyone can send such a header, and must not be able to fill the log."""
LONGEST_FILE_PATH = 255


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


class Guard:
    def __init__(
        self,
        app: ASGIApp,
        settings: GatewaySettings,
        limits: Limits,
        problem: Callable[[], str | None],
    ) -> None:
        self._app = app
        self._limits = limits
        self._problem = problem
        self._buffers = Buffers()
        self._warned_of: TTLCache[str, None] = TTLCache(MAX_PROXY_WARNINGS, 3600)
        named = (name.strip().lower() for name in (settings.allowed_hosts or "").split(","))
        self._hosts = {*LOOPBACK, settings.address()[0], *named} - {"", "0.0.0.0", "::"}

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        if scope.get("method") == "HEAD":  # The server keeps the original, and sends no body.
            scope = scope | {"method": "GET"}
        try:
            if scope["path"] == "/healthz" and scope["type"] == "http":
                self._check_health(scope["method"])
                await answer(scope, send, 200, {"ok": True}, {})
            elif scope["type"] == "websocket":
                self._admit(scope)
                refuse_unknown_parameters(scope["query_string"], known=())
                await self._app(scope, receive, send)
            else:
                await self._serve(self._admit(scope), scope, receive, send)
        except DeniedError as denial:
            await answer(scope, send, denial.status, denial.body, denial.headers)

    def _check_health(self, method: str) -> None:
        """Anyone may ask, so the cause, which could name a server, is left to the log."""
        if method != "GET":
            raise DeniedError.wrong_method(["GET"])
        if self._problem():
            raise DeniedError("unavailable", "The gateway is unhealthy: its log says why.")

    async def _serve(self, address: str, scope: Any, receive: Any, send: Any) -> None:
        try:
            async with self._buffers.request(address) as buffer:
                exchange = Exchange(scope, receive, send, self._limits, self._buffers, buffer)
                await self._app(scope, exchange.receive, exchange.send)
        except TimeoutError:
            if not exchange.has_answered:  # Otherwise the server hangs up.
                cause = "The upload stalled, or the gateway had no room for it."
                raise DeniedError("unavailable", cause) from None

    def _admit(self, scope: Any) -> str:
        """Check a request and charge for it. Returns its address."""
        headers = {name: value.decode("latin-1") for name, value in scope["headers"]}
        self._check_site(headers.get(b"host", "").lower(), headers.get(b"origin"))
        address, path = address_of(scope), scope["path"]
        self._notice_proxy(scope, headers)
        bearer.set(headers.get(b"authorization", "").rpartition(" ")[2])
        if path.startswith("/api/"):
            costs = POSTING_COSTS if scope.get("method") == "POST" else {}
            self._limits.spend(address, costs.get(path.rstrip("/").rpartition("/")[2], 1))
        else:
            self._limits.spend_on_file(address)
            if "\0" in path or len(path.encode(errors="replace")) > LONGEST_FILE_PATH:
                raise DeniedError("not_found", "No file can have this name.")
        return address

    def _check_site(self, host: str, origin: str | None) -> None:
        try:
            known = urlsplit(f"//{host}").hostname in self._hosts
        except ValueError:
            known = False
        if not known:
            raise DeniedError("forbidden", "This Host is not among --allowed-hosts.")
        if origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}"):
            raise DeniedError("forbidden", "Pages from another Origin may not call the gateway.")

    def _notice_proxy(self, scope: Any, headers: Mapping[bytes, str]) -> None:
        """The server has taken the caller's address from X-Forwarded-For if it trusts the proxy."""
        if not (scope.get("client") and any(name in headers for name in FORWARDING_HEADERS)):
            return
        peer = scope["client"][0]
        listed = (value for name, value in scope["headers"] if name == b"x-forwarded-for")
        if peer in self._warned_of or any(peer.encode("latin-1") in each for each in listed):
            return
        if len(self._warned_of) < MAX_PROXY_WARNINGS:
            self._warned_of[peer] = None
            log.warning(
                "everyone behind a proxy counts as one address: "
                "list it in --trusted-proxies, and have it send X-Forwarded-For",
                proxy=peer,
            )
