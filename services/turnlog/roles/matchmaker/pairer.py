"""Choosing pairings. Seeks with the same terms are one queue, which belongs to one partition."""

import contextlib
from collections import defaultdict
from collections.abc import Sequence

from msgspec import UNSET

from turnlog import catalog
from turnlog.roles.role import Role, Wait
from turnlog.store.errors import ArchiveAwayError
from turnlog.store.players import PAGE
from turnlog_domain.kernel.log.canonical import digest
from turnlog_domain.players.attendance import Change, records_of
from turnlog_domain.players.pace import clocked
from turnlog_domain.players.pairing import Pairing, Waiting, pair, strength
from turnlog_projections.ratings import Rating

POLL_SECONDS = 0.1
WIDEN_SECONDS = 1.0
RELOAD_SECONDS = 20.0


class Pairer:
    """What it holds is only a copy of the stored seeks. A claim on a stale one is refused."""

    def __init__(self, role: Role) -> None:
        self._role = role
        self._store = role.store
        self._queues: dict[str, dict[str, tuple[float, Waiting]]] = defaultdict(dict)
        """By a digest of their terms, and then by player."""
        self._after: dict[int, int] = {}
        self._held: set[int] = set()
        self._reload_at = self._widen_at = 0.0

    def turn(self) -> Wait:
        now, reload_at = self._role.clock.elapsed(), self._reload_at
        if now >= reload_at or self._held != self._role.held.keys():
            self._held, reload_at = set(self._role.held), now + RELOAD_SECONDS
            self._after = dict.fromkeys(self._store.partitions if self._held else (), 0)
            self._queues.clear()
        self._reload_at = 0  # In case this turn fails halfway.
        arrived = self._store.players.new_seeks(self._after)
        changed = self._take_in(arrived)
        if now >= self._widen_at:
            changed, self._widen_at = list(self._queues), now + WIDEN_SECONDS
        self._begin(self._choose(changed))
        self._reload_at = reload_at
        return Wait(0 if len(arrived) >= PAGE else POLL_SECONDS)

    def _take_in(self, arrived: Sequence[Waiting]) -> list[str]:
        """Returns the queues that have changed."""
        queued = ((_queue_of(seek), seek) for seek in arrived)
        ours = [(queue, s) for queue, s in queued if self._store.partition_of(queue) in self._held]
        fresh = [Rating(s.terms.game, s.player, pool=s.terms.pool or UNSET) for _, s in ours]
        rated = {each.key: each for each in self._ratings(fresh)}
        for (queue, seek), unrated in zip(ours, fresh, strict=True):
            self._queues[queue][seek.player] = (
                strength(rated.get(unrated.key, unrated).mu, seek),
                seek,
            )
        return list(dict(ours))

    def _ratings(self, players: Sequence[Rating]) -> list[Rating]:
        """While the archive is away, everyone is paired as if unrated."""
        archive = self._store.archive
        with contextlib.suppress(ArchiveAwayError):
            if players and archive.link.exists():
                return archive.link.promptly(lambda: archive.ratings.current(players))
        return []

    def _choose(self, queues: Sequence[str]) -> list[tuple[Pairing, list[Change]]]:
        """Each pairing comes with the entries that hold its players."""
        full = [waiting for waiting in map(self._candidates, queues) if waiting]
        attendance = self._store.players.attendance(
            name for waiting in full for _, s in waiting for name in records_of(s.player, s.origin)
        )
        now, chosen = self._role.clock.now(), []
        for waiting in full:
            free = [each for each in waiting if attendance.may_play(each[1])]
            for pairing in pair(free, waiting[0][1].terms.seats, now, attendance.may_meet):
                chosen.append((pairing, attendance.hold(pairing)))
        return chosen

    def _candidates(self, queue: str) -> list[tuple[float, Waiting]]:
        """Drop a queue's lapsed seeks, and give the rest if there are enough for a match."""
        now = self._role.clock.now()
        waiting = [each for each in self._queues.pop(queue).values() if each[1].until > now]
        if waiting:
            self._queues[queue] = {each[1].player: each for each in waiting}
        return waiting if waiting and len(waiting) >= waiting[0][1].terms.seats else []

    def _begin(self, chosen: Sequence[tuple[Pairing, list[Change]]]) -> None:
        seeks = [seek for pairing, _ in chosen for seek in pairing.seeks]
        answers = iter(self._store.players.still_waiting(seeks))
        sound, holds = [], []
        for pairing, entries in chosen:
            gone = [seek for seek in pairing.seeks if not next(answers)]
            for seek in gone or pairing.seeks:
                del self._queues[_queue_of(seek)][seek.player]
            if gone:  # Those who are left need not wait for the next widening.
                self._widen_at = 0
            else:
                sound.append(pairing)
                holds += entries
        self._store.players.begin(sound, holds)


def _queue_of(seek: Waiting) -> str:
    game = catalog.games().get(seek.terms.game)
    return digest(clocked(seek.terms, game) if game else seek.terms)
