"""Reading match logs, from Redis or from the archive."""

from collections.abc import Iterator
from typing import Any

import msgspec

from turnlog import catalog
from turnlog.errors import TurnlogError, UnsupportedError
from turnlog.files import as_text
from turnlog.logfile import LOG_LIMIT, Log, parse_log
from turnlog.store.keys import PartitionKeys
from turnlog.store.store import Store
from turnlog_domain.kernel import Content
from turnlog_domain.kernel.log import FORMAT, Header
from turnlog_domain.kernel.match import Ledger, Match

_header = msgspec.json.Decoder(Header).decode


class UnknownMatchError(TurnlogError):
    pass


class ArchiveError(TurnlogError):
    pass


class Logs:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._packs: dict[tuple[str, str], Content] = {}

    def blank(self, header_line: bytes) -> Match[Any]:
        """The match at version 0. Raises UnsupportedError if its rules are not installed."""
        header = _header(header_line)
        if header.format != FORMAT:
            raise UnsupportedError(f"this installation cannot read log format {header.format}")
        return Match(header, catalog.game_named(header.game, header.rules), self.pack(header))

    def pack(self, header: Header) -> Content:
        key = (header.game, header.pack)
        if key not in self._packs:
            source = self._store.redis.hget(self._store.keys_of(header.match).packs, header.pack)
            if source is None:
                raise TurnlogError(f"the pack {header.pack} is missing")
            self._packs[key] = catalog.stored_pack(catalog.game_named(header.game), source)
        return self._packs[key]

    def read(self, match: str) -> Log:
        """A whole log, wherever it is. This needs none of the match's rules."""
        redis, keys = self._store.redis, self._store.keys_of(match)
        if lines := redis.lrange(keys.log(match), 0, -1):
            try:
                pack = msgspec.json.decode(lines[0])["pack"]
            except (ValueError, KeyError, TypeError):
                raise TurnlogError(f"the header of match {match!r} is damaged") from None
            return Log.stored(lines, redis.hget(keys.packs, pack) or b"null")
        if place := redis.hget(keys.archived, match):
            return read_archived(place.decode(), redis.hget(keys.heads, match).decode())
        raise UnknownMatchError(f"there is no match {match!r}")

    def names(self, keys: PartitionKeys) -> Iterator[str]:
        found = self._store.redis.hscan_iter(keys.heads, count=1000)
        return iter({match.decode(): None for match, _ in found})


def read_archived(place: str, head: str) -> Log:
    import fsspec  # Slow to import, and most processes never read an archive.

    try:
        with fsspec.open(place, "rb") as file:
            log = parse_log(as_text(file.read(), LOG_LIMIT))
    except Exception as error:  # Each file system has errors of its own.
        raise ArchiveError(f"the archive cannot be read ({type(error).__name__})") from error
    if not log.commits or head.encode() not in log.commits[-1]:
        raise TurnlogError("the archived log does not end with the match's head")
    return log


def ledger_of(log: Log) -> Ledger:
    """What can be made out of a match without its rules."""
    ledger = Ledger(msgspec.convert(log.header, Header))
    ledger.read(log.commits)
    return ledger
