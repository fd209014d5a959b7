"""Committing units of work."""

import enum
import itertools
from collections import deque
from collections.abc import Iterable, Iterator
from typing import Any

from turnlog.store.logs.outbox import Held, Outbox, is_refusal
from turnlog.store.logs.unit_of_work import HEADS_GUARD, UnitOfWork
from turnlog.store.server.database import Database
from turnlog.store.server.scripts import Transaction
from turnlog.store.server.wire import Wire
from turnlog_domain.aggregates import Audience

COMMANDS_PER_CALL = 32

Unheard = list[tuple[str, Audience]]
"""The streams and audiences for which a commit pushed an update that nobody was listening to."""


class Refused(enum.Enum):
    """Why a unit of work wrote nothing."""

    DISPLACED = "the lease has gone, or the server is not as it was left"
    STALE = "an aggregate has left for the archive, or come back, since it was loaded"


Outcome = Unheard | Refused


class Commits:
    def __init__(self, database: Database, outbox: Outbox) -> None:
        self._database = database
        self._outbox = outbox

    def begin(self, partition: int, kept_packs: set[str] | None = None) -> UnitOfWork:
        return UnitOfWork(self._database, partition, set() if kept_packs is None else kept_packs)

    def commit(self, units: Iterable[UnitOfWork]) -> Iterator[tuple[UnitOfWork, Outcome]]:
        """Apply closed units of work, as a rule in one call, and yield each with its outcome.

        A long turn is sent in parts. So the server applies one part while the next is decided, and
        the last part while the earlier outcomes are dealt with. On a Cluster a worker's turn has
        only one partition.
        """
        sent: deque[tuple[UnitOfWork, bool]] = deque()
        holding = []
        with Wire(self._database.redis) as wire:
            for part in _parts(units):
                for unit in part:
                    holds = self._outbox.attach(unit.transaction, unit.partition, unit.messages)
                    sent.append((unit, holds))
                wire.send(Transaction.call_each(unit.transaction for unit in part))
            for answer in itertools.chain.from_iterable(wire.answers()):
                unit, holds = sent.popleft()
                if isinstance(answer, Exception):
                    raise answer
                if holds and not is_refusal(answer):
                    holding.append(unit)
                else:
                    yield unit, _outcome(unit, answer)
        if holding:
            held = [Held(u.partition, u.lease, u.cursor, u.messages) for u in holding]
            for unit, answer in zip(holding, self._outbox.release(held), strict=True):
                yield unit, _outcome(unit, answer)

    def apply_unfenced(self, unit: UnitOfWork) -> None:
        """Apply a unit that appends nothing and sends nothing, and so needs no lease."""
        if not unit.transaction.is_empty:
            self._database.apply(unit.transaction)


def _parts(units: Iterable[UnitOfWork]) -> Iterator[list[UnitOfWork]]:
    part, commands = [], 0
    for unit in units:
        part.append(unit)
        if (commands := commands + unit.handled) >= COMMANDS_PER_CALL:
            yield part
            part, commands = [], 0
    if part:
        yield part


def _outcome(unit: UnitOfWork, answer: Any) -> Outcome:
    if is_refusal(answer):
        return Refused.STALE if answer == HEADS_GUARD and unit.expects else Refused.DISPLACED
    return [unit.keys.follower_of(channel) for channel in answer or ()]
