"""Canonical JSON: UTF-8, keys sorted, no spaces. Everything hashed or chained is in this form."""

import hashlib

import msgspec

canonical = msgspec.json.Encoder(order="sorted").encode


def digest(value: object) -> str:
    return hashlib.sha256(canonical(value)).hexdigest()
