"""Verifying a log: the commitment, the chain, and every command decided again."""

from collections.abc import Collection, Iterable, Iterator
from typing import Any, Literal

import msgspec

from turnlog_domain.kernel.contract.data import Data
from turnlog_domain.kernel.contract.outcome import Result
from turnlog_domain.kernel.contract.refusal import Refusal, clipped
from turnlog_domain.kernel.log.canonical import canonical
from turnlog_domain.kernel.log.chain import commitment
from turnlog_domain.kernel.log.decoding import documents
from turnlog_domain.kernel.log.records import Seal
from turnlog_domain.kernel.log.seal import holds
from turnlog_domain.kernel.match.aggregate import Match
from turnlog_domain.kernel.match.committing import Submission
from turnlog_domain.kernel.match.decider import decide

Proof = Literal["seal", "receipt", "consistency"]
"""What a verified log rests on. Consistency alone proves nothing about who wrote it."""


class Verdict(Data, frozen=True):
    match: str
    status: Literal["verified", "incomplete", "failed"]
    message: str
    version: int
    """The first commit at fault (0 for the header), or else the last commit."""
    head: str | None = None
    result: Result | None = None
    tied_to: int = 0
    """The latest version that a receipt vouches for."""
    proof: Proof | None = None
    sealed_with: str | None = None
    """The public key of the log's seal, whether or not it is a trusted one."""

    @property
    def ok(self) -> bool:
        return self.status == "verified"

    @property
    def headline(self) -> str:
        return "unproven" if self.proof == "consistency" else self.status


class LoggedSeal:
    """A sealer that gives back the log's own seal, and notes whether it is a true one."""

    def __init__(self, seal: Seal) -> None:
        self.seal = seal
        self.broken = False

    def __call__(self, head: str) -> Seal:
        self.broken = not holds(self.seal, head)
        return self.seal


def audit(
    match: Match[Any],
    lines: Iterable[bytes],
    receipts: Collection[str] = (),
    keys: Collection[str] = (),
) -> Verdict:
    """Play a log's commits on a match that is at version 0. It reads no further than a fault.

    `keys` are the public keys that are known to be the operator's.
    """
    header, lifecycle = match.header, match.lifecycle
    if commitment(bytes.fromhex(header.secret)) != header.commitment:
        return failed(header.match, 0, "the secret is not the one that was committed to")
    if match.content.hash != header.pack:
        return failed(header.match, 0, f"expected the pack {header.pack}, found another")
    unmet, tied_to = set(receipts), 0
    ids: set[tuple[int | None, str]] = set()
    numbered = enumerate(lines, 1)
    for version, line in numbered:
        if fault := _replay(match, line, ids):
            if lifecycle.outcome is None and _is_cut_short(line) and next(numbered, None) is None:
                break
            return failed(header.match, version, fault)
        if lifecycle.head in unmet:
            unmet.remove(lifecycle.head)
            tied_to = version
    logged = match.sealer if isinstance(match.sealer, LoggedSeal) else None
    if logged and logged.broken:
        cause = "the seal is broken: this is not the log that its key signed"
        return failed(header.match, lifecycle.version, cause)
    reached = (lifecycle.version, match.head, lifecycle.result, tied_to)
    if lifecycle.outcome is None:
        message = f"the log stops at commit {lifecycle.version}, before the match's end"
        if unmet:
            message += f", and the receipt {min(unmet)} is not in it"
        return Verdict(header.match, "incomplete", message, *reached)
    if unmet:
        message = f"the receipt {min(unmet)} is not in the chain: this is not the match it is from"
        return Verdict(header.match, "failed", message, *reached)
    key = logged.seal.key if logged else None
    proof: Proof = "seal" if key in keys else "receipt" if tied_to else "consistency"
    message = _assurance(proof, key, tied_to, lifecycle.version)
    return Verdict(header.match, "verified", message, *reached, proof, key)


def failed(match: str, version: int, cause: str) -> Verdict:
    place = f"commit {version}" if version else "header"
    return Verdict(match, "failed", f"{place}: {clipped(cause)}", version)


def _is_cut_short(line: bytes) -> bool:
    try:
        msgspec.json.decode(line, type=msgspec.Raw)
    except (ValueError, RecursionError) as error:
        return "truncated" in str(error)
    return False


def _assurance(proof: Proof, key: str | None, tied_to: int, last: int) -> str:
    if proof == "consistency":
        seal = f"sealed with the unknown key {key}" if key else "unsealed"
        cause = f"it is {seal}, and not tied to a receipt"
        return f"the log follows the rules, but anyone could have written it: {cause}"
    tie = f"a receipt up to commit {tied_to} of {last}" if tied_to < last else "the final receipt"
    if proof == "receipt":
        return f"this is the match that you played: the log is tied to {tie}"
    sealed = "this is the match that the operator recorded: the log is sealed with its key"
    return f"{sealed}, and tied to {tie}" if tied_to else sealed


def _replay(match: Match[Any], line: bytes, ids: set[tuple[int | None, str]]) -> str | None:
    """Decide one commit's command again. A line as we wrote it needs only one comparison."""
    version, previous = match.lifecycle.version + 1, match.head
    try:
        commit = match.codec.logged(line)
    except (ValueError, RecursionError) as error:
        return f"expected a commit: {error}"
    if commit.version != version:
        return f"expected version {version}, found {commit.version}"
    if commit.seal:
        match.sealer = LoggedSeal(commit.seal)
    given = (commit.id, commit.seat, commit.command, commit.queued, commit.at)
    try:
        again = decide(match, Submission(*given, None, commit.actor, commit.equipped, commit.via))
    except Exception as error:  # A forged log can lead the rules anywhere.
        again = Refusal("internal", repr(error))
    if (commit.seat, commit.id) in ids:
        return f"the command id {commit.id!r} was applied twice"
    ids.add((commit.seat, commit.id))
    if not isinstance(again, Refusal) and again.line == line:
        return None
    try:
        found = documents.decode(line.decode())
        head = found.pop("head", None)
        linked = match.chain.link(previous, canonical(found))
    except (ValueError, RecursionError) as error:
        return f"expected a commit: {error}"
    if head != linked:
        cause = f"the chain breaks: expected the head {linked}, found {head}"
        return cause + (" (or the header was changed)" if version == 1 else "")
    if isinstance(again, Refusal):
        return f"expected a refusal ({again.rule or again.code}): {again.message}"
    expected = msgspec.json.decode(again.line)
    del expected["head"]
    return next(differences(expected, found, ""), None)


def differences(expected: Any, found: Any, place: str) -> Iterator[str]:
    if isinstance(expected, dict) and isinstance(found, dict) and expected.keys() == found.keys():
        for key in sorted(expected, key=lambda key: key != "events"):
            yield from differences(expected[key], found[key], f"{place}.{key}".lstrip("."))
    elif isinstance(expected, list) and isinstance(found, list):
        for index in range(max(len(expected), len(found))):
            pair = (
                items[index] if index < len(items) else "nothing" for items in (expected, found)
            )
            yield from differences(next(pair), next(pair), f"{place}[{index}]")
    elif canonical(expected) != canonical(found):
        shown = [canonical(value).decode()[:300] for value in (expected, found)]
        yield f"by the rules and the dice, expected {shown[0]} at `{place}`, found {shown[1]}"
