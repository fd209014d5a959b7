"""The first stop of every request: the Host and Origin checks, and the limits."""

from collections.abc import Callable, Mapping
from ipaddress import IPv6Address, IPv6Network
from typing import Any

from cachetools import TTLCache
from litestar.types import ASGIApp
from litestar.utils import normalize_path

from turnlog.gateway.admission.buffers import Buffers
from turnlog.gateway.admission.exchange import Exchange, answer
from turnlog.gateway.admission.limits import POSTING_COSTS, Limits, bearer
from turnlog.gateway.admission.origins import Origins, answer_preflight
from turnlog.gateway.denial import DeniedError, refuse_unknown_parameters
from turnlog.runtime.logs import log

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
        origins: Origins,
        limits: Limits,
        problem: Callable[[], str | None],
    ) -> None:
        self._app = app
        self._limits = limits
        self._problem = problem
        self._buffers = Buffers()
        self._warned_of: TTLCache[str, None] = TTLCache(MAX_PROXY_WARNINGS, 3600)
        self._origins = origins

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        if scope.get("method") == "HEAD":  # The server keeps the original, and sends no body.
            scope = scope | {"method": "GET"}
        # The router does this too, and the checks here must see the path that it will serve.
        path = scope["path"] = normalize_path(scope["path"])
        try:
            if path == "/healthz" and scope["type"] == "http":
                self._check_health(scope["method"])
                await answer(scope, send, 200, {"ok": True}, {})
                return
            headers = {name: value.decode("latin-1") for name, value in scope["headers"]}
            other = self._origins.check(headers.get(b"host", ""), headers.get(b"origin"), path)
            if scope["type"] == "websocket":
                self._admit(scope, headers)
                refuse_unknown_parameters(scope["query_string"], known=())
                await self._app(scope, receive, send)
                return
            send = self._origins.sharing(send, other)
            if other and scope["method"] == "OPTIONS":
                self._limits.spend_on_file(address_of(scope))
                await answer_preflight(send)
            else:
                await self._serve(self._admit(scope, headers), scope, receive, send)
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

    def _admit(self, scope: Any, headers: Mapping[bytes, str]) -> str:
        """Charge for a request. Returns its address."""
        address, path = address_of(scope), scope["path"]
        self._notice_proxy(scope, headers)
        bearer.set(headers.get(b"authorization", "").rpartition(" ")[2])
        if path.startswith("/api/"):
            costs = POSTING_COSTS if scope.get("method") == "POST" else {}
            self._limits.spend(address, costs.get(path.rpartition("/")[2], 1))
        else:
            self._limits.spend_on_file(address)
            if "\0" in path or len(path.encode(errors="replace")) > LONGEST_FILE_PATH:
                raise DeniedError("not_found", "No file can have this name.")
        return address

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
