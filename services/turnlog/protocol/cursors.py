"""Cursors: a place in a long answer, as text that the sender only has to hand back."""

import base64
from typing import TypeVar

import msgspec

T = TypeVar("T")


class CursorError(ValueError):
    def __init__(self) -> None:
        super().__init__("`cursor` is not the `next` of an answer to this query.")


def encode(place: object) -> str:
    return base64.urlsafe_b64encode(msgspec.msgpack.encode(place)).decode()


def decode(cursor: str, kind: type[T]) -> T:
    try:
        return msgspec.msgpack.decode(base64.urlsafe_b64decode(cursor), type=kind)
    except (ValueError, RecursionError):
        raise CursorError from None
