"""Loading aggregates: from a snapshot and the commits after it, or from the whole log."""

from collections.abc import Sequence
from typing import Any

import msgspec

from turnlog.errors import TurnlogError, UnsupportedError
from turnlog.protocol.messages import PLAYER
from turnlog.roles.health import blame
from turnlog.roles.worker import snapshots
from turnlog.roles.worker.cache import Cached, CachedMatch, CachedPlayer, id_key
from turnlog.runtime import catalog
from turnlog.runtime.guard import LOG_SECONDS, guarded
from turnlog.store.errors import is_items_fault
from turnlog.store.event_store import EventStore, StoredLog
from turnlog_domain.kernel import Content, known
from turnlog_domain.kernel.log.canonical import canonical
from turnlog_domain.kernel.log.records import Header, Logged
from turnlog_domain.kernel.match.aggregate import BareMatch, Match
from turnlog_domain.players.aggregate import commit_in

_header = msgspec.json.Decoder(Header).decode
_logged = msgspec.json.Decoder(Logged[msgspec.Raw]).decode


class SlowReadError(Exception):
    """Answering needs the archive, or a long stretch of the log, so it must be done elsewhere."""


class Loader:
    def __init__(self, events: EventStore) -> None:
        self._events = events
        self._packs: dict[tuple[str, str], Content] = {}

    def load(self, names: Sequence[str]) -> list[Cached]:
        """An archived match is only marked as such: `fetch` gets it."""
        return [
            (self._fold_player if name.startswith(PLAYER) else self._fold_stored)(name, stored)
            for name, stored in zip(names, self._events.load(names), strict=True)
        ]

    def fetch(self, name: str) -> CachedMatch:
        """A match, wherever it is. An archived one has its whole log in its `tail`."""
        cached = self._fold_stored(name, *self._events.load([name]))
        if cached.archived:
            log = self._events.log(name)
            _fold(cached, log.match(), log.commits)
            cached.archived, cached.tail = False, list(log.commits)
        return cached

    def blank(self, header_line: bytes) -> Match[Any]:
        """The match at version 0. Raises UnsupportedError if its rules are not installed."""
        header = _header(header_line)
        game, key = catalog.game_for(header), (header.game, header.pack)
        if key not in self._packs:
            if (source := self._events.pack(header.match, header.pack)) is None:
                raise TurnlogError(f"the pack {header.pack} is missing")
            self._packs[key] = catalog.stored_pack(game, source)
        return Match(header, game, self._packs[key])

    def reload(self, cached: CachedMatch) -> None:
        """Undo a rule that failed midway: fold the stored log again, then the unsaved commits."""
        match = known(cached.match)
        lines = [*self._events.lines(cached.name, 1), *cached.tail]
        try:
            _fold(cached, Match(match.header, match.game, match.content), lines)
        except Exception as error:
            _salvage(cached, canonical(match.header), lines, error)

    def commits(self, cached: Cached, after: int, upto: int) -> list[bytes]:
        """The commits after one version, up to another."""
        first_held = cached.version - len(cached.tail) + 1
        held = cached.tail[max(0, after + 1 - first_held) : max(0, upto + 1 - first_held)]
        last_stored = min(upto, first_held - 1)
        if after >= last_stored:
            return held
        stored = self._events.lines(cached.name, after + 1, last_stored)
        if not stored:
            raise SlowReadError  # It has been archived since it was loaded.
        return stored + held

    def _fold_player(self, name: str, stored: StoredLog) -> CachedPlayer:
        cached, lines = CachedPlayer(name, stored.refusals), stored.lines
        if stored.head is None:
            return cached
        try:
            if stored.header != cached.player.header():
                raise TurnlogError("its log is damaged, or has a format that this version lacks")
            if stored.snapshot:
                snapshot = snapshots.restore_player(stored.snapshot, lines[0])
                cached.player, cached.accepted, lines = (
                    snapshot.player,
                    snapshot.accepted,
                    lines[1:],
                )
            cached.player.apply(commits := list(map(commit_in, lines)))
            if cached.player.head != stored.head.decode():
                raise TurnlogError("the log does not end with the player's head")
        except Exception as error:
            if stored.snapshot:
                return self._fold_player(name, *self._events.load([name], snapshots=False))
            cached.fault = blame(error)
            return cached
        cached.accepted.update((id_key(None, each.id), each.version) for each in commits)
        cached.shown_name = stored.name.decode() if stored.name else None
        return cached

    def _fold_stored(self, name: str, stored: StoredLog) -> CachedMatch:
        cached = CachedMatch(name, stored.refusals)
        cached.archived, cached.voided = stored.place is not None, bool(stored.voided)
        if cached.archived or stored.head is None:
            return cached
        try:
            match, lines = self.blank(stored.header or b""), stored.lines
            if stored.snapshot:
                cached.accepted = known(snapshots.restore(match, stored.snapshot, lines[0]))
            _fold(cached, match, lines[1:] if stored.snapshot else lines)
            if match.lifecycle.head != stored.head.decode():
                raise TurnlogError("the log does not end with the match's head")
        except Exception as error:
            if not is_items_fault(error):
                raise
            if stored.snapshot:
                return self._fold_stored(name, *self._events.load([name], snapshots=False))
            _salvage(cached, stored.header, stored.lines, error)
            if cached.bare:
                cached.bare.lifecycle.head = stored.head.decode()
        return cached


def _fold(cached: CachedMatch, match: Match[Any], lines: Sequence[bytes]) -> None:
    with guarded(LOG_SECONDS):
        commits = list(map(match.codec.commit, lines))
        match.apply(commits)
    cached.accepted.update((id_key(each.seat, each.id), each.version) for each in commits)
    cached.hold(match)


def _salvage(
    cached: CachedMatch, header: bytes | None, lines: Sequence[bytes], error: Exception
) -> None:
    """Keep what is needed to abort a match that cannot be played."""
    cached.fault, cached.accepted = blame(error), {}
    cached.hold(None)
    try:
        bare = BareMatch(_header(header or b""))
        bare.read(lines)
    except Exception:
        return
    cached.hold(bare)
    if isinstance(error, UnsupportedError):
        cached.need = catalog.capability(bare.header.game, bare.header.rules)
    for line in lines:
        try:
            commit = _logged(line)
        except ValueError:
            continue
        cached.accepted[id_key(commit.seat, commit.id)] = commit.version
