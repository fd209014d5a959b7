"""The parameters that routes in several modules take, and the refusal of any other."""

from typing import Annotated, Any

from litestar.connection import ASGIConnection
from litestar.di import NamedDependency
from litestar.handlers import BaseRouteHandler
from litestar.params import HeaderParameter, PathParameter, QueryParameter
from litestar.types import Guard

from turnlog.gateway.denial import refuse_unknown_parameters
from turnlog.gateway.host import Host
from turnlog.gateway.routes.openapi import is_guarded

Address = NamedDependency[str]
Hosting = NamedDependency[Host]
Filter = Annotated[str | None, QueryParameter(max_length=200)]
MatchId = Annotated[str, PathParameter(pattern=r"^[A-Za-z0-9_.:-]{1,128}$")]
Bearer = Annotated[str | None, HeaderParameter(name="Authorization", description="Bearer TOKEN")]


async def check_query(
    connection: ASGIConnection[Any, Any, Any, Any], handler: BaseRouteHandler
) -> None:
    """Hold a request to its route's own parameters. The web app's pages and files take any."""
    scope, arguments = connection.scope, handler.parsed_fn_signature.parameters
    if scope["path_template"].startswith("/api/") and scope.get("method") != "OPTIONS":
        known = [n for n, a in arguments.items() if isinstance(a.kwarg_definition, QueryParameter)]
        refuse_unknown_parameters(scope["query_string"], known)


def sign_in_guard(host: Host) -> Guard:
    """For a site that requires sign-in. A route that is added later is closed by default."""

    async def guard(
        connection: ASGIConnection[Any, Any, Any, Any], handler: BaseRouteHandler
    ) -> None:
        path = connection.scope["path_template"]
        if connection.scope.get("method") != "OPTIONS" and is_guarded(path, handler):
            token = token_in(connection.headers.get("authorization")) or None
            await host.access.viewer(token, connection.path_params.get("match"))

    return guard


def token_in(bearer: str | None) -> str:
    return (bearer or "").split(" ")[-1]
