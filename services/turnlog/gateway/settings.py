"""The gateway's settings and limits."""

from dataclasses import dataclass, field
from typing import Annotated

from cyclopts import Parameter, validators

from turnlog.runtime.metrics import host_and_port
from turnlog.runtime.settings import Positive

USUAL_ADDRESS = "127.0.0.1:8390"


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class GatewaySettings:
    http: str | None = None
    """HOST:PORT to listen on. By default 127.0.0.1:8390."""
    allowed_hosts: str | None = None
    """Names, besides loopback's, by which browsers may reach it, with commas between."""
    trusted_proxies: str | None = None
    """Addresses whose X-Forwarded-For is believed, with commas between."""
    signing_key: str | None = field(default=None, repr=False)
    """Signs tokens; at least 32 characters. By default one is generated and kept in Redis."""
    requests_per_second: Positive = 50
    """Requests and socket commands from one address. Bursts of four seconds' worth are allowed."""
    matches_per_address: Positive = 20
    """Unfinished matches that one address may have created."""
    guests_per_address: Annotated[int, Parameter(validator=validators.Number(gte=0))] = 20
    """Guest players that one address may make in a day. 0 turns guests off."""
    sockets_per_address: Positive = 50
    """Open sockets from one address."""
    sockets: Positive = 5000
    """Open sockets in all."""

    def address(self) -> tuple[str, int]:
        return host_and_port(self.http or USUAL_ADDRESS, "--http")
