"""Snapshots of long logs. Each is only a cache: if anything is wrong with it, it is not used."""

import zlib

import msgspec

from turnlog.host.hosted import Hosted
from turnlog_domain.aggregates import DamagedError
from turnlog_domain.kernel.log.records import head_of

EVERY = 250
"""Commits between snapshots."""


def is_due(before: int, after: int) -> bool:
    return after // EVERY > before // EVERY


def take(hosted: Hosted) -> bytes | None:
    """zlib's checksum is what shows a snapshot to be cut short or changed."""
    frozen = hosted.aggregate.freeze()
    return frozen and zlib.compress(msgspec.msgpack.encode((frozen, hosted.accepted)), 1)


def restore(hosted: Hosted, snapshot: bytes, commit: bytes) -> None:
    """Raises unless the snapshot is sound, and was taken at this commit."""
    packed = zlib.decompress(snapshot)
    frozen, hosted.accepted = msgspec.msgpack.decode(packed, type=tuple[bytes, dict[str, int]])
    hosted.aggregate.thaw(frozen)
    if hosted.aggregate.head != head_of(commit):
        raise DamagedError("its snapshot is of another log")
