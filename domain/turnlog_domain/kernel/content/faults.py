"""Turning what people wrote into typed values, with every fault and its place."""

import functools
import itertools
import re
from collections.abc import Iterable, Iterator
from typing import Annotated, Any, Literal, TypeVar, get_args, get_origin

import msgspec
from msgspec import Struct, structs
from rapidfuzz import fuzz, process

from turnlog_domain.kernel.contract.data import Data

T = TypeVar("T")

MAX_FAULTS = 100
"""No more are looked for, which keeps a refusal quick and short."""

_SHOWN = 80
_AT = re.compile(r"(?P<cause>.*?)(?: - at `\$\.value(?P<place>.*)`)?", re.DOTALL)


class Fault(Data, frozen=True):
    """One thing that is wrong with a pack, a deck or a setup, at a `place` such as `cards[2]`."""

    place: str
    cause: str

    def under(self, parent: str) -> "Fault":
        """The same fault, with its place inside the field `parent`."""
        joint = "." if parent and self.place[:1] not in ("", "[") else ""
        return Fault(f"{parent}{joint}{self.place}", self.cause)

    def __str__(self) -> str:
        return f"{self.place}: {self.cause}" if self.place else self.cause


class FaultsError(ValueError):
    """Raised for bad input. Its `faults` are all that was found, up to 100."""

    def __init__(self, faults: Iterable[Fault]) -> None:
        self.faults = tuple(itertools.islice(faults, MAX_FAULTS + 1))
        if len(self.faults) > MAX_FAULTS:
            self.faults = (*self.faults[:-1], Fault("", "there are more faults than these"))
        super().__init__("; ".join(map(str, self.faults)))

    def __reduce__(self) -> tuple[Any, ...]:
        """So that it survives being raised in another process."""
        return type(self), (self.faults,)


def reject(faults: Iterable[Fault]) -> None:
    """Raise if there are any faults."""
    rest = iter(faults)
    if first := next(rest, None):
        raise FaultsError(itertools.chain([first], rest))


def nearest(name: object, names: Iterable[str]) -> str | None:
    """The name that this one is likely to be a misspelling of."""
    if not isinstance(name, str):
        return None
    close = process.extractOne(
        name[:_SHOWN], list(names), scorer=fuzz.ratio, processor=str.casefold, score_cutoff=55
    )
    return close[0] if close else None


def unknown(kind: str, name: object, names: Iterable[str]) -> str:
    """Say that a name is unknown, and suggest the nearest one."""
    choices, shown = list(dict.fromkeys(names)), str(name)[:_SHOWN]
    if meant := nearest(name, choices):
        return f"unknown {kind} {shown!r}; did you mean {meant!r}?"
    if 0 < len(choices) <= 12:
        return f"unknown {kind} {shown!r}; choose from {', '.join(choices)}"
    return f"unknown {kind} {shown!r}"


def parse(value: object, kind: type[T], place: str = "") -> T:
    """Convert plain data to `kind`, or raise a FaultsError that lists all that is wrong."""
    try:
        return msgspec.convert(value, kind)
    except msgspec.ValidationError:
        raise FaultsError(fault.under(place) for fault in _faults(value, kind)) from None


def _faults(value: object, kind: Any) -> Iterator[Fault]:
    """msgspec stops at the first fault, so descend and ask it about each part."""
    try:
        msgspec.convert({"value": value}, _holder(kind))
    except msgspec.ValidationError as error:
        found = _AT.fullmatch(str(error))
        assert found is not None
        whole = Fault((found["place"] or "").lstrip("."), found["cause"])
        too_long = not whole.place and "of length <=" in whole.cause
        inner = iter(()) if too_long else _inner_faults(value, list(_members(kind)))
        yield next(inner, whole)
        yield from inner


@functools.cache
def _holder(kind: Any) -> type[Struct]:
    """A struct with one field of this kind. msgspec studies any other type anew for each value."""
    return msgspec.defstruct("Holder", [("value", kind)])


@functools.cache
def _fields(shape: type[Struct]) -> dict[str, structs.FieldInfo]:
    return {field.encode_name: field for field in structs.fields(shape)}


def _members(kind: Any) -> Iterator[Any]:
    """The alternatives of a union, without their annotations."""
    origin = get_origin(kind)
    if origin is Annotated:
        yield from _members(get_args(kind)[0])
    elif origin is not None and origin.__name__ in ("Union", "UnionType"):
        for member in get_args(kind):
            yield from _members(member)
    else:
        yield kind


def _inner_faults(value: object, members: list[Any]) -> Iterator[Fault]:
    shapes = [each for each in members if isinstance(each, type) and issubclass(each, Struct)]
    if isinstance(value, dict) and shapes:
        yield from _struct_faults(value, shapes)
        return
    for member in members:
        origin, args = get_origin(member), get_args(member)
        if isinstance(value, list) and origin in (list, tuple):
            kinds = [args[0]] * len(value) if origin is list or ... in args else args
            if len(kinds) != len(value):
                yield Fault("", f"has {len(value)} entries, not {len(kinds)}")
            for index, (item, kind) in enumerate(zip(value, kinds, strict=False)):
                yield from (fault.under(f"[{index}]") for fault in _faults(item, kind))
        elif isinstance(value, dict) and origin is dict:
            for key, item in value.items():
                both = itertools.chain(_faults(key, args[0]), _faults(item, args[1]))
                yield from (fault.under(key[:_SHOWN]) for fault in both)
        elif origin is Literal and type(value) is type(args[0]) and len(members) <= 2:
            yield Fault("", unknown("value", value, map(str, args)))


def _struct_faults(value: dict[str, object], shapes: list[type[Struct]]) -> Iterator[Fault]:
    shape, tag_field = shapes[0], shapes[0].__struct_config__.tag_field
    if tag_field is not None and (tag_field in value or len(shapes) > 1):
        by_tag = {str(each.__struct_config__.tag): each for each in shapes}
        tag = value.get(tag_field)
        if not isinstance(tag, str) or tag not in by_tag:
            yield Fault(tag_field, "is missing" if tag is None else unknown("type", tag, by_tag))
            if (tag := nearest(tag, by_tag)) is None:
                return
        shape = by_tag[tag]
    fields = _fields(shape)
    given: set[str | None] = set(value)
    for key, item in value.items():
        if key in fields:
            yield from (fault.under(key) for fault in _faults(item, fields[key].type))
        elif key != tag_field:
            yield Fault("", unknown("field", key, fields))
            given.add(nearest(key, fields))
    for name, field in fields.items():
        if field.required and name not in given:
            yield Fault(name, "is missing")
