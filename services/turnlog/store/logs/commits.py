"""Committing units of work."""

import enum
import itertools
from collections.abc import Iterable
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


class Commits:
    def __init__(self, database: Database, outbox: Outbox) -> None:
        self._database = database
        self._outbox = outbox

    def begin(self, partition: int, kept_packs: set[str] | None = None) -> UnitOfWork:
        return UnitOfWork(self._database, partition, set() if kept_packs is None else kept_packs)

    def commit(self, units: Iterable[UnitOfWork]) -> list[Unheard | Refused]:
        """Apply closed units of work, as a rule in one call.

        A long turn is sent in parts, so that the server applies one while the next is decided. On a
        Cluster a worker's turn has only one partition.
        """
        sent: dict[UnitOfWork, bool] = {}
        with Wire(self._database.redis) as wire:
            part, commands = list[Transaction](), 0
            for unit in units:
                sent[unit] = self._outbox.attach(unit.transaction, unit.partition, unit.messages)
                part.append(unit.transaction)
                if (commands := commands + unit.handled) >= COMMANDS_PER_CALL:
                    wire.send(Transaction.call_each(part))
                    part, commands = [], 0
            if part:
                wire.send(Transaction.call_each(part))
            answers = dict(zip(sent, itertools.chain(*wire.answers()), strict=True))
        for answer in answers.values():
            if isinstance(answer, Exception):
                raise answer
        if holding := [
            unit for unit, holds in sent.items() if holds and not is_refusal(answers[unit])
        ]:
            held = [
                Held(each.partition, each.lease, each.cursor, each.messages) for each in holding
            ]
            answers |= zip(holding, self._outbox.release(held), strict=True)
        return [_outcome(unit, answer) for unit, answer in answers.items()]

    def apply_unfenced(self, unit: UnitOfWork) -> None:
        """Apply a unit that appends nothing and sends nothing, and so needs no lease."""
        if not unit.transaction.is_empty:
            self._database.apply(unit.transaction)


def _outcome(unit: UnitOfWork, answer: Any) -> Unheard | Refused:
    if is_refusal(answer):
        return Refused.STALE if answer == HEADS_GUARD and unit.expects else Refused.DISPLACED
    return [unit.keys.follower_of(channel) for channel in answer or ()]
