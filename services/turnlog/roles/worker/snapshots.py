"""Snapshots of long matches. One is only a cache: if anything is wrong with it, it is dropped."""

import zlib
from typing import Any

import msgspec

from turnlog_domain.kernel import Data
from turnlog_domain.kernel.log.records import head_of
from turnlog_domain.kernel.match.aggregate import Match
from turnlog_domain.kernel.match.lifecycle import Lifecycle

EVERY = 250
"""Commits between snapshots."""


class Snapshot(Data, frozen=True):
    shape: str
    lifecycle: Lifecycle
    state: bytes
    accepted: dict[str, int]


def take(match: Match[Any], accepted: dict[str, int]) -> bytes | None:
    """None for a game whose state is not plain data: its matches are folded from the start."""
    codec = match.codec
    try:
        snapshot = Snapshot(codec.shape, match.lifecycle, codec.freeze(match.state), accepted)
    except Exception:
        return None
    # zlib's checksum is what shows a snapshot to be cut short or changed.
    return zlib.compress(msgspec.msgpack.encode(snapshot), 1)


def restore(match: Match[Any], data: bytes, commit: bytes) -> dict[str, int] | None:
    """Set a blank match to the snapshot, if it is of this commit, and return the accepted ids."""
    try:
        snapshot = msgspec.msgpack.decode(zlib.decompress(data), type=Snapshot)
        if snapshot.shape != match.codec.shape or snapshot.lifecycle.head != head_of(commit):
            return None
        match.state = match.codec.thaw(snapshot.state, match.content)
    except (zlib.error, ValueError):
        return None
    match.lifecycle = snapshot.lifecycle
    return snapshot.accepted
