"""The gateway's settings and limits."""

import socket
from dataclasses import dataclass, field
from ipaddress import ip_network
from typing import Annotated

from cyclopts import Parameter, validators

from turnlog.errors import TurnlogError
from turnlog.runtime.metrics import host_and_port
from turnlog.runtime.settings import Positive

USUAL_ADDRESS = "127.0.0.1:8390"


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class GatewaySettings:
    http: str | None = None
    """HOST:PORT to listen on. By default 127.0.0.1:8390."""
    share_port: bool = False
    """Let several gateways on one machine listen there. The system shares the callers out."""
    allowed_hosts: str | None = None
    """Names, besides loopback's, by which browsers may reach it, with commas between."""
    allowed_origins: str | None = None
    """Other origins whose pages may call it, such as https://a.example, with commas between."""
    trusted_proxies: str | None = None
    """Addresses or networks whose X-Forwarded-For is believed, with commas between."""
    proxy_hops: Positive | None = None
    """How many proxies a request passes. Only so many addresses at the end of X-Forwarded-For are
    believed. By default, as many as trusted proxies may have written."""
    signing_key: str | None = field(default=None, repr=False)
    """Signs tokens; at least 32 characters. By default one is generated and kept in Redis."""
    backend_key: str | None = field(default=None, repr=False)
    """Turns on the routes under /api/backend, and signs their tokens; at least 32 characters."""
    oidc_issuer: str | None = None
    """The URL of an OpenID Connect provider whose tokens also serve as players' tokens."""
    oidc_audience: str | None = None
    """The `aud` that the provider's tokens must have, which is usually your client id."""
    require_sign_in: bool = False
    """Serve only players who have signed in: no guests, and no anonymous play or watching."""
    requests_per_second: Positive = 100
    """Requests and socket commands from one address, in bursts of ten seconds' worth. Any one
    player or seat may use half. A costly request counts for more."""
    matches_per_address: Positive = 200
    """Unfinished matches that one address may have created."""
    matches_per_player: Positive = 20
    """Unfinished matches that one player may have created."""
    bot_matches_per_address: Positive = 4
    """Unfinished matches with no person in them that one address may have created."""
    guests_per_address: Annotated[int, Parameter(validator=validators.Number(gte=0))] = 100
    """Guest players that one address may make in a day. 0 turns guests off."""
    writes_per_address: Positive = 10_000
    """Seeks, tournament entries and changes of name, deck or list that an address gets a day."""
    sockets_per_address: Positive = 150
    """Open sockets from one address."""
    sockets: Positive = 20_000
    """Open sockets in all. The system's limit on a process's open files may allow fewer."""

    def has_guests(self) -> bool:
        return bool(self.guests_per_address) and not self.require_sign_in

    def address(self) -> tuple[str, int]:
        return host_and_port(self.http or USUAL_ADDRESS, "--http")

    def listen(self) -> socket.socket:
        host, port = self.address()
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        try:
            return socket.create_server((host, port), family=family, reuse_port=self.share_port)
        except OSError as error:
            raise TurnlogError(f"cannot listen on {host}:{port}: {error.strerror}") from None

    def proxies(self) -> list[str]:
        """A host's name is refused, because the server would take it and then trust nobody."""
        listed = [each.strip() for each in (self.trusted_proxies or "").split(",") if each.strip()]
        for each in [] if listed == ["*"] else listed:
            try:
                ip_network(each)
            except ValueError as error:
                cause = f"--trusted-proxies takes addresses or networks: {error}"
                raise TurnlogError(cause) from None
        return listed
