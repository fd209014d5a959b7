"""Reading JSON that other programs wrote, which may spell a whole number as `1.0`."""

import json
import math
from collections import Counter
from collections.abc import Callable
from decimal import Decimal
from typing import Any, Generic, TypeVar

import msgspec

T = TypeVar("T")

LARGEST_INTEGER = 2**53
"""Beyond this, programs that hold every number as a float cannot tell neighbours apart."""


class RepeatedKeyError(ValueError):
    pass


def whole(text: str) -> int | float:
    """The value of a number that was written with a point or an exponent: an int if it is whole."""
    number = float(text)
    if not math.isfinite(number):
        raise ValueError("a number is far too large, or is NaN")
    exact = 0 < abs(number) <= LARGEST_INTEGER and Decimal(text) == int(number)
    return int(number) if exact or not text.lower().partition("e")[0].strip("+-0._") else number


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(pairs)
    if len(found) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise RepeatedKeyError(f"the key {key[:80]!r} appears twice in one object")
    return found


documents = json.JSONDecoder(
    object_pairs_hook=_without_repeats, parse_float=whole, parse_constant=whole
)
"""Decodes files. It refuses a repeated key, because parsers differ on which of the two wins."""

untyped: Callable[[Any], Any] = msgspec.json.Decoder(float_hook=whole).decode


class Decoder(Generic[T]):
    """Decodes messages to a type, and takes `1.0` for an integer, as the protocol promises.

    msgspec's own lax mode would also take `"1"`. So a message that does not fit as written has its
    whole numbers rewritten, and is decoded again.
    """

    def __init__(self, kind: Any) -> None:
        self._decode: Callable[[Any], T] = msgspec.json.Decoder(kind, float_hook=whole).decode

    def decode(self, text: bytes | msgspec.Raw) -> T:
        try:
            return self._decode(text)
        except msgspec.ValidationError:
            return self._decode(msgspec.json.encode(untyped(text)))
