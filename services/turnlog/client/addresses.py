"""Telling which aggregate an answer is about, whatever its kind."""

from typing import Any, TypeVar, cast

from msgspec import Struct, defstruct

from turnlog import catalog
from turnlog_domain.aggregates.streams import stream_of

S = TypeVar("S", bound=Struct)


def addressed(answer: type[S]) -> type[S]:
    """This type of answer, with a field for the id of every kind of aggregate."""
    lacking = (kind for kind in catalog.KINDS if kind not in answer.__struct_fields__)
    fields: list[Any] = [(kind, str | None, None) for kind in lacking]
    return cast(type[S], defstruct(answer.__name__, fields, bases=(answer,))) if fields else answer


def stream_in(answer: object) -> str | None:
    """None for the answer to a query."""
    for kind in catalog.KINDS:
        if id := getattr(answer, kind, None):
            return stream_of(kind, id)
    return None
