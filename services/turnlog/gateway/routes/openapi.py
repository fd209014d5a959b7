"""The gateway's OpenAPI document.

The framework lists the routes and their parameters. The bodies are described here, by the library
that reads and writes them, and each route's statuses follow from its signature. A route declares
only what that cannot show:

- `security=needs(…)` or `takes(…)`: the token that its `Authorization` header carries;
- `refuses=(…)`: further statuses;
- `unguarded=True`: it is public even where sign-in is required, or sees to that by itself;
- `accepts=`: the type of a body that it decodes by itself;
- `returns=`: the type of a body that it hands over already encoded.
"""

import http
from collections.abc import Iterator
from importlib import metadata
from typing import Any, Literal

import msgspec
from litestar import Litestar, Request
from litestar.handlers import BaseRouteHandler, HTTPRouteHandler
from litestar.openapi import OpenAPIConfig
from litestar.openapi.plugins import JsonRenderPlugin
from litestar.openapi.spec import SecurityRequirement
from litestar.routes import HTTPRoute
from litestar.typing import FieldDefinition

from turnlog.gateway.denial import STATUSES, WORTH_RETRYING, Denial
from turnlog.protocol import schema
from turnlog.protocol.schema import Json

Token = Literal["seat", "host", "player", "backend", "support"]
TOKENS: dict[Token, str] = {
    "seat": "The `token` that joining a match gives. It is good for one seat of that match.",
    "host": "The `host_token` that creating a match gives.",
    "player": "A guest's `token`, or a player's from the operator's back end or provider.",
    "backend": "Signed with `--backend-key`, for the audience `turnlog:backend`.",
    "support": "Signed with `--backend-key`, for the audience `turnlog:support`.",
}
JSON, LOG = "application/json", "application/jsonl"

_ANY_EVENT = {"type": "object", "properties": {"type": {"type": "string"}}, "required": ["type"]}
_BYTES = {"schema": {"type": "string", "format": "binary"}}
_RETRY_AFTER = {"description": "Seconds to wait.", "required": True, "schema": {"type": "integer"}}


def needs(token: Token) -> list[SecurityRequirement]:
    return [{token: []}]


def takes(token: Token) -> list[SecurityRequirement]:
    """The route also answers without one."""
    return [{}, *needs(token)]


def is_guarded(path: str, handler: BaseRouteHandler) -> bool:
    """Whether a route that would answer anyone asks for a token where sign-in is required."""
    security = getattr(handler, "security", None)
    is_apis = path.startswith("/api/") and not path.startswith("/api/schema")
    return is_apis and not handler.opt.get("unguarded") and not (security and all(security))


def config() -> OpenAPIConfig:
    return OpenAPIConfig(
        "turnlog",
        metadata.version("turnlog"),
        description="`turnlog schema` describes each game's commands, events and views.",
        path="/api/schema",
        render_plugins=[_Renderer()],
        use_handler_docstrings=True,
    )


class _Renderer(JsonRenderPlugin):
    _rendered = b""

    def render(self, request: Request[Any, Any, Any], openapi_schema: Json) -> bytes:
        self._rendered = self._rendered or msgspec.json.encode(document(request.app))
        return self._rendered


def document(app: Litestar) -> Json:
    described = app.openapi_schema.to_schema()
    routes = {each["operationId"]: (each, handler) for each, handler in _routes(app, described)}
    sent, received = {}, {"denial": Denial}
    for name, (_, handler) in routes.items():
        signature = handler.parsed_fn_signature
        data = signature.parameters.get("data")
        if accepted := handler.opt.get("accepts", data and data.annotation):
            sent[f"{name} request"] = accepted
        if handler.media_type != LOG:
            received[name] = handler.opt.get("returns", signature.return_type.annotation)
    bodies = schema.document(schema.Parts(sent, received), "#/components/schemas/{name}")
    for operation, handler in routes.values():
        _describe(operation, handler, bodies["properties"])
    described["components"] = {
        # `Event` is only the base of each game's own.
        "schemas": bodies["$defs"] | {"Event": _ANY_EVENT},
        "securitySchemes": {
            name: {"type": "http", "scheme": "bearer", "bearerFormat": "JWT", "description": text}
            for name, text in TOKENS.items()
        },
    }
    return described


def _routes(app: Litestar, described: Json) -> Iterator[tuple[Json, HTTPRouteHandler]]:
    for route in app.routes:
        if isinstance(route, HTTPRoute):
            operations = described["paths"].get(route.path_format, {})
            for method, (handler, _) in route.route_handler_map.items():
                if operation := operations.get(method.lower()):
                    if handler.opt.get("requires_sign_in") and is_guarded(route.path, handler):
                        others = (
                            s for s in operation.get("security", ()) if s and "player" not in s
                        )
                        operation["security"] = [*others, *needs("player")]
                    yield operation, handler


def _describe(operation: Json, handler: HTTPRouteHandler, bodies: Json) -> None:
    name, arguments = operation["operationId"], handler.parsed_fn_signature.parameters
    if f"{name} request" in bodies:
        operation["requestBody"] = {"required": True, **_content(bodies[f"{name} request"])}
    elif "body" in arguments:
        operation["requestBody"] = {
            "required": True,
            "content": {"application/octet-stream": _BYTES},
        }
    for parameter in operation.get("parameters", ()):
        _mend(parameter, arguments.get(parameter["name"]))
    success = {"description": http.HTTPStatus(handler.status_code).phrase}
    operation["responses"] = {str(handler.status_code): success | _content(bodies.get(name))} | {
        str(status): _refusal(status) | _content(bodies["denial"])
        for status in sorted({*_statuses(operation, handler), *handler.opt.get("refuses", ())})
    }


def _statuses(operation: Json, handler: HTTPRouteHandler) -> Iterator[int]:
    places = {parameter["in"] for parameter in operation.get("parameters", ())}
    possible = {
        "unauthorized": "security" in operation,
        "not_found": "path" in places,
        "too_large": "requestBody" in operation,
        "unavailable": "host" in handler.parsed_fn_signature.parameters,
    }
    codes = ["malformed", "forbidden", "rate_limited", "internal", *filter(possible.get, possible)]
    return (STATUSES[code] for code in codes)


def _refusal(status: int) -> Json:
    codes = ", ".join(f"`{code}`" for code, each in STATUSES.items() if each == status)
    others = "any other of the queue's, such as `seat_taken`"
    refusal: Json = {"description": f"Error codes: {codes or others}."}
    if status in WORTH_RETRYING:
        refusal["headers"] = {"Retry-After": _RETRY_AFTER}
    elif status == STATUSES["unauthorized"]:
        refusal["headers"] = {"WWW-Authenticate": {"required": True, "schema": {"type": "string"}}}
    return refusal


def _content(body: Json | None) -> Json:
    """With no schema, it is an exported log."""
    return {"content": {LOG: _BYTES} if body is None else {JSON: {"schema": body}}}


def _mend(parameter: Json, argument: FieldDefinition | None) -> None:
    """The framework leaves out a minimum of 0, and allows null, which no address can say."""
    described = parameter["schema"]
    if kinds := [kind for kind in described.pop("oneOf", ()) if kind != {"type": "null"}]:
        described |= kinds[0] if len(kinds) == 1 else {"anyOf": kinds}
    if (least := getattr(argument and argument.kwarg_definition, "ge", None)) is not None:
        described["minimum"] = least
