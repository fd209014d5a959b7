"""A ready-made log for a kind that has no secrets: a chain of plain hashes."""

import functools
import hashlib
from collections.abc import Iterable, Sequence
from typing import Any, ClassVar, Generic, TypeVar

import msgspec

from turnlog_domain.aggregates.contract import Aggregate, DamagedError, Decision
from turnlog_domain.aggregates.effects import Effect
from turnlog_domain.aggregates.world import Library
from turnlog_domain.kernel import Command, Data, Event, Fold, Record
from turnlog_domain.kernel.log.canonical import canonical, digest
from turnlog_domain.kernel.log.records import Seal, Sealer, line_of
from turnlog_domain.kernel.match.codec import union
from turnlog_domain.kernel.match.committing import Submission

E = TypeVar("E")
J = TypeVar("J", bound="Journal")

FORMAT = 1
"""The version of this log format. Each log's first line records it."""


class JournalCommit(Data, Generic[E], frozen=True, omit_defaults=True):
    version: int
    id: str
    at: int
    command: str
    """The command's type, and enough besides to tell a resend from another command."""
    events: tuple[E, ...]
    actor: str | None = None
    via: str | None = None
    seal: Seal | None = None
    head: str = ""
    seat: ClassVar[None] = None


class Journal(Record):
    """The state that a log folds to. A kind subclasses it, and adds its fields and its fold."""

    fold: ClassVar[Fold[Any]]

    id: str
    version: int = 0
    head: str = ""

    @classmethod
    def commit_in(cls, line: bytes) -> JournalCommit[Any]:
        return _decoder(cls).decode(line)

    def commit(self, sent: Submission, command: str, happened: Sequence[Event]) -> bytes:
        """Apply some events, and return their line of the log."""
        line = self._next_line(sent, command, happened, None)
        self.apply([self.commit_in(line)])  # So that what cannot be read back is never stored.
        return line

    def chain(
        self, sent: Submission, command: str, happened: Sequence[Event], sealer: Sealer | None
    ) -> bytes:
        """The same for events that have been folded already, with a seal if there is a sealer."""
        commit = self.commit_in(line := self._next_line(sent, command, happened, sealer))
        self.version, self.head = commit.version, commit.head
        return line

    def _next_line(
        self, sent: Submission, command: str, happened: Sequence[Event], sealer: Sealer | None
    ) -> bytes:
        fields = (sent.id, sent.at, command, tuple(happened), sent.actor, sent.via)
        body = canonical(JournalCommit(self.version + 1, *fields))
        if sealer:
            seal = sealer(_link(self.head, body))
            body = canonical(JournalCommit(self.version + 1, *fields, seal))
        return line_of(body, _link(self.head, body))

    def apply(self, commits: Iterable[JournalCommit[Any]]) -> None:
        for commit in commits:
            self.version, self.head = commit.version, commit.head
            for event in commit.events:
                self.fold(self, event)


class Journaled(Aggregate, Generic[J]):
    """The part of the contract that concerns the log, for a kind whose state is a `Journal`."""

    state_type: type[J]

    def __init__(self, id: str, library: Library) -> None:
        super().__init__(id, library)
        self.state = self.state_type(id)

    @property
    def version(self) -> int:
        return self.state.version

    @property
    def head(self) -> str:
        return self.state.head

    def header(self) -> bytes:
        return canonical({"format": FORMAT, self.field: self.id})

    def open(self, header: bytes) -> None:
        if header != self.header():
            raise DamagedError("its log is damaged, or has a format that this version lacks")

    def commit_in(self, line: bytes) -> JournalCommit[Any]:
        return self.state_type.commit_in(line)

    def fold(self, commits: Sequence[JournalCommit[Any]]) -> None:
        self.state.apply(commits)

    def freeze(self) -> bytes:
        return msgspec.msgpack.encode((_shape(self.state_type), self.state))

    def thaw(self, frozen: bytes) -> None:
        shape, state = msgspec.msgpack.decode(frozen, type=tuple[str, msgspec.Raw])
        if shape != _shape(self.state_type):
            raise DamagedError("its snapshot is out of date")
        self.state = msgspec.msgpack.decode(state, type=self.state_type)

    def audit(self, header: bytes, lines: Sequence[bytes]) -> str | None:
        self.open(header)
        for version, line in enumerate(lines, 1):
            body = line[: line.rindex(b',"head":')] + b"}"
            if line != line_of(body, _link(self.head, body)):
                return f"commit {version}: the chain breaks"
            self.fold([self.commit_in(line)])
        return None

    def mark(self, command: Command) -> str:
        """What the log keeps of a command."""
        return f"{type(command).__name__} {digest(command)[:16]}"

    def record(
        self, submission: Submission, events: Sequence[Event], effects: Sequence[Effect] = ()
    ) -> Decision:
        """Accept a command. It makes a commit only if it has events."""
        mark = self.mark(submission.command)
        line = self.state.commit(submission, mark, events) if events else None
        return Decision(line, events, effects)

    def events_if_same(self, line: bytes, command: Command) -> Sequence[Event] | None:
        commit = self.commit_in(line)
        return commit.events if commit.command == self.mark(command) else None


def _link(head: str, body: bytes) -> str:
    return hashlib.sha256(head.encode() + body).hexdigest()


@functools.cache
def _decoder(kind: type[Journal]) -> msgspec.json.Decoder[JournalCommit[Any]]:
    commit: Any = JournalCommit
    return msgspec.json.Decoder(commit[union(kind.fold.handlers)])


@functools.cache
def _shape(kind: type[Journal]) -> str:
    return digest(msgspec.json.schema(kind))[:16]
