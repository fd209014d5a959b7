"""Following the archive's changes, and recording the webhooks that they call for.

This has checkpoints of its own, which no rebuild touches, so history is never told again.
"""

from collections.abc import Sequence

from turnlog.protocol import webhooks
from turnlog.roles.projector.webhooks.news import Readers
from turnlog.roles.role import Role, Wait
from turnlog.runtime.faults import blame
from turnlog.runtime.logs import log
from turnlog.store.archive.changes import LatestChange
from turnlog.store.archive.webhooks import Found, Owed, Told
from turnlog.store.errors import ErasedError, is_items_fault

POLL_SECONDS = 0.1
FULL_SECONDS = 1
PAGE = 200
MAX_FOUND = 5000
"""A page ends with the change that takes it past this many webhooks."""
MAX_OWED = 100_000
"""With this many owed, news waits in the logs until there is room."""


class Finding:
    def __init__(self, role: Role) -> None:
        self._role = role
        self._archive = role.store.archive
        self._readers = Readers(role.store.events, role.settings.cache_matches).by_kind
        self._started: int | None = role.clock.now()

    def turn(self) -> Wait:
        record, partitions, is_behind = self._archive.webhooks, self._role.store.partitions, False
        if (progress := record.progress()) is None:
            record.begin(self._started or self._role.clock.now())
            return Wait()
        self._started = None
        shards = [n for n in progress.behind() if n % len(partitions) in self._role.held]
        if shards and record.owed() >= MAX_OWED:
            return Wait(FULL_SECONDS)
        for shard in shards:
            after = progress.reached[shard]
            page = self._archive.changes.after(shard, after, PAGE)
            # An erasure may have removed the shard's last change.
            found = (
                self._read(page, progress.since) if page else Found(progress.last[shard], [], {})
            )
            record.add(shard, after, found)
            is_behind |= found.upto < progress.last[shard]
        return Wait(0 if is_behind else POLL_SECONDS)

    def _read(self, page: Sequence[LatestChange], since: int) -> Found:
        before = self._archive.webhooks.told([each.stream for each in page])
        owed, told, upto, now = list[Owed](), dict[str, Told | None](), 0, self._role.clock.now()
        for change in page:
            if len(owed) > MAX_FOUND and change.sequence > upto:
                break
            upto = change.sequence
            if not (reader := self._readers.get(change.kind)):
                continue
            try:
                news, told[change.stream] = reader(change, before.get(change.stream, Told()))
            except ErasedError:
                continue
            except Exception as error:
                if not is_items_fault(error):
                    raise
                self._archive.link.verify()  # The cause may be a Redis that has been restored.
                log.error("a log gives no webhooks", stream=change.stream, cause=blame(error))
                continue
            for at, data in (each for each in news if each.at >= since):
                body, type_name = webhooks.encode(data, at), webhooks.TYPES[type(data)]
                # Each is due from its own time, so that they are sent in about that order.
                owed.append(Owed(webhooks.id_of(body), type_name, change.stream, body, now, at))
        return Found(upto, owed, told)
