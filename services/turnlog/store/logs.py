"""Reading match logs, from Redis or from the archive."""

from collections.abc import Iterator
from typing import Any

import msgspec

from turnlog.errors import TurnlogError, UnsupportedError
from turnlog.runtime import catalog
from turnlog.store.archive import Archive, ArchiveError
from turnlog.store.keys import PartitionKeys
from turnlog.store.store import Store
from turnlog.tools.logfile import Log
from turnlog_domain.kernel import Content
from turnlog_domain.kernel.log.records import FORMAT, Header
from turnlog_domain.kernel.match.aggregate import BareMatch, Match

_header = msgspec.json.Decoder(Header).decode


class UnknownMatchError(TurnlogError):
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
            return self.read_archived(place.decode(), redis.hget(keys.heads, match).decode())
        raise UnknownMatchError(f"there is no match {match!r}")

    def read_archived(self, place: str, head: str) -> Log:
        """Look in this process's archive, and then in each that has been written to.

        Redis format 1 also allows a place to start with its archive's URL.
        """
        *root, folder, name = place.rsplit("/", 2)
        written = map(bytes.decode, self._store.redis.zrevrange(self._store.keys.archives, 0, -1))
        causes = []
        for where in filter(None, dict.fromkeys([self._store.archive, *written, *root])):
            try:
                return Archive(where).read(f"{folder}/{name}", head)
            except TurnlogError as error:
                causes.append(str(error))
        raise ArchiveError(
            "; ".join(dict.fromkeys(causes)) or "no archive is known: give --archive"
        )

    def names(self, keys: PartitionKeys) -> Iterator[str]:
        found = self._store.redis.hscan_iter(keys.heads, count=1000)
        return iter({match.decode(): None for match, _ in found})


def bare_match_of(log: Log) -> BareMatch:
    """What can be made out of a match without its rules."""
    bare = BareMatch(msgspec.convert(log.header, Header))
    bare.read(log.commits)
    return bare
