"""Waiting for entries on the partitions that one read can cover: on one server, all of them."""

from collections.abc import Callable, Mapping, Sequence

from turnlog.protocol.intake import Entry
from turnlog.roles.role import Wait
from turnlog.roles.share import Share
from turnlog.roles.worker.partition import Partition
from turnlog.roles.worker.turn import Turns
from turnlog.runtime import metrics

IDLE_SECONDS = 0.1


class Lane:
    def __init__(
        self,
        numbers: Sequence[int],
        share: Share,
        turns: Turns,
        take_over: Callable[[int, str], Partition | None],
    ) -> None:
        self._numbers = numbers
        self._share = share
        self._turns = turns
        self._store = turns.store
        self._take_over = take_over
        self._open: dict[int, Partition] = {}
        self._leases: Mapping[int, str] | None = None
        """Those that `_open` was made for, or None if it must be made again."""
        self._ready: list[Partition] = []
        self._read_at = 0
        self._arrived: dict[Partition, Sequence[Entry]] | None = None
        """What came in during the last wait, which saves reading it again."""

    def serve(self) -> Wait:
        arrived, self._arrived = self._arrived, None
        try:
            if arrived is None or self._share.held != self._leases:
                self._find_ready()
                arrived = self._read(0) if self._ready else {}
            if arrived:
                with metrics.COMMIT_TIME.time():
                    self._take(arrived)
            else:
                now = self._store.clock.elapsed()
                self._take({each: () for each in self._ready if now >= each.tidy_at})
            self._find_ready()
        except BaseException:
            self._open, self._leases = {}, None
            raise
        return Wait(IDLE_SECONDS, self._wait) if self._ready else Wait(IDLE_SECONDS / 5)

    def _take(self, arrived: Mapping[Partition, Sequence[Entry]]) -> None:
        for refused in self._turns.take(arrived, self._read_at) if arrived else ():
            # The lease has gone, or the server is not as we left it.
            del self._open[refused.number]
            self._leases = None

    def _wait(self, seconds: float) -> None:
        self._arrived = self._read(seconds)

    def _read(self, seconds: float) -> dict[Partition, Sequence[Entry]]:
        self._read_at = self._store.clock.now()
        cursors = {each.number: each.position.cursor for each in self._ready}
        found = self._store.commands.read(cursors, seconds)
        for each in self._ready:
            if each.number not in found:
                each.drained_at = self._read_at
        return {self._open[number]: entries for number, entries in found.items()}

    def _find_ready(self) -> None:
        if (leases := self._share.held) != self._leases:
            self._leases = leases
            self._open = {n: each for n, each in self._open.items() if each.lease == leases.get(n)}
            for number in self._numbers:
                if number in leases and number not in self._open:
                    if partition := self._take_over(number, leases[number]):
                        self._open[number] = partition
                    else:
                        self._leases = None
        now = self._store.clock.elapsed()
        self._ready = [each for each in self._open.values() if each.paused_until <= now]
