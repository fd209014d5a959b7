"""The routes for the operator's back end and support desk: the queue, over HTTP."""

from typing import Any, TypeVar

import msgspec
from litestar import Response, post
from litestar.params import RawBody

from turnlog import catalog
from turnlog.client import Reply
from turnlog.client.forwarder import Forwarder
from turnlog.gateway import staff
from turnlog.gateway.admission.limits import BYTES_PER_REQUEST
from turnlog.gateway.denial import DeniedError
from turnlog.gateway.host import Host
from turnlog.gateway.routes.openapi import JSON, needs
from turnlog.gateway.routes.parameters import Address, Bearer, Hosting, token_in
from turnlog.protocol.desk import Action
from turnlog.protocol.doors import via
from turnlog.protocol.envelopes import envelope_type, open_envelope
from turnlog.protocol.intake import admit
from turnlog.protocol.messages import AnyQuery, QueryReply
from turnlog_domain.aggregates.streams import address_of
from turnlog_domain.kernel import Data, Refusal
from turnlog_domain.kernel.contract.data import Name
from turnlog_domain.kernel.log.decoding import Decoder

T = TypeVar("T")

_OPTIONAL = msgspec.structs.fields(envelope_type(catalog.KINDS["match"], Any))[3:]
"""The fields after `id`, `match` and `command`. A match's envelope has all that any kind's has."""
_FIELDS: list[Any] = [
    ("id", Name),
    ("command", dict[str, Any]),
    *((field, kind.id_type, msgspec.UNSET) for field, kind in catalog.KINDS.items()),
    *((f.name, f.type, f.default) for f in _OPTIONAL if f.name != "reply_to"),
]
BackendCommand = msgspec.defstruct(
    "BackendCommand", _FIELDS, bases=(Data,), frozen=True, omit_defaults=True
)


class BackendQuery(Data, frozen=True):
    query: AnyQuery
    id: Name | None = None
    """Ignored, so that a queue's envelope can be sent as it is."""


_commands = Decoder[Any](BackendCommand).decode
_queries = Decoder[BackendQuery](BackendQuery).decode
_OPTIONS: dict[str, Any] = {
    "status_code": 200,
    "security": needs("backend") + needs("support"),
    "refuses": (404,),
}


@post(
    "/backend/commands",
    summary="Send any command, as the back end",
    accepts=BackendCommand,
    returns=Reply,
    **_OPTIONS,
)
async def backend_command(
    host: Hosting, address: Address, body: RawBody, bearer: Bearer = None
) -> Response[bytes]:
    """A command that the service refuses also has the status 200, with `ok` false."""
    queue, sender = _admit(host, address, body, bearer)
    envelope = msgspec.to_builtins(_read(admit(body, _commands))) | {"actor": sender.name}
    stream, _ = _read(open_envelope(body))
    if not isinstance(envelope["command"].get("type"), str):
        raise DeniedError("malformed", "`command` needs a `type`, which is a string.")
    sender.check_command(stream, envelope)
    envelope["via"] = via("b", address_of(stream)[1], token_in(bearer))
    return Response(await queue.command(stream, envelope), media_type=JSON)


@post(
    "/backend/queries",
    summary="Ask any query, as the back end",
    accepts=BackendQuery,
    returns=QueryReply,
    **_OPTIONS,
)
async def backend_query(
    host: Hosting, address: Address, body: RawBody, bearer: Bearer = None
) -> Response[bytes]:
    """A query that the service refuses also has the status 200, with `ok` false."""
    queue, sender = _admit(host, address, body, bearer)
    query = _read(admit(body, _queries)).query
    sender.check_query(query)
    if isinstance(query, Action):
        query = msgspec.structs.replace(query, actor=sender.name)
    return Response(await queue.answer(query), media_type=JSON)


def _admit(
    host: Host, address: str, body: bytes, bearer: str | None
) -> tuple[Forwarder, staff.Sender]:
    """The back end acts for all its players, so it gets back what a visitor would have paid."""
    if host.forwarder is None or not host.settings.backend_key:
        raise DeniedError("not_found", "These routes are off: the gateway has no --backend-key.")
    sender = staff.sender_of(token_in(bearer), host.settings.backend_key)
    if not sender.is_support:
        host.limits.charge(address, -1 - len(body) / BYTES_PER_REQUEST)
    return host.forwarder, sender


def _read(found: T | Refusal) -> T:
    if isinstance(found, Refusal):
        raise DeniedError(found.code, found.message)
    return found


HANDLERS = (backend_command, backend_query)
