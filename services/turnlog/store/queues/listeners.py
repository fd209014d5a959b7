"""Who is listening for updates."""

from collections import defaultdict
from collections.abc import Iterable

from turnlog.store.server.database import Database
from turnlog.store.server.keys import PartitionKeys
from turnlog.store.server.scripts import LISTENERS
from turnlog_domain.aggregates import Audience


class Listeners:
    def __init__(self, database: Database) -> None:
        self._database = database

    def among(self, asked: Iterable[tuple[str, Audience]]) -> dict[str, list[Audience]]:
        """Find which of these audiences have a listener, and group them by stream."""
        channels: dict[PartitionKeys, list[str]] = defaultdict(list)
        for stream, audience in asked:
            keys = self._database.keys_of(stream)
            channels[keys].append(keys.updates(audience, stream))
        answers = self._database.run_all([LISTENERS([k.state], *c) for k, c in channels.items()])
        heard = defaultdict(list)
        for keys, found in zip(channels, answers, strict=True):
            for stream, audience in map(keys.follower_of, found):
                heard[stream].append(audience)
        return heard
