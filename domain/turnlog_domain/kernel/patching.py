"""Forcing misshapen data into its shape, so that the rest of it can still be checked."""

from collections.abc import Iterable
from typing import Any

from msgspec import inspect as types

from turnlog_domain.kernel.faults import nearest

VARIANTS = 5
_SPAN = 1000
"""How far apart the stand-ins are for a number that has no upper limit."""


class Patcher:
    """Corrects near misspellings, and puts a stand-in for whatever else is wrong or missing.

    Patchers of different `variant` choose different stand-ins wherever the type allows. So a
    fault that shows with all of them is the data's own.
    """

    def __init__(self, variant: int) -> None:
        self._variant = variant
        self._high = bool(variant % 2)

    def patched(self, value: object, kind: type) -> object:
        return self._fit(value, types.type_info(kind))

    def _fit(self, value: Any, kind: types.Type) -> Any:
        match kind:
            case types.UnionType():
                tagged = [member for member in kind.types if _has_tag_of(value, member)]
                fits = (self._fit(value, member) for member in tagged or kind.types)
                return max(fits, key=lambda fit: _likeness(value, fit))
            case types.StructType():
                return self._struct(value if isinstance(value, dict) else {}, kind)
            case types.DictType():
                pairs = value.items() if isinstance(value, dict) else ()
                return {
                    self._fit(k, kind.key_type): self._fit(v, kind.value_type) for k, v in pairs
                }
            case types.ListType() | types.VarTupleType() | types.TupleType():
                return self._sequence(value if isinstance(value, list) else [], kind)
        return self._scalar(value, kind)

    def _scalar(self, value: Any, kind: types.Type) -> Any:
        match kind:
            case types.LiteralType(values=values):
                if any(type(value) is type(each) and value == each for each in values):
                    return value
                names = (each for each in values if isinstance(each, str))
                return nearest(value, names) or values[self._variant % len(values)]
            case types.IntType(ge=least, le=most):
                if type(value) is int and _within(value, least, most):
                    return value
                low = least or 0
                return (low + _SPAN if most is None else most) if self._high else low
            case types.StrType(min_length=least, max_length=most):
                if isinstance(value, str) and _within(len(value), least, most):
                    return value
                return "?!"[self._high] * (least or 1)
            case types.BoolType():
                return value if isinstance(value, bool) else self._high
            case types.NoneType():
                return None
        return value

    def _struct(self, value: dict[str, Any], kind: types.StructType) -> dict[str, Any]:
        fields = {field.encode_name: field for field in kind.fields}
        given = _respelt(value, fields)
        fitted = {
            name: self._fit(given.get(name), field.type)
            for name, field in fields.items()
            if field.required or name in given
        }
        return {kind.tag_field: kind.tag, **fitted} if kind.tag_field else fitted

    def _sequence(
        self, items: list[Any], kind: types.ListType | types.VarTupleType | types.TupleType
    ) -> list[Any]:
        if isinstance(kind, types.TupleType):
            places = list(kind.item_types)
        else:
            count = max(len(items), kind.min_length or 0)
            places = ([kind.item_type] * count)[: kind.max_length]
        return list(map(self._fit, [*items, *[None] * len(places)], places))


def _has_tag_of(value: object, kind: types.Type) -> bool:
    if not (isinstance(value, dict) and isinstance(kind, types.StructType) and kind.tag_field):
        return False
    return bool(value.get(kind.tag_field) == kind.tag)


def _within(number: int, least: int | None, most: int | None) -> bool:
    return (least is None or least <= number) and (most is None or number <= most)


def _respelt(value: dict[str, Any], fields: Iterable[str]) -> dict[str | None, Any]:
    """Each unknown key is taken for the nearest field that is absent."""
    absent = [name for name in fields if name not in value]
    return {key if key in fields else nearest(key, absent): item for key, item in value.items()}


def _likeness(value: object, fit: object) -> tuple[int, ...]:
    """How much of the value a fit keeps, to choose among the members of a union."""
    if isinstance(value, dict) and isinstance(fit, dict):
        kept = sum(value.get(key) == item for key, item in fit.items())
        return value == fit, True, kept, -len(fit)
    return value == fit, type(value) is type(fit)
