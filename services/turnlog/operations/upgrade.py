"""Moving what an earlier release stored into the archive.

Every step can be done again, and no role starts until the last has been done. No file is deleted.
"""

import contextlib
from collections.abc import Callable, Sequence
from pathlib import Path

import msgspec

from turnlog.errors import TurnlogError, UnsupportedError
from turnlog.logfile import Log
from turnlog.roles.projector import ratings
from turnlog.runtime.faults import blame
from turnlog.runtime.settings import Place
from turnlog.store.archive.logs import UPGRADED, Copy, Tip
from turnlog.store.archive.read_models import Generation, Step
from turnlog.store.errors import HaltedError, is_items_fault
from turnlog.store.operations.layout_one import LayoutOne, counter_in, read_file
from turnlog.store.operations.recorder import Recorder
from turnlog.store.operations.repartition import settle
from turnlog.store.server.keys import PartitionKeys
from turnlog.store.store import Store
from turnlog_domain.kernel.log.canonical import canonical
from turnlog_domain.kernel.log.records import head_of
from turnlog_projections import Writes
from turnlog_projections.matches import Summary, position, tags_of

Advance = Callable[[int], object]

_summary = msgspec.json.Decoder(Summary).decode


class Upgrade:
    def __init__(self, store: Store, data: Path | None = None) -> None:
        """Files are looked for in the `data` folder's archive too, wherever the database goes."""
        self._store = store
        self._data = data
        self._old = LayoutOne(store)
        self.faults: dict[str, str] = {}
        """The archived matches whose files could not be moved, each with the cause."""

    def size(self) -> int:
        """About how many steps `run` will report."""
        return self._old.file_count() + 2 * self._store.events.count() * self._old.is_current()

    def run(self, advance: Advance) -> None:
        """Run on upgraded data, this tries again the files that could not be moved."""
        store, old, folders = self._store, self._old, self._find_folders()
        folders += [str(self._data / "archive")] if self._data else []
        if old.is_current():
            try:
                store.archive.link.sql()
            except HaltedError:
                cause = "its archive holds a database already: move that away, or give another"
                raise TurnlogError(f"this data has yet to be upgraded, but {cause}") from None
            old.shut_out_roles()
            settle(store)
            old.list_resting()
            # Changes keep their numbers, so that users' cursors and checkpoints stay good.
            (recorder := Recorder(store, renumber=False)).catch_up()
            recorder.copy_keys()
            store.archive.logs.set_facts({UPGRADED: b""})
            self._copy_read_models(advance)
            recorder.copy_all_results()
            while count := ratings.advance(store):
                advance(count)
        for page in old.files():
            self._move_files(page, folders)
            advance(len(page))
        old.finish()
        old.delete_read_models()

    def _find_folders(self) -> list[str]:
        """Where files may be. Unless another is named, the latest also gets the database."""
        link, folders = self._store.archive.link, self._old.folders()
        if link.place and link.place.is_named:
            where = link.place.where.removeprefix("file://")
            return folders if "://" in where else [where, *folders]
        if self._old.file_count() and not link.registration().named:
            if not folders:
                raise TurnlogError("say where the archived files are, with --archive or --data")
            link.place = Place(folders[0])
        return folders

    def _copy_read_models(self, advance: Advance) -> None:
        """They are copied, and not rebuilt, because their packages may not be installed here."""
        models, partitions = self._store.archive.models, self._store.database.partitions
        checkpoints = [self._old.checkpoints(keys) for keys in partitions]
        for label in sorted(set().union(*checkpoints) - {"views"}):
            name, _, version = label.partition("@")
            copy = models.start(name, int(version or 1), "rebuilding")
            for shard, keys in enumerate(partitions):
                self._copy_tables(copy, shard, keys, label, advance)
                reached = checkpoints[shard].get(label, 0)
                models.write([Step(shard, {copy: Writes()}, {copy: 0}, reached)])
            is_serving = not version or self._old.serving(name) == copy.version
            models.serve(copy, "serving" if is_serving else "catching up")

    def _copy_tables(
        self, copy: Generation, shard: int, keys: PartitionKeys, label: str, advance: Advance
    ) -> None:
        own = (f"{label}:{table}" for table in ("rows", "progress", "counters"))
        counted: set[str] = set()
        for table in own if "@" in label else [label]:
            for page in self._old.table(keys, table):
                writes, kind = Writes(), table.rpartition(":")[2]
                if kind in ("stats", "counters"):
                    for field in page.keys() - counted:
                        name = counter_in(field) if kind == "counters" else ("", field)
                        writes.counters[name] = int(page[field])
                    counted |= page.keys()
                elif kind == "matches":
                    writes.rows["rows"] |= page
                    writes.tags = {position(s): tags_of(s) for s in map(_summary, page.values())}
                    advance(len(page))
                else:
                    writes.rows[kind] |= page
                self._store.archive.models.write([Step(shard, {copy: writes}, {copy: 0}, 0)])

    def _move_files(self, places: dict[str, str], folders: Sequence[str]) -> None:
        """Redis lets go of a match only once its log has been audited, stored and read back.

        One whose file is at fault stays as a head with no log, which the roles treat as damaged.
        """
        store, logs, copies, packs = self._store, self._store.archive.logs, [], {}
        standings, moved = store.changes.standings(list(places)), logs.tips(list(places))
        for match in places.keys() - moved.keys():
            try:
                log = read_file(folders, places[match])
                tip = standings[match].tip
                if not log.commits or head_of(log.commits[-1]) != tip.head:
                    raise TurnlogError("its file does not end with the match's head")
                _audit(log, tip.head)
            except Exception as error:
                if not is_items_fault(error):
                    raise
                self.faults[match] = blame(error)
                store.set_aside.add("archive", match, self.faults[match])
            else:
                tip = Tip(len(log.commits), tip.head, tip.note)
                copies.append(Copy(match, tip, canonical(log.header), log.commits))
                packs[log.header["pack"]] = log.content
        sources = {digest: canonical(packs[digest]) for digest in logs.lacking_packs(packs)}
        logs.replace(copies, sources)
        if any(logs.read(each.stream) != each for each in copies):
            raise TurnlogError("a log reads back differently from the archive")
        done = [*moved, *(each.stream for each in copies)]
        store.resting.replace_with_marks([match for match in done if standings[match].tip.head])
        self._old.forget_files(done)


def _audit(log: Log, head: str) -> None:
    """A match whose game is not installed cannot be audited. It was when its file was written."""
    with contextlib.suppress(UnsupportedError):
        if (verdict := log.verify([head])).status == "failed":
            raise TurnlogError(f"its file fails the audit: {verdict.message}")
