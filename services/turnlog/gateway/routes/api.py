"""The router for /api, which gathers each module's handlers."""

from typing import Any

from litestar import Request, Router
from litestar.di import Provide

from turnlog.gateway.admission.guard import address_of
from turnlog.gateway.routes import (
    backend,
    guests,
    invitations,
    library,
    matches,
    players,
    rematches,
    tournaments,
)


def api() -> Router:
    modules = (matches, invitations, backend, players, rematches, tournaments, library, guests)
    return Router(
        "/api",
        route_handlers=[handler for module in modules for handler in module.HANDLERS],
        dependencies={"address": Provide(_address, sync_to_thread=False)},
    )


def _address(request: Request[Any, Any, Any]) -> str:
    return address_of(request.scope)
