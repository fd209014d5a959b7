"""An exported log: JSON Lines with a header that carries the pack, then a line for each commit."""

import json
import re
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from turnlog import catalog
from turnlog.errors import TurnlogError, UnsupportedError
from turnlog.files import MIB, blamed_on, read_text
from turnlog_domain.kernel import FaultsError
from turnlog_domain.kernel.audit import Verdict, audit, failed
from turnlog_domain.kernel.canonical import RepeatedKeyError, canonical, digest, without_repeats
from turnlog_domain.kernel.log import FORMAT, Header
from turnlog_domain.kernel.match import Match

LOG_LIMIT = 64 * MIB

_GAP = re.compile(r"[\s\ufeff\x1e]*")
_UNREADABLE = (json.JSONDecodeError, RepeatedKeyError)
_values = json.JSONDecoder(object_pairs_hook=without_repeats)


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
        game = catalog.game_named(header.game, header.rules)
        return Match(header, game, catalog.stored_pack(game, canonical(self.content)))

    def verify(self, receipts: Collection[str] = ()) -> Verdict:
        """Raises UnsupportedError for a game or a rules version that is not installed."""
        name = str(self.header.get("match"))
        if digest(self.content) != self.header.get("pack"):
            return failed(name, 0, f"expected the pack {self.header.get('pack')}, found another")
        try:
            match = self.match()
        except (msgspec.ValidationError, FaultsError) as error:
            return failed(name, 0, str(error))
        return audit(match, self.commits, receipts)


def read_log(path: str | Path) -> Log:
    text = read_text(path, LOG_LIMIT)
    with blamed_on(path):
        return parse_log(text)


def parse_log(text: str) -> Log:
    header, commits = _as_written(text) or _as_saved(text)
    if not isinstance(header, dict) or type(header.get("format")) is not int:
        raise TurnlogError("not a turnlog log: it does not start with a header that has a `format`")
    if header["format"] != FORMAT:
        raise UnsupportedError(
            f"the log has format {header['format']}, and this version reads format {FORMAT}"
        )
    content = header.pop("content", None)
    return Log(header, content, commits)


def _as_written(text: str) -> tuple[Any, list[bytes]] | None:
    """The audit reads each commit anyway, so a log laid out as we write it is only split."""
    first, *lines = text.rstrip().encode().split(b"\n")
    try:
        header = msgspec.json.decode(first)
    except (ValueError, RecursionError):
        return None
    if not isinstance(header, dict) or canonical(header) != first:
        return None
    for line in lines:
        if line[:2] != b'{"' or line[-2:] != b'"}':
            return None
    return header, lines


def _as_saved(text: str) -> tuple[Any, list[bytes]]:
    """A log that has been through an editor or another program."""
    records = list(_records(text)) or [(None, "")]
    if isinstance(slurped := records[0][0], list) and slurped:  # As `jq --slurp` leaves it.
        records = [(each, json.dumps(each)) for each in slurped]
    (header, _), *commits = records
    try:
        canonical(header)
    except ValueError as error:
        raise TurnlogError(f"the header is not valid JSON: {error}") from None
    return header, [source.encode() for _, source in commits]


def _records(text: str) -> Iterator[tuple[Any, str]]:
    """Each JSON value with its source text, however the values are spread over lines."""
    count, start = 0, 0
    while (gap := _GAP.match(text, start)) and (start := gap.end()) < len(text):
        try:
            value, end = _values.raw_decode(text, start)
        except ValueError as error:
            if not count:
                cause = error if isinstance(error, _UNREADABLE) else "a number is far too large"
                raise TurnlogError(f"not a turnlog log: {cause}") from None
            yield None, text[start:].rstrip()  # The audit tells a cut from damage.
            return
        yield value, text[start:end]
        count, start = count + 1, end
