"""Redis loses what it had: the roles must halt, and an operator runs `turnlog recover`."""

import contextlib

from turnlog.operations.recover import recover
from turnlog_domain.kernel.log.records import head_of

HALTING_MS = 40_000
"""Long enough for a frozen process to thaw, and for a killed one to be started again."""


def snapshot(server):
    return [(key, server.pexpiretime(key), server.dump(key)) for key in sorted(server.keys())]


def restore(world, keys):
    server = world.primary.redis
    server.flushall()
    for key, expiry, value in keys:
        if value:
            server.restore(key, max(expiry, 0), value, absttl=True)
    world.epoch += 1
    if keys:
        world.lay_out()  # The snapshot may be from before a repartition.


class Loss:
    """One loss, from just before it happens until play goes on."""

    def __init__(self, world, lose):
        self.world, archive = world, world.store.archive
        self.changes = [each for page in archive.changes.pages() for each in page]
        tips = archive.logs.tips([each.stream for each in self.changes])
        self.copies = {stream: archive.logs.read(stream) for stream in tips if tips[stream].head}
        """Every ended match and every player, as the archive has them."""
        self.before = self._tips_in_redis()
        lose()
        self.restored = {stream: world.store.events.lines(stream, 1) for stream in self.copies}
        """A snapshot may hold commits that nobody heard of, and that a failover then undid."""
        marked = world.store.events.archived(list(self.copies))
        self.is_evident = any(
            each.stream not in marked and each.head not in self._heads_in_redis(each.stream)
            for each in self.changes
        )
        """Whether Redis lacks a commit that the archive knows of."""
        world.is_lost, self.since = True, world.time

    def is_noticed(self):
        """If the archive cannot show the loss, the operator stops the roles unprompted."""
        running = [each.role.name for each in self.world.processes if not each.halted]
        assert self.world.time < self.since + HALTING_MS, f"these did not halt: {running}"
        self._check_endings()
        return not (self.is_evident and running)

    def recover(self):
        """Returns the streams that have lost anything, and the matches that are gone for good."""
        world, meanwhile = self.world, self._tips_in_redis()
        with contextlib.closing(world.open_store(mending="recover", partitions=1)) as store:
            report = recover(store, world.settings, int)
        world.start_again()
        world.note(f"recovered: {report}")
        events, named = world.store.events, {*report.lost, *report.rolled_back}
        assert not named & self.copies.keys(), "recover named what the archive had"
        for stream, copy in self.copies.items():
            kept = events.whole(stream)[1:]
            kept = kept[: copy.tip.version] if "/" in stream else kept
            assert kept == copy.lines, f"{stream} is not as the archive had it"
            is_void = "/" not in stream and copy.tip.note
            assert not is_void or events.voids([stream]), f"{stream} has lost its void"
        for each in self.changes:
            is_kept = each.stream in named or each.head in self._heads(each.stream)
            assert is_kept, f"{each.stream} lost commits, and was not named"
        shaken = named | {
            stream
            for stream, tip in (*self.before.items(), *meanwhile.items())
            if tip.head not in self._heads(stream) or events.notes([stream]).get(stream) != tip.note
        }
        return shaken, set(report.lost)

    def _check_endings(self):
        for stream, copy in self.copies.items():
            lines = self.world.store.events.lines(stream, 1) if "/" not in stream else []
            is_untouched = lines in (self.restored[stream], copy.lines[: len(lines)])
            assert is_untouched, f"{stream} had ended, and was played on"

    def _tips_in_redis(self):
        store = self.world.store
        standings = store.changes.standings(sorted(store.events.live()))
        return {stream: each.tip for stream, each in standings.items()}

    def _heads_in_redis(self, stream):
        return list(map(head_of, self.world.store.events.lines(stream, 1)))

    def _heads(self, stream):
        events = self.world.store.events
        return list(map(head_of, events.whole(stream)[1:])) if events.head(stream) else []
