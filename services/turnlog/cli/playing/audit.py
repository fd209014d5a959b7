"""`turnlog audit`."""

import functools
import random
from collections import Counter
from collections.abc import Callable, Sequence
from datetime import UTC, date, datetime, time
from typing import TYPE_CHECKING, Annotated

import msgspec
from cyclopts import Parameter

from turnlog import catalog
from turnlog.cli import complain
from turnlog.cli.output import Input, emit, hex_digits, progress, say
from turnlog.errors import TurnlogError
from turnlog.files import open_text
from turnlog.runtime.settings import HERE, Location, Place, Positive
from turnlog.tools.parallel import in_parallel
from turnlog.tools.tournament_file import audit_export
from turnlog_domain.kernel.log.audit import Verdict

if TYPE_CHECKING:  # The store is slow to import, and auditing a file does not need it.
    from turnlog.store.store import Store


def audit(
    *files: Input,
    match: str | None = None,
    everything: Annotated[bool, Parameter(name="--all")] = False,
    game: str | None = None,
    since: date | None = None,
    sample: Positive | None = None,
    head: tuple[str, ...] = (),
    key: tuple[str, ...] = (),
    json: bool = False,
    location: Location = HERE,
) -> int:
    """Verify logs: the commitment, the chain, the rules, the dice and the seal.

    Parameters
    ----------
    files
        Exported matches or tournaments, or - for standard input. These need no server.
    match
        A stored match's id.
    everything
        Every stored match, on every core.
    game
        With --all, only this game's matches.
    since
        With --all, leave out the matches that ended before this day, given as YYYY-MM-DD in UTC.
    sample
        With --all, at most this many matches, drawn by lot.
    head
        A receipt that must be in the chain. It may be given more than once.
    key
        The operator's public key: a log fails unless it is sealed with it. It may be given more
        than once.
    json
        Print each verdict as a line of JSON.
    """
    if bool(files) + (match is not None) + everything != 1:
        raise TurnlogError("give log files, or --match ID, or --all")
    if (game or since or sample) and not everything:
        raise TurnlogError("--game, --since and --sample go with --all")
    if game is not None:
        catalog.game_named(game)
    receipts, keys = hex_digits("--head", head), hex_digits("--key", key)
    if files:
        return max(_audit_file(str(file), receipts, keys, json) for file in files)
    if match is None and receipts:
        raise TurnlogError("a receipt belongs to one match, so --head does not go with --all")
    from turnlog.launch.roles import reach

    with reach(location) as store:
        if match is None:
            return _audit_all(store, _chosen(store, game, since, sample), keys, json)
        verdict = _stored_verdict(store, match, receipts, keys)
        return _report(match, verdict, json, bool(store.events.voids([match])))


def _audit_file(file: str, receipts: Sequence[str], keys: Sequence[str], json: bool) -> int:
    try:
        with open_text(file) as text:
            verdict = audit_export(text, receipts, keys)
    except TurnlogError as error:
        complain(error)
        return 2
    return _report(file, _demanding_a_seal(verdict) if keys else verdict, json)


def _stored_verdict(
    store: "Store", match: str, receipts: Sequence[str], demanded: Sequence[str]
) -> Verdict:
    """A stored log needs this site's seal, unless it may be from the release that had no seals."""
    log = store.events.log(match)
    verdict = log.verify(receipts, demanded or store.seal_keys.public())
    may_be_old = log.header.get("kernel", 1) == 1 and not (demanded or verdict.sealed_with)
    if may_be_old and store.archive.logs.has_upgraded_data():
        return verdict
    return _demanding_a_seal(verdict)


def _demanding_a_seal(verdict: Verdict) -> Verdict:
    if not verdict.ok or verdict.proof == "seal":
        return verdict
    found = f"sealed with {verdict.sealed_with}" if verdict.sealed_with else "unsealed"
    message = (
        f"commit {verdict.version}: the log is {found}, and not sealed with the operator's key"
    )
    return msgspec.structs.replace(verdict, status="failed", message=message, proof=None)


def _report(source: str, verdict: Verdict, json: bool, voided: bool = False) -> int:
    if json:
        void = {"voided": True} if voided else {}
        emit({"source": source, "ok": verdict.ok, **msgspec.structs.asdict(verdict), **void})
    else:
        say(f"{source}: {verdict.headline}: {verdict.message}")
        if voided:
            say(f"{source} has been voided, so its result does not count.")
    return int(not verdict.ok)


def _chosen(store: "Store", game: str | None, since: date | None, sample: int | None) -> list[str]:
    """A match is left out only if it is known not to fit, so that a damaged one is not hidden."""
    names, unwanted = list(store.events.matches()), set[str]()
    if game:
        unwanted.update(name for name, header in store.events.headers() if header.game != game)
    if since:
        start = 1000 * datetime.combine(since, time(), UTC).timestamp()
        for first in range(0, len(names), 1000):
            page = store.archive.match_index.summaries(names[first : first + 1000])
            unwanted.update(each.match for each in page if each.result and each.updated < start)
    names = [name for name in names if name not in unwanted]
    return random.sample(names, min(sample, len(names))) if sample else names


def _audit_all(store: "Store", names: list[str], demanded: list[str], json: bool) -> int:
    check: Callable[[str], Verdict | str] = functools.partial(
        _audit_stored, store.url, store.namespace, store.archive.link.place, demanded
    )
    counts = Counter(dict.fromkeys(("verified", "running", "failed", "unreadable"), 0))
    faults, unsealed = [], 0
    with progress("Auditing", len(names)) as advance:
        for name, found in zip(names, in_parallel(check, names), strict=True):
            status = "unreadable" if isinstance(found, str) else found.status
            counts["running" if status == "incomplete" else status] += 1
            unsealed += status == "verified" and not getattr(found, "sealed_with", None)
            if status in ("failed", "unreadable"):
                faults.append({"match": name, "message": getattr(found, "message", found)})
            advance(1)
    if json:
        emit({"ok": not faults, **counts, "unsealed": unsealed, "faults": faults})
    else:
        for fault in faults:
            say(f"{fault['match']}: {fault['message']}")
        say(", ".join(f"{count} {status}" for status, count in counts.items()))
        if unsealed:
            say(f"Of those verified, {unsealed} are unsealed.")
    return 1 if counts["failed"] else 2 * bool(counts["unreadable"])


@functools.cache
def _store(url: str, namespace: str, archive: Place | None) -> "Store":
    from turnlog.store.store import Store

    return Store(url, namespace, archive=archive)


def _audit_stored(
    url: str, namespace: str, archive: Place | None, demanded: list[str], name: str
) -> Verdict | str:
    """The stored head is read first, so that a log with its tail cut off cannot pass as running."""
    store = _store(url, namespace, archive)
    head = store.events.head(name) or ""
    try:
        verdict = _stored_verdict(store, name, [head], demanded)
    except TurnlogError as error:
        return str(error)
    cut = verdict.status == "incomplete" and not verdict.tied_to
    return msgspec.structs.replace(verdict, status="failed") if cut else verdict
