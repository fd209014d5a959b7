"""Canonical JSON: UTF-8, keys sorted, no spaces. Everything hashed or chained is in this form."""

import hashlib
from collections import Counter
from typing import Any

import msgspec

canonical = msgspec.json.Encoder(order="sorted").encode


def digest(value: object) -> str:
    return hashlib.sha256(canonical(value)).hexdigest()


class RepeatedKeyError(ValueError):
    pass


def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """A hook for `json`. Parsers differ on which of two equal keys wins, so neither may."""
    found = dict(pairs)
    if len(found) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise RepeatedKeyError(f"the key {key!r} appears twice in one object")
    return found
