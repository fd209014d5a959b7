"""A data folder's backup: the server's snapshot, the archive, and a list of their digests."""

import contextlib
import hashlib
import json
import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from turnlog.errors import TurnlogError
from turnlog.launch.binary import server_binary
from turnlog.launch.embedded import LOADED_SNAPSHOT, RESTORING
from turnlog.store.archive.copying import copy_folder
from turnlog.store.operations.layout_one import LayoutOne
from turnlog.store.server.snapshot import write_snapshot
from turnlog.store.store import Store

SNAPSHOT = "snapshot.rdb"
DIGESTS = "digests.json"
"""It is written last, so a backup without it is not whole."""


def write_backup(store: Store, data: Path, backup: Path) -> None:
    """The snapshot goes first. A match that leaves Redis meanwhile is then in both halves."""
    archives = dict.fromkeys([(data / "archive").resolve(), _archive_folder(store)])
    if any(map(backup.resolve().is_relative_to, archives)):
        raise TurnlogError(f"{backup} is inside the archive: give another folder")
    with _filling(backup):
        with (backup / SNAPSHOT).open("xb") as file:
            write_snapshot(store.url, file)
        for folder in archives:
            copy_folder(folder, backup / "archive")
        _secure(backup)
        (backup / DIGESTS).write_text(json.dumps(_digests(backup), indent=1))


def unpack_backup(backup: Path, data: Path) -> None:
    """Fill an empty data folder. Its server may then be older than its archive."""
    try:
        expected = dict(json.loads((backup / DIGESTS).read_bytes()))
    except (FileNotFoundError, NotADirectoryError, TypeError, ValueError):
        raise TurnlogError(f"{backup} is not a backup, or was not written to its end") from None
    except OSError as error:
        raise TurnlogError(f"{backup}: {error.strerror}") from None
    if data.resolve().is_relative_to(backup.resolve()):
        raise TurnlogError(f"{data} is inside the backup: give another --data")
    with _filling(data):
        (staged := data / RESTORING).mkdir()
        shutil.copyfile(backup / SNAPSHOT, staged / SNAPSHOT)
        shutil.copytree(backup / "archive", staged / "archive")
        if differences := _digests(staged).items() ^ expected.items():
            raise TurnlogError(f"{backup} is damaged: {min(differences)[0]} is not as it was")
        server_binary(backup)
        _secure(staged)
        (staged / "archive").rename(data / "archive")
        (staged / SNAPSHOT).rename(data / LOADED_SNAPSHOT)
        staged.rmdir()


def _archive_folder(store: Store) -> Path:
    """`serve --archive` may have put it outside the data folder."""
    link = store.archive.link
    if link.registration().ready:
        if file := link.sql().file:
            return file.parent
        raise TurnlogError("the archive is in PostgreSQL: docs/backup.md has the steps for that")
    assert link.place
    folders = [Path(each).resolve() for each in (link.place.where, *LayoutOne(store).folders())]
    return next((each for each in folders if any(each.glob("*"))), folders[0])


@contextlib.contextmanager
def _filling(folder: Path) -> Iterator[None]:
    """Fill an empty folder for its owner alone, or else leave it empty."""
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if _contents(folder):
            raise TurnlogError(f"{folder} is not empty: give a new folder")
        folder.chmod(0o700)
        try:
            yield
            _secure(folder)
        except BaseException:
            for path in _contents(folder):
                (shutil.rmtree if path.is_dir() else os.unlink)(path)
            raise
    except OSError as error:
        raise TurnlogError(f"{error.filename or folder}: {error.strerror or error}") from None


def _contents(folder: Path) -> list[Path]:
    return [path for path in folder.iterdir() if path.name != "lost+found"]


def _secure(path: Path) -> None:
    """Close a file or a folder to others, and wait until it is on the disk."""
    path.chmod(0o700 if path.is_dir() else 0o600)
    for each in _contents(path) if path.is_dir() else ():
        _secure(each)
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def _digests(folder: Path) -> dict[str, str]:
    found = {}
    for path in filter(Path.is_file, [folder / SNAPSHOT, *folder.glob("archive/**/*")]):
        with path.open("rb") as file:
            found[str(path.relative_to(folder))] = hashlib.file_digest(file, "sha256").hexdigest()
    return found
