"""One reader of the feed, shared by every match that a client follows."""

import asyncio
import contextlib
import functools
import itertools
from collections import defaultdict, deque
from collections.abc import AsyncIterator, Sequence

import msgspec

from turnlog.client.link import RETRY_SECONDS, Link
from turnlog.client.messages import Commit
from turnlog.store.connection import is_cluster
from turnlog.store.keys import PartitionKeys

CHECK_SECONDS = 15
MAX_HELD = 64
"""A follower that falls further behind loses the oldest entries, and closes the gap itself."""


class _Addressed(msgspec.Struct):
    match: str


_addressed = msgspec.json.Decoder(_Addressed).decode
_commit = msgspec.json.Decoder(Commit).decode


class Inbox:
    def __init__(self) -> None:
        self.commits: deque[Commit] = deque(maxlen=MAX_HELD)
        self.stirred = asyncio.Event()


class Feed:
    def __init__(self, link: Link) -> None:
        self._link = link
        self._inboxes: dict[str, set[Inbox]] = defaultdict(set)
        self._ready: asyncio.Event | None = None

    @contextlib.asynccontextmanager
    async def listening(self, match: str) -> AsyncIterator[Inbox]:
        """From here on, the inbox gets each of the match's commits."""
        if self._ready is None:
            self._ready = asyncio.Event()
            self._link.spawn(self._start(self._ready))
        await self._ready.wait()
        self._inboxes[match].add(inbox := Inbox())
        try:
            yield inbox
        finally:
            self._inboxes[match].discard(inbox)
            if not self._inboxes[match]:
                del self._inboxes[match]

    async def _start(self, ready: asyncio.Event) -> None:
        partitions = None
        for tick in itertools.count():
            if partitions is not self._link.partitions:
                partitions = self._link.partitions
                await self._open(partitions)
                ready.set()
                self._stir()
            elif tick % CHECK_SECONDS == 0:
                self._stir()
            await asyncio.sleep(1)

    def _stir(self) -> None:
        """A commit can drop out of the feed unread, so every follower checks now and then."""
        for inboxes in self._inboxes.values():
            for inbox in inboxes:
                inbox.stirred.set()

    async def _open(self, partitions: Sequence[PartitionKeys]) -> None:
        cursors: dict[str, bytes] = {}
        for stream in (keys.feed for keys in partitions):
            newest = functools.partial(self._link.redis.xrevrange, stream, count=1)
            while (last := await self._link.attempt("open", newest())) is None:  # noqa: ASYNC110
                await asyncio.sleep(RETRY_SECONDS)
            cursors[stream] = last[0][0] if last else b"0-0"
        apart = is_cluster(self._link.redis)
        for lane in [{stream: at} for stream, at in cursors.items()] if apart else [cursors]:
            self._link.spawn(self._read(lane, partitions))

    async def _read(self, cursors: dict[str, bytes], partitions: Sequence[PartitionKeys]) -> None:
        while not self._link.closed and partitions is self._link.partitions:
            for stream, found in (await self._link.read(cursors)).items():
                cursors[stream] = found[-1].id
                for entry in found:
                    try:
                        self._hand_out(entry.body or b"")
                    except ValueError:
                        continue

    def _hand_out(self, body: bytes) -> None:
        if inboxes := self._inboxes.get(_addressed(body).match):
            commit = _commit(body)
            for inbox in inboxes:
                inbox.commits.append(commit)
                inbox.stirred.set()
