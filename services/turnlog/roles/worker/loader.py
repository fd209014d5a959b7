"""Bringing matches into memory."""

from collections.abc import Sequence
from typing import Any

import msgspec

from turnlog.errors import UnsupportedError
from turnlog.roles.worker import snapshots
from turnlog.roles.worker.hosted import Hosted, id_key
from turnlog.runtime import catalog
from turnlog.runtime.guard import LOG_SECONDS, guarded
from turnlog.runtime.set_aside import blame
from turnlog.store.errors import is_items_fault
from turnlog.store.logs import Logs
from turnlog.store.scripts import LOAD, Call
from turnlog.store.store import Store
from turnlog.tools.logfile import Log
from turnlog_domain.kernel import known
from turnlog_domain.kernel.log.canonical import canonical
from turnlog_domain.kernel.log.records import Header
from turnlog_domain.kernel.match.aggregate import BareMatch, Match


class ArchivedError(Exception):
    """The log has gone to the archive since the match was loaded."""


class Loader:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._logs = Logs(store)

    def load(self, names: Sequence[str]) -> list[Hosted]:
        found = self._store.run_all([self._call(name, snapshot=True) for name in names])
        return [self._host(name, stored) for name, stored in zip(names, found, strict=True)]

    def reload(self, hosted: Hosted) -> None:
        """Undo a rule that raised midway: fold the stored log again, then the unsaved commits."""
        header = known(hosted.bare).header
        stored = self._store.redis.lrange(self._store.keys_of(hosted.name).log(hosted.name), 1, -1)
        blank = known(hosted.match)
        try:
            fold(hosted, Match(header, blank.game, blank.content), [*stored, *hosted.tail])
        except Exception as error:
            _salvage(hosted, canonical(header), [*stored, *hosted.tail], error)

    def commits(self, hosted: Hosted, after: int, upto: int) -> list[bytes]:
        first_held = known(hosted.bare).lifecycle.version - len(hosted.tail) + 1
        held = hosted.tail[max(0, after + 1 - first_held) : max(0, upto + 1 - first_held)]
        last_stored = min(upto, first_held - 1)
        if after >= last_stored:
            return held
        key = self._store.keys_of(hosted.name).log(hosted.name)
        stored: list[bytes] = self._store.redis.lrange(key, after + 1, last_stored)
        if not stored:
            raise ArchivedError
        return stored + held

    def _call(self, name: str, *, snapshot: bool) -> Call:
        keys = self._store.keys_of(name)
        own = [keys.log(name), keys.snapshot(name), keys.refused(name)]
        return LOAD([keys.heads, keys.archived, *own], name, int(snapshot))

    def _host(self, name: str, stored: Sequence[Any]) -> Hosted:
        head, place, refusals, header, snapshot, lines = stored
        hosted = Hosted(name, refusals)
        if place:
            hosted.archive = (place.decode(), head.decode())
        elif head:
            try:
                match = self._logs.blank(header)
                if snapshot:
                    hosted.accepted = known(snapshots.restore(match, snapshot, lines[0]))
                fold(hosted, match, lines[1:] if snapshot else lines)
                if match.lifecycle.head != head.decode():
                    raise ValueError("the log does not end with the match's head")
            except Exception as error:
                if not is_items_fault(error):
                    raise
                if snapshot:
                    return self._host(name, self._store.run(self._call(name, snapshot=False)))
                _salvage(hosted, header, lines, error)
                if hosted.bare:
                    hosted.bare.lifecycle.head = head.decode()
        return hosted


def fold(hosted: Hosted, match: Match[Any], lines: Sequence[bytes]) -> None:
    with guarded(LOG_SECONDS):
        commits = list(map(match.codec.commit, lines))
        match.apply(commits)
    hosted.accepted.update((id_key(each.seat, each.id), each.version) for each in commits)
    hosted.hold(match)


def host_archived(hosted: Hosted, archived: Log) -> None:
    fold(hosted, archived.match(), archived.commits)
    hosted.tail = list(archived.commits)


def _salvage(
    hosted: Hosted, header: bytes | None, lines: Sequence[bytes], error: Exception
) -> None:
    """Keep what is needed to abort a match that cannot be played."""
    hosted.fault = blame(error)
    hosted.hold(None)
    try:
        bare = BareMatch(msgspec.json.decode(header or b"", type=Header))
        bare.read(lines)
    except Exception:
        return
    hosted.hold(bare)
    hosted.accepted = {id_key(seat, name): version for seat, name, version in _ids(lines)}
    if isinstance(error, UnsupportedError):
        hosted.need = catalog.ability(bare.header.game, bare.header.rules)


class _Id(msgspec.Struct):
    seat: int | None
    id: str
    version: int


def _ids(lines: Sequence[bytes]) -> list[tuple[int | None, str, int]]:
    found = []
    for line in lines:
        try:
            commit = msgspec.json.decode(line, type=_Id)
        except ValueError:
            continue
        found.append((commit.seat, commit.id, commit.version))
    return found
