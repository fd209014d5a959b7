"""One reader of the feed, shared by every match that a client follows."""

import asyncio
import contextlib
from collections import defaultdict, deque
from collections.abc import AsyncIterator, Sequence

import msgspec

from turnlog.client.link import LOST, RETRY_SECONDS, Link, read
from turnlog.client.messages import Commit
from turnlog.store.connection import is_cluster

MOST_HELD = 64
"""A follower that falls further behind loses the oldest entries, and closes the gap itself."""


class _Addressed(msgspec.Struct):
    match: str


_addressed = msgspec.json.Decoder(_Addressed).decode
_commit = msgspec.json.Decoder(Commit).decode


class Inbox:
    def __init__(self) -> None:
        self.commits: deque[Commit] = deque(maxlen=MOST_HELD)
        self.stirred = asyncio.Event()


class Feed:
    def __init__(self, link: Link, streams: Sequence[str]) -> None:
        self._link = link
        self._streams = streams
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
        cursors: dict[str, bytes] = {}
        for stream in self._streams:
            while stream not in cursors:
                try:
                    last = await self._link.redis.xrevrange(stream, count=1)
                    cursors[stream] = last[0][0] if last else b"0-0"
                except LOST:
                    await asyncio.sleep(RETRY_SECONDS)
        apart = is_cluster(self._link.redis)
        for lane in [{stream: at} for stream, at in cursors.items()] if apart else [cursors]:
            self._link.spawn(self._read(lane))
        ready.set()
        # A commit can drop out of the feed unread, so every follower checks now and then.
        while not self._link.closed:
            await asyncio.sleep(15)
            for inboxes in self._inboxes.values():
                for inbox in inboxes:
                    inbox.stirred.set()

    async def _read(self, cursors: dict[str, bytes]) -> None:
        while not self._link.closed:
            for stream, found in (await read(self._link.redis, cursors)).items():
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
