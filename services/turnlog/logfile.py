"""An exported log: JSON Lines with a header that carries the pack, then a line for each commit."""

import json
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any, NamedTuple, TextIO

import msgspec

from turnlog import catalog
from turnlog.errors import TurnlogError, UnsupportedError
from turnlog.files import MAX_VALUES, MIB, check_count, json_fault, too_large
from turnlog_domain.kernel import FaultsError, known
from turnlog_domain.kernel.log.audit import Verdict, audit, failed
from turnlog_domain.kernel.log.canonical import canonical, digest
from turnlog_domain.kernel.log.decoding import RepeatedKeyError, documents
from turnlog_domain.kernel.log.records import FORMAT, Header
from turnlog_domain.kernel.match.aggregate import BareMatch, Match

LOG_LIMIT = 64 * MIB
TOURNAMENT_LIMIT = 4096 * MIB
RECORD_LIMIT = 6 * MIB
"""For the header, which holds the pack, and for each commit."""

_BETWEEN_RECORDS = re.compile(r"[\s,\[\]]*")
"""White space, and the punctuation of the array that `jq --slurp` puts the records in."""


class Log(NamedTuple):
    header: dict[str, Any]
    """Without the pack."""
    content: Any
    commits: Sequence[bytes]

    @classmethod
    def stored(cls, lines: Sequence[bytes], pack: bytes) -> "Log":
        return cls(msgspec.json.decode(lines[0]), msgspec.json.decode(pack), lines[1:])

    def lines(self) -> list[bytes]:
        return [canonical({**self.header, "content": self.content}), *self.commits]

    def text(self) -> bytes:
        return b"\n".join([*self.lines(), b""])

    def match(self) -> Match[Any]:
        """The match at version 0."""
        header = msgspec.convert(self.header, Header)
        game = catalog.game_for(header)
        try:
            pack = catalog.stored_pack(game, canonical(self.content))
        except Exception as error:  # An old or a forged pack can lead a game's code anywhere.
            cause = error if isinstance(error, FaultsError) else repr(error)
            raise TurnlogError(f"the match's pack cannot be loaded: {cause}") from None
        return Match(header, game, pack)

    def bare_match(self) -> BareMatch:
        """As much of the whole match as can be made out without its rules."""
        bare = BareMatch(msgspec.convert(self.header, Header))
        bare.read(self.commits)
        return bare

    def verify(self, receipts: Collection[str] = (), keys: Collection[str] = ()) -> Verdict:
        """Raises UnsupportedError for a game or a rules version that is not installed."""
        return self._audit(self.commits, receipts, keys)

    @property
    def _name(self) -> str:
        return str(self.header.get("match"))[:128]

    def _audit(
        self, commits: Iterable[bytes], receipts: Collection[str], keys: Collection[str]
    ) -> Verdict:
        if digest(self.content) != self.header.get("pack"):
            cause = f"expected the pack {self.header.get('pack')}, found another"
            return failed(self._name, 0, cause)
        try:
            match = self.match()
        except UnsupportedError:
            raise
        except Exception as error:  # A forged header can lead a game's code anywhere.
            return failed(self._name, 0, str(error))
        return audit(match, commits, receipts, keys)


def audit_text(
    file: TextIO, receipts: Collection[str] = (), keys: Collection[str] = ()
) -> tuple[Log, Verdict]:
    """Audit a log as it is read. Nothing after the first fault is read, or returned."""
    return audit_records(records_in(file), receipts, keys)


def audit_records(
    records: Iterator[bytes], receipts: Collection[str] = (), keys: Collection[str] = ()
) -> tuple[Log, Verdict]:
    commits: list[bytes] = []

    def kept() -> Iterator[bytes]:
        for record in records:
            commits.append(record)
            yield record

    log = opened(next(records, b"null"), commits)
    try:
        return log, log._audit(kept(), receipts, keys)
    except RepeatedKeyError as error:
        return log, failed(log._name, len(commits) + 1, str(error))


def opened(first_line: bytes, commits: Sequence[bytes]) -> Log:
    """The log with this first line, which must be a header of a format that we read."""
    try:
        header = msgspec.json.decode(first_line)
    except ValueError as error:
        raise TurnlogError(f"the header is not valid JSON: {error}") from None
    if not isinstance(header, dict) or type(header.get("format")) is not int:
        raise TurnlogError("not a turnlog log: it does not start with a header that has a `format`")
    if header["format"] != FORMAT:
        found = str(header["format"])[:20]
        raise UnsupportedError(f"the log has format {found}; this version reads format {FORMAT}")
    if "tournament" in header:
        raise TurnlogError("this is a tournament's export, and not the log of one match")
    content = header.pop("content", None)
    return Log(header, content, commits)


def records_in(file: TextIO) -> Iterator[bytes]:
    """The header and then each commit as compact JSON, however the file lays them out."""
    text, at, size, more, is_header = "", 0, 0, True, True
    limit = LOG_LIMIT
    while more:
        chunk = file.read(MIB)
        text, at, size, more = text[at:] + chunk, 0, size + len(chunk), bool(chunk)
        if size > limit:
            raise too_large(limit)
        # Decode a record only when the longest that is allowed would be wholly in memory.
        last = len(text) - RECORD_LIMIT if more else len(text)
        while (at := known(_BETWEEN_RECORDS.match(text, at)).end()) < last:
            try:
                record, at = _record_at(text, at)
            except ValueError as error:
                if is_header:
                    raise TurnlogError(f"not a turnlog log: {json_fault(error)}") from None
                if isinstance(error, RepeatedKeyError):
                    raise
                yield text[at:].rstrip().encode()  # The audit tells a damaged log from a cut one.
                return
            if is_header and tournament_in(record):
                limit = TOURNAMENT_LIMIT
            yield record
            is_header = False


def tournament_in(first_line: bytes) -> str | None:
    """The id of the tournament whose export starts with this line, if it is one's."""
    header = msgspec.json.decode(first_line)
    named = header.get("tournament") if isinstance(header, dict) else None
    return named if isinstance(named, str) else None


def _record_at(text: str, start: int) -> tuple[bytes, int]:
    """The JSON value that starts here, and where it ends. Raises ValueError if there is none."""
    try:
        value, end = documents.raw_decode(text, start)
    except json.JSONDecodeError as error:
        value, end = None, len(text) if error.msg.startswith("Unterminated") else error.pos
        if end - start <= RECORD_LIMIT:
            raise
    if end - start > RECORD_LIMIT:
        raise TurnlogError(f"one of its records is {too_large(RECORD_LIMIT)}")
    if end - start > MAX_VALUES:
        check_count(sum(text.count(mark, start, end) for mark in ",[{"))
    return msgspec.json.encode(value), end
