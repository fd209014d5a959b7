"""Copying a folder of SQLite archives while they are in use."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

from turnlog.errors import TurnlogError


def copy_folder(source: Path, target: Path) -> None:
    """Each database is copied as of one instant. An earlier release's files are copied too."""
    target.mkdir(exist_ok=True)
    for path in source.iterdir():
        if path.is_dir():
            copy_folder(path, target / path.name)
        elif path.suffix == ".sqlite":
            _copy_database(path, target / path.name)
        elif not path.suffix.startswith(".sqlite-"):
            shutil.copyfile(path, target / path.name)


def _copy_database(source: Path, target: Path) -> None:
    try:
        with closing(sqlite3.connect(source)) as ours, closing(sqlite3.connect(target)) as copy:
            ours.backup(copy)
    except sqlite3.Error as error:
        raise TurnlogError(f"{source} could not be copied: {error}") from None
