"""Which names the gateway answers to, and which pages may call it from another origin."""

import re
from typing import Any, NamedTuple

from turnlog.errors import TurnlogError
from turnlog.gateway.denial import DeniedError
from turnlog.gateway.settings import GatewaySettings

LOOPBACK = ("127.0.0.1", "localhost", "::1")
DEFAULT_PORTS = {"http": 80, "https": 443}
COOKIE_ROUTES = "/api/browser/"
PREFLIGHT_HEADERS = [
    (b"access-control-allow-methods", b"GET, POST"),
    (b"access-control-allow-headers", b"authorization, content-type, traceparent, tracestate"),
    (b"access-control-max-age", b"7200"),
]
EXPOSED = (b"access-control-expose-headers", b"retry-after, turnlog-voided, content-disposition")

_ORIGIN = re.compile(
    r"([a-z][a-z0-9+.-]*)://(?:([a-z0-9_.-]+)|\[([0-9a-f:.]+)\])(?::([0-9]{1,5}))?"
)


class Origin(NamedTuple):
    scheme: str
    host: str
    port: int | None


def _parse(text: str) -> Origin | None:
    if not (found := _ORIGIN.fullmatch(text.lower())):
        return None
    scheme, name, address, port = found.groups()
    return Origin(scheme, name or address, int(port) if port else DEFAULT_PORTS.get(scheme))


def _listed(names: str | None) -> list[str]:
    return [each.strip().lower() for each in (names or "").split(",") if each.strip()]


class Origins:
    def __init__(self, settings: GatewaySettings) -> None:
        hosts = {*LOOPBACK, settings.address()[0], *_listed(settings.allowed_hosts)}
        self._hosts = hosts - {"0.0.0.0", "::"}
        self._others: set[Origin] = set()
        for each in _listed(settings.allowed_origins):
            if not (origin := _parse(each.removesuffix("/"))):
                raise TurnlogError(
                    "--allowed-origins takes origins such as https://play.example or "
                    f"capacitor://localhost, in ASCII and with no path or wildcard, unlike {each!r}"
                )
            self._others.add(origin)

    def check(self, host: str, origin: str | None, path: str) -> str | None:
        """Refuse a Host or a page that is not allowed. Returns the page's origin if not our own."""
        site = _parse(f"http://{host}")
        if not (site and site.host in self._hosts):
            raise DeniedError("forbidden", f"The Host {host[:100]!r} is not among --allowed-hosts.")
        if origin is None:
            return None
        page = _parse(origin)
        # A proxy may have done the TLS, so only the page knows the scheme.
        if page and page.scheme in DEFAULT_PORTS and page == _parse(f"{page.scheme}://{host}"):
            return None
        differs = f"The Origin {origin[:100]!r} is not that of the Host {host[:100]!r}"
        if page not in self._others:
            raise DeniedError("forbidden", f"{differs}, and is not among --allowed-origins.")
        if path.startswith(COOKIE_ROUTES):
            raise DeniedError("forbidden", f"{differs}, and this route is for the web app alone.")
        return origin

    def sharing(self, send: Any, origin: str | None) -> Any:
        """A `send` whose answer a page of this origin may read, unless it asked with cookies."""
        if not self._others:
            return send
        headers = [(b"vary", b"origin")]
        if origin:
            headers += [(b"access-control-allow-origin", origin.encode()), EXPOSED]

        async def share(message: Any) -> None:
            if message["type"] == "http.response.start":
                message = message | {"headers": [*message["headers"], *headers]}
            await send(message)

        return share


async def answer_preflight(send: Any) -> None:
    await send({"type": "http.response.start", "status": 204, "headers": PREFLIGHT_HEADERS})
    await send({"type": "http.response.body", "body": b""})
