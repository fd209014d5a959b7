"""Snapshots of long logs. One is only a cache: if anything is wrong with it, it is dropped."""

import functools
import zlib
from typing import Any

import msgspec

from turnlog_domain.kernel import Data
from turnlog_domain.kernel.log.canonical import digest
from turnlog_domain.kernel.log.records import head_of
from turnlog_domain.kernel.match.aggregate import Match
from turnlog_domain.kernel.match.lifecycle import Lifecycle
from turnlog_domain.players.aggregate import Player

EVERY = 250
"""Commits between snapshots."""


class Snapshot(Data, frozen=True):
    shape: str
    lifecycle: Lifecycle
    state: bytes
    accepted: dict[str, int]


class PlayerSnapshot(Data, frozen=True):
    shape: str
    player: Player
    accepted: dict[str, int]


def is_due(before: int, after: int) -> bool:
    return after // EVERY > before // EVERY


def take(match: Match[Any], accepted: dict[str, int]) -> bytes | None:
    """None for a game whose state is not plain data: its matches are folded from the start."""
    codec = match.codec
    try:
        snapshot = Snapshot(codec.shape, match.lifecycle, codec.freeze(match.state), accepted)
    except Exception:
        return None
    return _packed(snapshot)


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


def take_player(player: Player, accepted: dict[str, int]) -> bytes:
    return _packed(PlayerSnapshot(_player_shape(), player, accepted))


def restore_player(data: bytes, commit: bytes) -> PlayerSnapshot:
    """Raises unless the snapshot is sound, and of this commit."""
    snapshot = msgspec.msgpack.decode(zlib.decompress(data), type=PlayerSnapshot)
    if (snapshot.shape, snapshot.player.head) != (_player_shape(), head_of(commit)):
        raise ValueError("the snapshot is out of date")
    return snapshot


@functools.cache
def _player_shape() -> str:
    return digest(msgspec.json.schema(Player))[:16]


def _packed(snapshot: Data) -> bytes:
    """zlib's checksum is what shows a snapshot to be cut short or changed."""
    return zlib.compress(msgspec.msgpack.encode(snapshot), 1)
