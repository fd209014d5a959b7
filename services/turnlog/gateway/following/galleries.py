"""Showing tournaments to sockets. All who watch one share its view, which may be large."""

import asyncio
import functools
from collections.abc import Callable
from typing import cast

from turnlog.client.follower import Recipient
from turnlog.gateway.following.relay import Relay, Relayed

BYTES_PER_SECOND = 32 * 1024
"""To each socket. The pause after a view is as long as this makes it, within the bounds below."""
SHORTEST_PAUSE_SECONDS = 0.2
LONGEST_PAUSE_SECONDS = 5


class Gallery:
    """Listens for one tournament's changes, and then observes it once for all of its watchers."""

    is_ready = True

    def __init__(self, client: Relay, tournament: str, forget: Callable[[], object]) -> None:
        self.latest: Relayed | None = None
        self.watches: set[Watch] = set()
        self._forget = forget
        self._changes = asyncio.Queue[Relayed]()
        self._follower = client.view_follower("tournament", tournament, "public", self)
        self._task = asyncio.create_task(self._show(client, tournament))

    def take(self, change: Relayed) -> None:
        """Only the newest change is kept."""
        if not self._changes.empty():
            self._changes.get_nowait()
        self._changes.put_nowait(change)

    def fail(self, error: Exception) -> None:
        for watch in list(self.watches):
            watch.close()
            watch.recipient.fail(error)

    def leave(self, watch: "Watch") -> None:
        if self.watches == {watch}:
            self._forget()
            self._follower.close()
            self._task.cancel()
        self.watches.discard(watch)

    async def _show(self, client: Relay, tournament: str) -> None:
        try:
            while True:
                change = await self._changes.get()
                if self.latest and change.head == self.latest.head:
                    continue
                if change.id is None:  # It is an update, which has no view.
                    reply = await client.send_tournament(tournament, {"type": "Observe"})
                    change = cast(Relayed, reply.unwrap())
                self.latest = change
                for watch in list(self.watches):
                    watch.go_on()
                pause = len(change.view) / BYTES_PER_SECOND
                await asyncio.sleep(min(max(pause, SHORTEST_PAUSE_SECONDS), LONGEST_PAUSE_SECONDS))
        except Exception as error:
            self.fail(error)


class Watch:
    """One socket's place in a gallery. A socket that is slow to read skips to the latest view."""

    def __init__(
        self, gallery: Gallery, recipient: Recipient, pay: Callable[[Relayed], object]
    ) -> None:
        self.recipient = recipient
        self._gallery = gallery
        self._pay = pay
        self._shown: Relayed | None = None
        gallery.watches.add(self)

    def go_on(self) -> None:
        latest = self._gallery.latest
        if latest and latest is not self._shown and self.recipient.is_ready:
            if not self._shown:
                self._pay(latest)
            self._shown = latest
            self.recipient.take(latest)

    def close(self) -> None:
        self._gallery.leave(self)


class Galleries:
    def __init__(self, client: Relay) -> None:
        self._client = client
        self._open: dict[str, Gallery] = {}

    def watch(
        self, tournament: str, recipient: Recipient, pay: Callable[[Relayed], object]
    ) -> Watch:
        """`pay` is called with the first view. Call the watch's `go_on` to have it sent."""
        if tournament not in self._open:
            forget = functools.partial(self._open.pop, tournament)
            self._open[tournament] = Gallery(self._client, tournament, forget)
        return Watch(self._open[tournament], recipient, pay)
