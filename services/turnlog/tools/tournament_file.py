"""A tournament's export: its own log, and then the log of each of its matches."""

from collections.abc import Collection, Iterator
from itertools import chain, groupby
from typing import TYPE_CHECKING, TextIO

import msgspec

from turnlog.errors import TurnlogError, UnsupportedError
from turnlog.logfile import audit_records, records_in, tournament_in
from turnlog_domain.aggregates.journal import FORMAT
from turnlog_domain.kernel.contract.refusal import clipped
from turnlog_domain.kernel.log.audit import Verdict
from turnlog_domain.kernel.log.canonical import canonical
from turnlog_domain.tournaments.aggregate import Tournament, stream_of
from turnlog_domain.tournaments.audit import Audit, ForgeryError

if TYPE_CHECKING:  # The store is slow to import, and auditing a file does not need it.
    from turnlog.store.store import Store


class _Record(msgspec.Struct):
    format: int | None = None
    """Only a header has one."""


class UnfinishedError(TurnlogError):
    pass


def own_log(store: "Store", id: str) -> tuple[list[bytes], list[str]]:
    """An ended tournament's own lines, and its matches but those whose logs were lost."""
    own, tournament = store.events.whole(stream_of(id)), Tournament(id)
    tournament.apply(map(Tournament.commit_in, own[1:]))
    if not tournament.ended or tournament.unfinished:
        raise UnfinishedError(f"{id} is running, and its log holds its secret")
    store.replication.confirm(store.partitions)
    return own, tournament.logged()


def export_lines(store: "Store", id: str) -> Iterator[bytes]:
    """Only the first match that has some pack carries it. An erased match is left out."""
    own, matches = own_log(store, id)
    yield from own
    packs = set()
    for match in filter(store.events.head, matches):
        log = store.events.log(match)
        yield canonical(log.header) if log.header["pack"] in packs else log.lines()[0]
        yield from log.commits
        packs.add(log.header["pack"])


def audit_export(file: TextIO, receipts: Collection[str], keys: Collection[str]) -> Verdict:
    """Audit a match's export or a tournament's, holding no more than one match at a time."""
    records = records_in(file)
    header = next(records, b"null")
    if (id := tournament_in(header)) is None:
        return audit_records(chain([header], records), receipts, keys)[1]
    if msgspec.json.decode(header) != {"format": FORMAT, "tournament": id}:
        raise UnsupportedError(f"this version reads only tournaments of format {FORMAT}")
    audit, packs, place = Audit(id[:128], receipts, keys), dict[str, object](), "commit 1"
    try:
        for is_match, log in _logs(records):
            if is_match:
                first = msgspec.json.decode(next(log))
                place = f"match {str(first.get('match'))[:128]}"
                first["content"] = packs.setdefault(first.get("pack"), first.get("content"))
                _audit_match(audit, chain([canonical(first)], log))
                continue
            for line in log:
                audit.commit(line)
                place = f"commit {audit.tournament.version + 1}"
    except UnicodeError:
        raise
    except (ForgeryError, ValueError, LookupError, TypeError) as error:
        cause = repr(error) if isinstance(error, LookupError | TypeError) else str(error)
        return Verdict(id[:128], "failed", f"{place}: {clipped(cause)}", audit.tournament.version)
    return audit.verdict()


def _audit_match(audit: Audit, records: Iterator[bytes]) -> None:
    log, verdict = audit_records(records)
    if not verdict.ok:
        raise ForgeryError(verdict.message)
    audit.match(log.match(), log.commits)


def _logs(records: Iterator[bytes]) -> Iterator[tuple[int, Iterator[bytes]]]:
    """The tournament's commits as log 0, and then each match's records from its header on."""
    headers = 0

    def number(record: bytes) -> int:
        nonlocal headers
        headers += msgspec.json.decode(record, type=_Record).format is not None
        return headers

    return groupby(records, number)
