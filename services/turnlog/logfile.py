"""An exported log: JSON Lines with a header that carries the pack, then a line for each commit."""

import itertools
import json
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any, NamedTuple, TextIO

import msgspec

from turnlog import catalog
from turnlog.errors import TurnlogError, UnsupportedError
from turnlog.files import MIB, check_count, too_large
from turnlog_domain.kernel.log.audit import Verdict, audit, failed
from turnlog_domain.kernel.log.canonical import canonical, digest
from turnlog_domain.kernel.log.decoding import RepeatedKeyError, documents
from turnlog_domain.kernel.log.records import FORMAT, Header
from turnlog_domain.kernel.match.aggregate import BareMatch, Match

LOG_LIMIT = 64 * MIB
RECORD_LIMIT = 6 * MIB
"""For the header, which holds the pack, and for each commit."""

_GAP = re.compile(r"\s*")
_FLOAT = re.compile(r"\d\.0+[,\]}]")
_GAP_IN_AN_ARRAY = re.compile(r"[\s,\]]*")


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
        return Match(header, game, catalog.stored_pack(game, canonical(self.content)))

    def bare_match(self) -> BareMatch:
        """As much of the whole match as can be made out without its rules."""
        bare = BareMatch(msgspec.convert(self.header, Header))
        bare.read(self.commits)
        return bare

    def verify(self, receipts: Collection[str] = (), keys: Collection[str] = ()) -> Verdict:
        """Raises UnsupportedError for a game or a rules version that is not installed."""
        return self._audit(self.commits, receipts, keys)

    def _audit(
        self, commits: Iterable[bytes], receipts: Collection[str], keys: Collection[str]
    ) -> Verdict:
        name = str(self.header.get("match"))[:128]
        if digest(self.content) != self.header.get("pack"):
            return failed(name, 0, f"expected the pack {self.header.get('pack')}, found another")
        try:
            match = self.match()
        except UnsupportedError:
            raise
        except Exception as error:  # A forged pack can lead a game's code anywhere.
            return failed(name, 0, str(error))
        return audit(match, commits, receipts, keys)


def audit_text(
    file: TextIO, receipts: Collection[str] = (), keys: Collection[str] = ()
) -> tuple[Log, Verdict]:
    """Audit a log as it is read. Nothing after the first fault is read, or returned."""
    records = _records(file)
    commits: list[bytes] = []

    def kept() -> Iterator[bytes]:
        for record in records:
            commits.append(record)
            yield record

    log = opened(next(records, b"null"), commits)
    return log, log._audit(kept(), receipts, keys)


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
    content = header.pop("content", None)
    return Log(header, content, commits)


class _Window:
    """The unread part of a file, of which at least one record's worth is in memory."""

    def __init__(self, file: TextIO) -> None:
        self._file = file
        self._read = 0
        self.text = ""
        self.at = 0
        self.complete = False

    def skip(self, gap: re.Pattern[str]) -> bool:
        """Move past what lies between records, and say whether anything follows."""
        while True:
            self.at = gap.match(self.text, self.at).end()  # type: ignore[union-attr]
            if self.complete or len(self.text) - self.at > RECORD_LIMIT:
                return self.at < len(self.text)
            more = self._file.read(MIB)
            self._read += len(more)
            if self._read > LOG_LIMIT:
                raise too_large(LOG_LIMIT)
            self.text, self.at, self.complete = self.text[self.at :] + more, 0, len(more) < MIB

    def lines_as_written(self) -> Iterator[bytes]:
        """Commits that are laid out as we write them. The audit decodes them, so we need not."""
        while self.skip(_GAP):
            end = self.text.find("\n", self.at, self.at + RECORD_LIMIT)
            line = self.text[self.at : max(end, 0)]
            if line[-75:-66] != ',"head":"' or not line.startswith(('{"asked":[', '{"actor":"')):
                return
            if ".0" in line and _FLOAT.search(line):
                return
            self.at = end
            yield line.encode()

    def record(self) -> bytes:
        """The next JSON value, however it is laid out. Raises ValueError if there is none."""
        try:
            value, end = documents.raw_decode(self.text, self.at)
        except json.JSONDecodeError as error:
            ran_out = error.msg.startswith("Unterminated") or error.pos > self.at + RECORD_LIMIT
            if self.complete or not ran_out:
                raise
            end = len(self.text)
        if end - self.at > RECORD_LIMIT:
            raise TurnlogError(f"one of its records is {too_large(RECORD_LIMIT)}")
        check_count(sum(self.text.count(mark, self.at, end) for mark in ",[{"))
        self.at = end
        return msgspec.json.encode(value)


def _records(file: TextIO) -> Iterator[bytes]:
    """The header and then each commit, on lines of their own or not, or in one array."""
    window, gap = _Window(file), _GAP
    if window.skip(gap) and window.text[window.at] == "[":  # As `jq --slurp` leaves it.
        window.at, gap = window.at + 1, _GAP_IN_AN_ARRAY
    for count in itertools.takewhile(lambda _: window.skip(gap), itertools.count()):
        try:
            yield window.record()
        except ValueError as error:
            if count:
                yield window.text[window.at :].rstrip().encode()  # The audit says what is wrong.
                return
            readable = isinstance(error, json.JSONDecodeError | RepeatedKeyError | UnicodeError)
            cause = error if readable else "a number is far too large, or is NaN"
            raise TurnlogError(f"not a turnlog log: {cause}") from None
        if not count:
            yield from window.lines_as_written()
