"""One batch of a partition's commands, and what must be written once they are decided."""

from collections.abc import Iterable

import msgspec
from msgspec import Raw

from turnlog.protocol.intake import Entry, dead_letter
from turnlog.protocol.messages import Alarm, Envelope, FeedEntry, PlayerEnvelope, Reply, TimerKind
from turnlog.roles.health import report
from turnlog.roles.worker import snapshots, timers
from turnlog.roles.worker.cache import UNREMEMBERED, Cached, CachedMatch, CachedPlayer, Refused
from turnlog.runtime.settings import Settings
from turnlog.runtime.tracing import Span
from turnlog.store.leases import Outages
from turnlog.store.unit_of_work import UnitOfWork
from turnlog.store.voids import Void
from turnlog_domain.kernel import Refusal, known
from turnlog_domain.kernel.log.canonical import canonical
from turnlog_domain.kernel.match.aggregate import BareMatch
from turnlog_domain.kernel.match.committing import Accepted
from turnlog_domain.kernel.match.lifecycle import Lifecycle
from turnlog_domain.players.pairing import MATCH_PREFIX
from turnlog_projections.results import result_of

NEVER = 2**52
"""When a paused match's timer is due. It keeps one, since that marks a match as running."""

Message = Envelope | PlayerEnvelope | Alarm

encode = msgspec.json.Encoder().encode


class Touched(msgspec.Struct, gc=False):
    """Where a match stood when the batch first came to it, and what its timer has done since."""

    version: int
    head: str
    started: bool
    paused: bool
    timer: TimerKind | None
    alarmed: bool = False
    not_before: int = 0
    """If the timer was due and has been put off, until when."""


class Batch:
    def __init__(self, partition: int, work: UnitOfWork, now: int, settings: Settings) -> None:
        self.partition = partition
        self.work = work
        self.now = now
        self.oldest = now
        """The earliest that an entry whose id has no believable time can have been queued."""
        self._settings = settings
        self.entries: list[tuple[Entry, Message | Refusal]] = []
        self.cached: dict[str, Cached] = {}
        self.missing: list[str] = []
        """The streams that were not in the cache."""
        self.observed: list[str] = []
        """The streams that a command may be an Observe for."""
        self.alarms: list[Alarm] = []
        self.reopened: list[CachedMatch] = []
        self.deferred: list[tuple[Entry, Envelope]] = []
        self.outcomes: list[str] = []
        """For the metrics: `ok`, or each refusal's code."""
        self.failed: set[str] = set()
        """The matches that are known to be set aside."""
        self.spans: list[Span] = []
        self.voids: dict[str, Void] = {}
        self.outages: Outages | None = None
        self._touched: dict[CachedMatch, Touched] = {}
        self._players: dict[CachedPlayer, tuple[int, str]] = {}
        """Each with the version and the head that it had before this batch."""

    def touch(self, cached: CachedMatch, lifecycle: Lifecycle) -> Touched:
        """Call before deciding anything for a match."""
        touched = self._touched.get(cached)
        if touched is None:
            timer = timers.kind_for(lifecycle)
            self._touched[cached] = touched = Touched(
                lifecycle.version, lifecycle.head, lifecycle.started, lifecycle.paused, timer
            )
        return touched

    def touch_player(self, cached: CachedPlayer) -> None:
        self._players.setdefault(cached, (cached.version, cached.player.head))

    def matches(self, names: Iterable[str]) -> list[CachedMatch]:
        """Those of these streams that are matches."""
        found = map(self.cached.__getitem__, dict.fromkeys(names))
        return [each for each in found if isinstance(each, CachedMatch)]

    def record(
        self, cached: CachedMatch, match: BareMatch, accepted: Accepted, public: Raw
    ) -> None:
        """Add a commit, with its entry in the feed. If this raises, it has added nothing."""
        lifecycle = match.lifecycle
        entry = FeedEntry(
            cached.name,
            match.header.game,
            lifecycle.version,
            lifecycle.at,
            lifecycle.head,
            accepted.previous,
            lifecycle.status,
            lifecycle.waiting,
            lifecycle.deadlines,
            lifecycle.result,
            public,
            lifecycle.banks,
            lifecycle.paused,
        )
        told = encode(entry)
        if lifecycle.outcome:
            self.work.end(cached.name, lifecycle.at, encode(result_of(match)))
            if lifecycle.collectors or cached.name.startswith(MATCH_PREFIX):
                self.work.settle(cached.name)
        self.work.messages.feed.append(told)
        cached.tail.append(accepted.line)

    def answer(self, entry: Entry, reply_to: str | None, reply: Reply) -> None:
        """Send a reply. A bad entry that has nowhere for one to go becomes a dead letter."""
        self.outcomes.append(reply.error.code if reply.error else "ok")
        if reply_to:
            self.work.messages.reply(reply_to, encode(reply))
        elif reply.error and reply.error.code in UNREMEMBERED:
            letter = dead_letter(self.work.stream, entry, reply.error)
            self.work.messages.dead_letter(letter)

    def defer(self, entry: Entry, envelope: Envelope) -> None:
        self.work.defer(entry)
        self.deferred.append((entry, envelope))

    def refuse(self, cached: Cached, refused: Refused) -> None:
        cached.remember(refused)
        self.work.remember_refusal(cached.name, encode(refused))

    def set_aside(self, cached: Cached, error: Exception | str) -> None:
        self.failed.add(cached.name)
        self.work.set_aside(cached.name, report("worker", cached.name, error))

    def close(self, kept_packs: set[str]) -> None:
        """Add each touched match's writes to the unit of work, which is then ready to commit."""
        for cached, before in self._touched.items():
            if cached.bare and (cached.tail or before.alarmed):
                self._set_timer(cached.name, cached.bare.lifecycle, before)
                if cached.tail:
                    self._append(cached, cached.bare, before, kept_packs)
        for cached_player, (version, head) in self._players.items():
            if cached_player.tail:
                self._append_to_player(cached_player, version, head)
        self.work.close(self._settings.feed_entries)

    def _append(
        self, cached: CachedMatch, match: BareMatch, before: Touched, kept_packs: set[str]
    ) -> None:
        work, lifecycle, lines = self.work, match.lifecycle, cached.tail
        cached.tail = []
        if not before.version:
            lines.insert(0, canonical(match.header))
            if match.header.pack not in kept_packs:
                kept_packs.add(match.header.pack)
                work.keep_pack(known(cached.content))
        work.append(cached.name, lines, before.head, lifecycle.head)
        due = snapshots.is_due(before.version, lifecycle.version)
        if due and cached.match and (data := snapshots.take(cached.match, cached.accepted)):
            work.save_snapshot(cached.name, lifecycle.version, data)
        if lifecycle.bots:
            is_asked = not lifecycle.bots.isdisjoint(lifecycle.waiting)
            work.await_bot(cached.name, is_asked and not lifecycle.paused)

    def _append_to_player(self, cached: CachedPlayer, version: int, head: str) -> None:
        player, lines, cached.tail = cached.player, cached.tail, []
        self.work.append(
            cached.name, lines if version else [player.header(), *lines], head, player.head
        )
        if snapshots.is_due(version, player.version):
            data = snapshots.take_player(player, cached.accepted)
            self.work.save_snapshot(cached.name, player.version, data)

    def _set_timer(self, name: str, lifecycle: Lifecycle, before: Touched) -> None:
        kind = timers.kind_for(lifecycle)
        # An idle timer is not pushed back at every move: it goes off early, and is then set again.
        is_set = before.version and before.timer == "idle" and not before.alarmed
        is_same_stage = before.started == lifecycle.started and before.paused == lifecycle.paused
        if kind == "idle" and is_set and is_same_stage:
            return
        if before.version and before.timer and before.timer != kind:
            self.work.cancel_timer(before.timer, name)
        if kind and kind == before.timer and before.not_before:
            self.work.set_timer(kind, name, before.not_before)
        elif kind == "idle" and lifecycle.paused:
            self.work.set_timer(kind, name, NEVER)
        elif kind:
            self.work.set_timer(kind, name, timers.due_at(kind, lifecycle, self._settings))
