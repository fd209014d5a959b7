"""Reading an entry from a queue, whatever was put there."""

import json
from collections.abc import Callable
from typing import Annotated, Any, NamedTuple, TypeVar

import msgspec
from msgspec import Meta

from turnlog import catalog
from turnlog.files import MAX_NESTING
from turnlog.protocol.messages import BODY_LIMIT, DeadLetter
from turnlog_domain.aggregates.streams import stream_of
from turnlog_domain.kernel import Refusal
from turnlog_domain.kernel.contract.data import Name
from turnlog_domain.kernel.log.decoding import Decoder

T = TypeVar("T")

SHOWN_BYTES = 256
MAX_MESSAGE = 400
MAX_SEARCHED = 4 << 20
"""A larger body is not searched for its `reply_to`."""

# Under this table every digit reads 0 and every opening bracket [, which makes two checks quick.
_OUTLINE = bytes.maketrans(b"123456789{", b"000000000[")
_LONG_NUMBER = b"0" * 19
_Echo = Annotated[str, Meta(max_length=1024)]
_Seat = Annotated[int, Meta(gt=-(2**53), lt=2**53)]


class Entry(msgspec.Struct, gc=False):
    id: bytes
    body: bytes | None

    @property
    def stamp(self) -> int:
        """The time in the entry's id. A sender can choose it, and the server's clock can err."""
        return int(self.id.partition(b"-")[0])


class Sender(NamedTuple):
    """As much as can be made out of who sent a bad entry."""

    id: str | None
    seat: int | None
    reply_to: str | None
    address: dict[str, str]
    """The aggregate's id under its kind's field, or nothing."""

    @property
    def stream(self) -> str:
        return "".join(stream_of(*each) for each in self.address.items())

    def echo(self) -> dict[str, Any]:
        """The fields by which the sender will know a reply as its own."""
        return {"id": self.id, "match": None, "seat": self.seat} | self.address


def admit(body: bytes | None, decode: Callable[[bytes], T]) -> T | Refusal:
    if body is None:
        return Refusal("malformed", "The entry has no `body` field.")
    if len(body) > BODY_LIMIT:
        return Refusal("too_large", f"The body has {len(body)} bytes; the limit is {BODY_LIMIT}.")
    try:
        message = decode(body)
        outline = body.translate(_OUTLINE)
        if outline.count(b"[") > MAX_NESTING or _LONG_NUMBER in outline:
            _check_bounds(msgspec.json.decode(body), "$", 0)
    except (ValueError, RecursionError) as error:
        return malformed(error)
    return message


def malformed(error: Exception, place: str = "$") -> Refusal:
    if isinstance(error, RecursionError):
        return Refusal("malformed", f"The body is nested more than {MAX_NESTING} deep.")
    cause = str(error).replace(" - at `$", f" - at `{place}")
    if type(error) in (msgspec.DecodeError, UnicodeDecodeError):
        cause = f"The body is not well-formed JSON text: {cause}"
    elif place != "$" and " - at `" not in cause:
        cause += f" - at `{place}`"
    if len(cause) > MAX_MESSAGE:
        cause = f"{cause[: MAX_MESSAGE // 2]}…{cause[-MAX_MESSAGE // 2 :]}"
    return Refusal("malformed", cause)


def sender_of(body: bytes | None) -> Sender:
    fields = _fields_of((body or b"")[:MAX_SEARCHED])

    def field(name: str, kind: Any) -> Any:
        try:
            return Decoder[Any](kind).decode(msgspec.json.encode(fields.get(name)))
        except (ValueError, RecursionError):
            return None

    addresses = ({name: id} for name in catalog.KINDS if (id := field(name, _Echo)) is not None)
    return Sender(
        field("id", _Echo), field("seat", _Seat), field("reply_to", Name), next(addresses, {})
    )


def _fields_of(body: bytes) -> dict[str, Any]:
    """Read a refused body leniently: NaN, half an emoji or a huge number still gets a reply."""
    try:
        fields = json.loads(body.decode(errors="replace"), parse_int=float, strict=False)
    except (ValueError, RecursionError):
        return {}
    return fields if isinstance(fields, dict) else {}


def dead_letter(stream: str, entry: Entry, refusal: Refusal) -> bytes:
    """A letter outlives an erasure, so of a body that may name a player it keeps only the ids."""
    body, sender = entry.body or b"", sender_of(entry.body)
    if "player" in sender.address or b"RegisterPlayer" in body:
        body = msgspec.json.encode({"id": sender.id} | sender.address)
    start = body[:SHOWN_BYTES].decode(errors="replace")
    letter = DeadLetter(stream, entry.id.decode(), refusal.code, refusal.message, start)
    return msgspec.json.encode(letter)


def _check_bounds(value: object, place: str, depth: int) -> None:
    if depth > MAX_NESTING:
        raise RecursionError
    if isinstance(value, dict):
        for key, item in value.items():
            _check_bounds(item, f"{place}.{key}", depth + 1)
    elif isinstance(value, list):
        for index, item in enumerate(value):
            _check_bounds(item, f"{place}[{index}]", depth + 1)
    elif isinstance(value, int) and not -(2**63) <= value < 2**63:
        raise ValueError(f"The number does not fit in 64 bits - at `{place}`")
