"""The archive: ended matches as compressed exported logs, in a folder or an fsspec file system."""

import contextlib
import gzip
import hashlib
import io
import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import msgspec

from turnlog.errors import TurnlogError
from turnlog.files import too_large
from turnlog.logfile import LOG_LIMIT, Log
from turnlog_domain.kernel.log.records import head_of


class ArchiveError(TurnlogError):
    """An archived log could not be fetched."""

    public = "the archive cannot be read"


class Archive:
    def __init__(self, where: str) -> None:
        """`where` is an fsspec URL, or else a folder, whatever characters its name has."""
        import fsspec  # Slow to import, and most processes never open an archive.

        self._local = "://" not in where or where.startswith("file://")
        if self._local:
            self._root = Path(where.removeprefix("file://")).expanduser().absolute().as_posix()
            self._files: Any = fsspec.filesystem("file")
            self.url = f"file://{self._root}"
            return
        if urlsplit(where).password:
            raise TurnlogError("give the archive's password in fsspec's settings, not in its URL")
        try:
            self._files, self._root = fsspec.core.url_to_fs(where)
        except (ValueError, ImportError) as error:
            cause = str(error).replace(where, _without_secrets(where))
            raise TurnlogError(f"the archive cannot be used: {cause}") from None
        self.url = where.rstrip("/")

    def write(self, stream: str, log: Log) -> str:
        """Store a log, and return its place within the archive.

        The head is in the name, so that no other match's file can be overwritten.
        """
        (folder, name), head = _stem(stream), head_of(log.commits[-1])
        place = f"{folder}/{name}.{head[:16]}.jsonl.gz"
        self._files.makedirs(f"{self._root}/{folder}", exist_ok=True)
        self._files.pipe_file(f"{self._root}/{place}", gzip.compress(log.text(), mtime=0))
        if self._local:
            for path in (place, folder, ""):
                _flush_to_disk(f"{self._root}/{path}")
        return place

    def holds(self, matches: Iterable[str]) -> Iterator[tuple[str, str]]:
        """Each of these matches that has a file here, with that file's place."""
        by_folder: dict[str, dict[str, str]] = defaultdict(dict)
        for match in matches:
            folder, name = _stem(match)
            by_folder[folder][name] = match
        for folder, wanted in by_folder.items():
            with contextlib.suppress(FileNotFoundError):
                for path in self._files.ls(f"{self._root}/{folder}", detail=False):
                    file = path.rpartition("/")[2]
                    if match := wanted.get(file.rsplit(".", 3)[0], ""):
                        yield match, f"{folder}/{file}"

    def read(self, place: str, head: str | None) -> Log:
        try:
            packed = self._files.cat_file(f"{self._root}/{place}")
            text = gzip.GzipFile(fileobj=io.BytesIO(packed)).read(LOG_LIMIT + 1)
            if len(text) > LOG_LIMIT:
                raise too_large(LOG_LIMIT)
            header, *commits = text.splitlines()
            if head not in (None, head_of(commits[-1])):
                raise TurnlogError("it does not end with the match's head")
            fields = msgspec.json.decode(header)
            return Log(fields, fields.pop("content", None), commits)
        except Exception as error:  # Each file system has errors of its own.
            cause = error if isinstance(error, TurnlogError) else type(error).__name__
            where = self.url if self._local else _without_secrets(self.url)
            raise ArchiveError(f"the archive cannot be read at {where}/{place} ({cause})") from None


def _without_secrets(url: str) -> str:
    """A store's keys can be in the login or the query, of any link in a chain of URLs."""
    parts = urlsplit(url.rpartition("::")[2])
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"


def _stem(match: str) -> tuple[str, str]:
    return hashlib.sha256(match.encode()).hexdigest()[:2], match.replace(":", "_").replace("/", "+")


def _flush_to_disk(path: str) -> None:
    """Reading back proves nothing about a file that is only in the page cache."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
