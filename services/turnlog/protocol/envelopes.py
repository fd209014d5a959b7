"""Envelopes: a command or an alarm on its way to an aggregate of any kind."""

import functools
import operator
from collections.abc import Callable
from typing import Any, Literal

import msgspec
from msgspec import Raw

from turnlog import catalog
from turnlog.protocol.doors import Via
from turnlog.protocol.intake import admit
from turnlog.protocol.messages import Count
from turnlog_domain.aggregates import Aggregate, TimerKind
from turnlog_domain.aggregates.streams import address_of, stream_of
from turnlog_domain.kernel import Data, Refusal
from turnlog_domain.kernel.contract.data import Name
from turnlog_domain.kernel.log.decoding import Decoder
from turnlog_domain.kernel.match.commands import Label

Waking = Literal["woken", "unwoken"]
"""Whether the aggregates that some held commands wait for have come back from the archive."""

_NO_COMMAND = Raw(b"")


class Inbound(Data, frozen=True):
    """All that an entry on a command stream can say, but for the id of its aggregate.

    An alarm has `timer` in place of `id` and `command`. It tells a worker to look at that timer.
    """

    id: Name = ""
    command: Raw = _NO_COMMAND
    seat: Count | None = None
    expect: Count | None = None
    reply_to: Name | None = None
    observe: bool = False
    by_update: bool = False
    actor: Label | None = None
    traceparent: Label | None = None
    via: Via | None = None
    holder: Label | None = None
    timer: TimerKind | Waking | None = None


def open_envelope(body: bytes | None) -> tuple[str, Inbound] | Refusal:
    """Decode an entry, once, and give the stream that it is for."""
    kinds = tuple(catalog.KINDS.values())
    decode, ids_in = _reading(kinds)
    if isinstance(envelope := admit(body, decode), Refusal):
        return envelope
    if (ids := ids_in(envelope)).count("") != len(kinds) - 1:
        fields = " or ".join(f"`{kind.field}`" for kind in kinds)
        return Refusal("malformed", f"An envelope needs exactly one of {fields}.")
    kind = kinds[ids.index(id := max(ids))]
    if not (envelope.timer or (envelope.id and envelope.command)):
        missing = "command" if envelope.id else "id"
        return Refusal("malformed", f"Object missing required field `{missing}`")
    if envelope.timer and (envelope.id or envelope.command):
        return Refusal("malformed", "Object contains unknown field `timer`")
    if not kind.has_seats and (envelope.seat, envelope.expect) != (None, None):
        return Refusal("malformed", f"A {kind.field}'s envelope has no `seat` and no `expect`.")
    return stream_of(kind.field, id), envelope


def envelope_for(stream: str, **fields: object) -> bytes:
    """The entry with which one of our own roles sends a command or an alarm."""
    return msgspec.json.encode(fields | dict([address_of(stream)]))


def envelope_type(kind: type[Aggregate], command: Any) -> type[msgspec.Struct]:
    """What senders may put in an envelope for one kind, for the schemas."""
    of_seats = () if kind.has_seats else ("seat", "expect", "holder", "by_update")
    left_out = ("id", "command", "via", "timer", *of_seats)
    optional = (each for each in msgspec.structs.fields(Inbound) if each.name not in left_out)
    fields: list[Any] = [("id", Name), (kind.field, kind.id_type), ("command", command)]
    fields += ((each.name, each.type, each.default) for each in optional)
    name = "Envelope" if kind.field == "match" else f"{kind.field.title()}Envelope"
    about = {"__doc__": f"A command on its way to a {kind.field}."}
    return msgspec.defstruct(name, fields, bases=(Data,), frozen=True, namespace=about)


@functools.cache
def _reading(
    kinds: tuple[type[Aggregate], ...],
) -> tuple[Callable[[bytes], Inbound], Callable[[Inbound], tuple[str, ...]]]:
    """A decoder of envelopes, and what gives an envelope's id for each kind, or else ""."""
    fields = [(kind.field, kind.id_type, "") for kind in kinds]
    envelope = msgspec.defstruct("Envelope", fields, bases=(Inbound,), frozen=True)
    return Decoder[Inbound](envelope).decode, operator.attrgetter(*(kind.field for kind in kinds))
