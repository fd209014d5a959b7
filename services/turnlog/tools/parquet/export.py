"""Bringing a folder up to date with the store.

The folder's own rows say what has been exported. There is no cursor, which a repartition or a
restored backup would make wrong, and a match that could not be read is simply tried again.
"""

import contextlib
import sqlite3
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from turnlog.errors import TurnlogError
from turnlog.files import MIB
from turnlog.runtime.faults import blame
from turnlog.store.archive.changes import LatestChange
from turnlog.store.errors import is_items_fault
from turnlog.store.operations.recorder import Recorder
from turnlog.store.store import Store
from turnlog.tools.parquet.folder import Folder
from turnlog.tools.parquet.tables import Row, rows_of, with_void
from turnlog.tools.parquet.tournaments import row_of
from turnlog_domain.tournaments.aggregate import Tournament

PAGE = 500
PART_BYTES = 8 * MIB
"""How many bytes of logs go into one part. Only one part's rows are held in memory."""


@dataclass
class Counts:
    matches: int = 0
    events: int = 0
    voided: int = 0
    """Matches of earlier exports that have now been marked as voided."""
    tournaments: int = 0
    """Those that were added or corrected."""
    left_out: int = 0


class Export:
    def __init__(self, store: Store, folder: Folder, complain: Callable[[str, str], None]) -> None:
        """`complain` is given each match that is left out, and the cause."""
        self._store = store
        self._folder = folder
        self._complain = complain
        self._counts = Counts()
        self._matches: list[Row] = []
        self._events: list[Row] = []
        self._held_bytes = 0

    def run(self, advance: Callable[[int], None]) -> Counts:
        """`advance` is told how many more of the store's matches have been looked at."""
        with contextlib.closing(_Exported(self._folder)) as exported:
            Recorder(self._store).catch_up()
            for page in self._store.archive.changes.pages():
                matches, archive = [c.id for c in page if not c.kind], self._store.archive
                ended = archive.logs.tips(matches).keys() | archive.results.of(matches).keys()
                for change in page:
                    if change.kind == "void":
                        exported.note_void(change.id)
                    elif change.kind == "tournament":
                        self._take_tournament(change)
                    elif not change.kind:
                        if change.id in ended:
                            self._take(change, exported.head(change.id))
                        advance(1)
            # Even an empty export has a part, so that a query finds the columns.
            if self._matches or not self._folder.parts:
                self._write_part()
            for part, count in exported.newly_voided():
                self._folder.replace_matches(part, self._with_voids(self._folder.matches(part)))
                self._counts.voided += count
        return self._counts

    def _take(self, change: LatestChange, exported_head: str | None) -> None:
        if exported_head == change.head:
            return
        try:
            if exported_head is not None:
                raise TurnlogError("the folder holds another match with this id")
            log = self._store.events.log(change.id)
            if (rows := rows_of(log)) is None or rows.match["head"] != change.head:
                raise TurnlogError("its log does not end as its result says")
        except Exception as error:
            self._leave_out(change.id, error)
            return
        self._matches.append(rows.match)
        self._events += rows.events
        self._held_bytes += sum(map(len, log.commits))
        if self._held_bytes >= PART_BYTES:
            self._write_part()

    def _take_tournament(self, change: LatestChange) -> None:
        if self._folder.tournament_head(change.id) == change.head:
            return
        try:
            lines = self._store.events.whole(change.stream)[1 : change.version + 1]
            (tournament := Tournament(change.id)).apply(map(Tournament.commit_in, lines))
            if tournament.head != change.head:
                raise TurnlogError("its log does not hold its head")
        except Exception as error:
            self._leave_out(change.stream, error)
            return
        if tournament.ended:
            self._folder.put_tournament(row_of(tournament, Tournament.commit_in(lines[0]).at))
            self._counts.tournaments += 1

    def _leave_out(self, stream: str, error: Exception) -> None:
        if not is_items_fault(error):
            raise error
        self._counts.left_out += 1
        self._complain(stream, blame(error))

    def _write_part(self) -> None:
        self._folder.add(self._with_voids(self._matches), self._events)
        self._counts.matches += len(self._matches)
        self._counts.events += len(self._events)
        self._matches, self._events, self._held_bytes = [], [], 0

    def _with_voids(self, matches: list[Row]) -> list[Row]:
        voids = self._store.events.voids([row["match"] for row in matches])
        return [with_void(row, voids) for row in matches]


class _Exported:
    """What earlier exports wrote, indexed in a temporary file since it may not fit in memory."""

    def __init__(self, folder: Folder) -> None:
        self._index = sqlite3.connect("")
        self._index.execute("CREATE TABLE exported (id PRIMARY KEY, head, voided, part, outdated)")
        for part in folder.parts:
            self._index.executemany(
                f"REPLACE INTO exported VALUES (:match, :head, :voided, {part}, 0)",
                folder.matches(part, ["match", "head", "voided"]),
            )

    def head(self, match: str) -> str | None:
        found = self._index.execute("SELECT head FROM exported WHERE id = ?", [match]).fetchone()
        return str(found[0]) if found else None

    def note_void(self, match: str) -> None:
        self._index.execute("UPDATE exported SET outdated = NOT voided WHERE id = ?", [match])

    def newly_voided(self) -> Iterator[tuple[int, int]]:
        """Each part that lacks a void, and how many it lacks."""
        return self._index.execute("SELECT part, count(*) FROM exported WHERE outdated GROUP BY 1")

    def close(self) -> None:
        self._index.close()
