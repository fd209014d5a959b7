"""The record of the webhooks that are owed. A row stays until its receiver has taken it."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from sqlalchemy import bindparam, func, select

from turnlog.protocol.desk import OwedWebhook, WebhookCounts
from turnlog.store.archive.changes import RecordedChanges
from turnlog.store.archive.link import Link
from turnlog.store.archive.schema import told, webhooks
from turnlog.store.archive.sql import checkpoints, drop_checkpoints, set_checkpoints, upsert

WEBHOOKS = "webhooks"
SINCE = "webhooks since"
MAX_GIVEN_UP = 100_000
"""Beyond this many, the oldest are forgotten."""

_IS_OWED, _IS_GIVEN_UP = webhooks.c.due.is_not(None), webhooks.c.due.is_(None)


class Told(NamedTuple):
    """The last commit of a running aggregate whose news has been recorded."""

    version: int = 0
    at: int = 0


class Owed(NamedTuple):
    id: str
    type: str
    stream: str
    body: bytes
    found: int
    due: int


class Found(NamedTuple):
    """What a page of one shard's changes has given."""

    upto: int
    owed: Sequence[Owed]
    told: Mapping[str, Told | None]


class Outcome(NamedTuple):
    id: str
    cause: str | None
    """None if it was delivered."""
    attempts: int
    due: int | None
    """When to try again, or None to give up."""


class Progress(NamedTuple):
    since: int
    """When webhooks were first turned on. Nothing earlier is told."""
    reached: dict[int, int]
    last: dict[int, int]

    def behind(self) -> list[int]:
        return [shard for shard, last in self.last.items() if self.reached[shard] < last]


class Webhooks:
    def __init__(self, link: Link) -> None:
        self._link = link

    def progress(self) -> Progress | None:
        """None until webhooks have been turned on."""
        with self._link.reading() as connection:
            since, reached, last = (
                checkpoints(connection, n) for n in (SINCE, WEBHOOKS, "changes")
            )
        return Progress(since[0], reached, last) if since and reached else None

    def begin(self, since: int) -> None:
        """A change's number is about its time in microseconds, so older ones need not be read."""
        with self._link.writing(WEBHOOKS) as connection:
            if not checkpoints(connection, SINCE):
                last = checkpoints(connection, "changes").items()
                set_checkpoints(connection, WEBHOOKS, {n: min(at, 1000 * since) for n, at in last})
                set_checkpoints(connection, SINCE, {0: since})

    def told(self, streams: Sequence[str]) -> dict[str, Told]:
        with self._link.reading() as connection:
            found = connection.execute(told.select().where(told.c.stream.in_(streams)))
            return {stream: Told(*rest) for stream, *rest in found}

    def add(self, shard: int, after: int, found: Found) -> None:
        """Store a page together with its checkpoint, unless another process has been first."""
        with self._link.writing(WEBHOOKS) as connection:
            if checkpoints(connection, WEBHOOKS).get(shard) != after:
                return
            fresh = {"attempts": 0, "cause": None}
            upsert(connection, webhooks, [each._asdict() | fresh for each in found.owed])
            running = [{"stream": s} | each._asdict() for s, each in found.told.items() if each]
            upsert(connection, told, running)
            if ended := [stream for stream, each in found.told.items() if not each]:
                connection.execute(told.delete().where(told.c.stream.in_(ended)))
            set_checkpoints(connection, WEBHOOKS, {shard: found.upto})

    def claim(self, now: int, until: int, limit: int) -> list[tuple[str, bytes, int]]:
        """The id, body and attempts of those that have been due longest. A claim puts them off."""
        due = select(*webhooks.c["id", "body", "attempts"]).where(webhooks.c.due <= now)
        with self._link.reading() as connection:
            if not connection.execute(due.limit(1)).first():
                return []
        with self._link.writing(WEBHOOKS) as connection:
            rows = connection.execute(due.order_by(webhooks.c.due).limit(limit)).all()
            claimed = webhooks.update().where(webhooks.c.id.in_([row.id for row in rows]))
            connection.execute(claimed.values(due=until))
        return [(id, body, attempts) for id, body, attempts in rows]

    def settle(self, outcomes: Sequence[Outcome]) -> None:
        failed = [each._asdict() for each in outcomes if each.cause]
        with self._link.writing(WEBHOOKS) as connection:
            delivered = [each.id for each in outcomes if not each.cause]
            connection.execute(webhooks.delete().where(webhooks.c.id.in_(delivered)))
            if failed:
                update = webhooks.update().where(webhooks.c.id == bindparam("key"))
                connection.execute(update, [{"key": row.pop("id")} | row for row in failed])
            if any(each["due"] is None for each in failed):
                newest = select(webhooks.c.id).where(_IS_GIVEN_UP).order_by(webhooks.c.found.desc())
                beyond = webhooks.c.id.in_(newest.offset(MAX_GIVEN_UP))
                connection.execute(webhooks.delete().where(beyond))

    def owed(self) -> int:
        with self._link.reading() as connection:
            return connection.execute(select(func.count()).where(_IS_OWED)).scalar_one()

    def counts(self, now: int) -> WebhookCounts:
        if (progress := self.progress()) is None:
            return WebhookCounts()
        with self._link.reading() as connection:
            pending = select(func.count(), func.min(webhooks.c.found)).where(_IS_OWED)
            owed, oldest = connection.execute(pending).one()
            given_up = connection.execute(select(func.count()).where(_IS_GIVEN_UP)).scalar_one()
        count_after = RecordedChanges(self._link).count_after
        unread = sum(count_after(n, progress.reached[n]) for n in progress.behind())
        return WebhookCounts(owed, given_up, unread, max(0, now - (oldest or now)) // 1000)

    def oldest(self, limit: int) -> list[OwedWebhook]:
        columns = webhooks.c["id", "type", "stream", "found", "attempts", "due", "cause"]
        with self._link.reading() as connection:
            found = connection.execute(select(*columns).order_by(webhooks.c.found).limit(limit))
            return [OwedWebhook(*each) for each in found]

    def resend(self, now: int, id: str | None = None) -> int:
        """Make one due now, or else all that have failed, with their attempts afresh."""
        meant = webhooks.c.attempts > 0 if id is None else webhooks.c.id == id
        with self._link.writing(WEBHOOKS) as connection:
            update = webhooks.update().where(meant).values(due=now, attempts=0)
            return connection.execute(update).rowcount

    def discard(self) -> int:
        """Forget all that is owed, and that webhooks were ever on."""
        with self._link.writing(WEBHOOKS) as connection:
            drop_checkpoints(connection, WEBHOOKS)
            drop_checkpoints(connection, SINCE)
            connection.execute(told.delete())
            return connection.execute(webhooks.delete()).rowcount

    def forget(self, stream: str) -> None:
        with self._link.writing(WEBHOOKS) as connection:
            for table in (webhooks, told):
                connection.execute(table.delete().where(table.c.stream == stream))
