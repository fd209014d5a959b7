"""Committing units of work."""

from collections.abc import Iterable

from turnlog.store.logs.outbox import Held, Outbox, is_refusal
from turnlog.store.logs.unit_of_work import UnitOfWork
from turnlog.store.server.database import Database
from turnlog.store.server.wire import Wire
from turnlog_domain.aggregates import Audience

Unheard = list[tuple[str, Audience]]
"""The streams and audiences for which a commit pushed an update that nobody was listening to."""


class Commits:
    def __init__(self, database: Database, outbox: Outbox) -> None:
        self._database = database
        self._outbox = outbox

    def begin(self, partition: int, kept_packs: set[str] | None = None) -> UnitOfWork:
        return UnitOfWork(self._database, partition, set() if kept_packs is None else kept_packs)

    def commit(self, units: Iterable[UnitOfWork]) -> list[Unheard | None]:
        """Apply closed units of work. One that was refused, and so wrote nothing, gets None.

        Each is sent as soon as it is yielded, so the server applies it while the next is decided.
        """
        sent: dict[UnitOfWork, bool] = {}
        with Wire(self._database.redis) as wire:
            for unit in units:
                sent[unit] = self._outbox.attach(unit.transaction, unit.partition, unit.messages)
                wire.send(unit.transaction.call())
            answers = dict(zip(sent, wire.answers(), strict=True))
        if holding := [
            unit for unit, holds in sent.items() if holds and not is_refusal(answers[unit])
        ]:
            held = [
                Held(each.partition, each.lease, each.cursor, each.messages) for each in holding
            ]
            answers |= zip(holding, self._outbox.release(held), strict=True)
        return [
            None if is_refusal(answer) else [unit.keys.follower_of(each) for each in answer or ()]
            for unit, answer in answers.items()
        ]

    def apply_unfenced(self, unit: UnitOfWork) -> None:
        """Apply a unit that appends nothing and sends nothing, and so needs no lease."""
        if not unit.transaction.is_empty:
            self._database.apply(unit.transaction)
