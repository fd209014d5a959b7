"""An export's folder. Each table is a folder of numbered parts, and part N has the same matches
in both.

A file gets its name only when it is whole, and a part's events go before its matches. So a match
has been exported once it is in a file of matches, and a killed export leaves at most one file of
events without its partner, which the next export removes.
"""

import contextlib
import fcntl
import hashlib
import os
from collections.abc import Iterator, Sequence
from pathlib import Path

import pyarrow as pa
from pyarrow import parquet

from turnlog.errors import TurnlogError, UnsupportedError
from turnlog.tools.parquet.tables import EVENTS, FORMAT_KEY, MATCHES, Row, from_format_1
from turnlog.tools.parquet.tournaments import TOURNAMENTS


class Folder:
    def __init__(self, path: Path) -> None:
        self._matches, self._events = path / "matches.parquet", path / "events.parquet"
        self._tournaments = path / "tournaments.parquet"
        self._draft = path / ".draft"
        formats = _parts_in(self._matches, MATCHES)
        self.parts = sorted(formats)
        with_events = set(_parts_in(self._events, EVENTS))
        for part in set(self.parts) ^ (with_events - {self._next_part}):
            table = self._matches if part in with_events else self._events
            raise TurnlogError(f"{_file(table, part)} is missing: export to a new folder")
        _file(self._events, self._next_part).unlink(missing_ok=True)
        self._draft.unlink(missing_ok=True)
        for part in self.parts:
            if formats[part] == b"1":
                self.replace_matches(part, list(map(from_format_1, self.matches(part))))

    @property
    def _next_part(self) -> int:
        return self.parts[-1] + 1 if self.parts else 1

    def add(self, matches: Sequence[Row], events: Sequence[Row]) -> None:
        part = self._next_part
        self._write(_file(self._events, part), events, EVENTS)
        self.replace_matches(part, matches)
        self.parts.append(part)

    def matches(self, part: int, columns: Sequence[str] = MATCHES.names) -> list[Row]:
        with _reading(_file(self._matches, part)) as file:
            return file.read(list(columns)).to_pylist()

    def replace_matches(self, part: int, matches: Sequence[Row]) -> None:
        self._write(_file(self._matches, part), matches, MATCHES)

    def tournament_head(self, tournament: str) -> str | None:
        if not (path := self._file_of(tournament)).exists():
            return None
        with _reading(path) as file:
            return str(file.read(["head"])["head"][0])

    def put_tournament(self, row: Row) -> None:
        self._tournaments.mkdir(exist_ok=True)
        self._write(self._file_of(row["tournament"]), [row], TOURNAMENTS)

    def _file_of(self, tournament: str) -> Path:
        """Each has a file of its own, since a correction changes its row. An id is no safe name."""
        return self._tournaments / f"{hashlib.sha256(tournament.encode()).hexdigest()[:32]}.parquet"

    def _write(self, path: Path, rows: Sequence[Row], schema: pa.Schema) -> None:
        with self._draft.open("wb") as draft:
            parquet.write_table(pa.Table.from_pylist(list(rows), schema), draft, compression="zstd")
            draft.flush()
            os.fsync(draft)
        self._draft.replace(path)
        with _descriptor(path.parent) as table:
            os.fsync(table)


@contextlib.contextmanager
def open_folder(path: Path) -> Iterator[Folder]:
    """The folder, made if need be, and locked against other exports."""
    try:
        path.mkdir(parents=True, exist_ok=True)
        with _descriptor(path) as lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise TurnlogError(f"another export is writing to {path}") from None
            yield Folder(path)
    except OSError as error:
        cause = "it is not a folder" if isinstance(error, FileExistsError) else error.strerror
        raise TurnlogError(f"cannot write to {error.filename or path}: {cause or error}") from None


def _file(table: Path, part: int) -> Path:
    return table / f"{part:06}.parquet"


def _parts_in(table: Path, schema: pa.Schema) -> dict[int, bytes]:
    """The format of each of a table's parts, which must be ours and in a format that we know."""
    table.mkdir(exist_ok=True)
    parts, newest = {}, (schema.metadata or {})[FORMAT_KEY]
    for path in table.glob("[!._]*.parquet"):
        with _reading(path) as file:
            found = (file.schema_arrow.metadata or {}).get(FORMAT_KEY)
        if found is None or not path.stem.isdecimal() or path != _file(table, int(path.stem)):
            raise TurnlogError(f"{path} is not a part of an export: move it out of the folder")
        if found not in (b"1", newest):
            raise UnsupportedError(
                f"{path} has format {found.decode(errors='replace')}, and this version writes "
                f"format {newest.decode()}: export to a new folder"
            )
        parts[int(path.stem)] = found
    return parts


@contextlib.contextmanager
def _reading(path: Path) -> Iterator[parquet.ParquetFile]:
    with path.open("rb") as file:
        try:
            yield parquet.ParquetFile(file)
        except (pa.ArrowException, OSError) as error:
            raise TurnlogError(f"{path} is damaged: {error}") from None


@contextlib.contextmanager
def _descriptor(folder: Path) -> Iterator[int]:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        yield descriptor
    finally:
        os.close(descriptor)
