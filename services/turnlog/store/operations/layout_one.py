"""Redis's first layout, which had read models in Redis and archived logs in files.

Only `turnlog upgrade` reads it.
"""

import gzip
import itertools
import json
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from turnlog.errors import TurnlogError
from turnlog.logfile import LOG_LIMIT, Log, opened
from turnlog.store.operations.paging import PAGE, pages
from turnlog.store.server.database import LAYOUT
from turnlog.store.server.keys import PartitionKeys
from turnlog.store.server.scripts import Transaction
from turnlog.store.store import Store

_BUILT_IN_TABLES = ("matches", "index", "games", "stats", "views", "checkpoints")
_INSTALLED_TABLES = ("rows", "counters", "names", "progress")
_RATING_TABLES = ("ratings", "ladder", "set-aside", "voids", "checkpoints")


class LayoutOne:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._database = store.database
        self._redis = store.database.redis
        self._namespace = store.namespace

    def is_current(self) -> bool:
        """Whether the data still has this layout."""
        return not self._redis.hexists(self._database.keys.meta, "layout")

    def shut_out_roles(self) -> None:
        """Raises if a role is running. Afterwards none of an earlier release can."""
        self._store.leases.refuse_if_running(lambda role: f"{self._namespace}:{{members}}:{role}")
        meta = self._database.keys.meta
        if (replicas := self._redis.hget(meta, "replicas") or b"").isdigit():
            self._redis.hset(meta, "min_replicas", replicas)
        self._database.fence()

    def folders(self) -> list[str]:
        """The folders that were archived to, the latest first."""
        urls = map(bytes.decode, self._redis.zrevrange(f"{self._namespace}:archives", 0, -1))
        return [url.removeprefix("file://") for url in urls if url.startswith("file://")]

    def list_resting(self) -> None:
        """Put every ended match and every player in line for the archive."""
        for keys in self._database.partitions:
            players = self._redis.hscan_iter(keys.names, count=PAGE)
            resting = itertools.chain(
                self._redis.zscan_iter(keys.named("ended"), count=PAGE),
                ((stream, self._database.clock.now()) for stream, _ in players),
            )
            for page in pages(resting):
                self._redis.zadd(keys.resting, dict(page))
            if causes := self._redis.hgetall(keys.named("unfolded")):
                self._redis.hset(keys.set_aside("projector"), mapping=causes)

    def file_count(self) -> int:
        reads = [("HLEN", keys.named("archived")) for keys in self._database.partitions]
        return sum(self._database.ask_all(reads))

    def files(self) -> Iterator[dict[str, str]]:
        """Pages of the archived matches that have yet to be moved, each with its file's place."""
        for keys in self._database.partitions:
            for page in pages(self._redis.hscan_iter(keys.named("archived"), count=PAGE)):
                yield {match.decode(): place.decode() for match, place in page}

    def forget_files(self, matches: Sequence[str]) -> None:
        keys_of = self._database.keys_of
        self._database.ask_all([("HDEL", keys_of(m).named("archived"), m) for m in matches])

    def checkpoints(self, keys: PartitionKeys) -> dict[str, int]:
        """By projection. An installed one's name is `name@version`."""
        stored = self._redis.hgetall(keys.named("live:checkpoints"))
        return {name.decode(): int(at) for name, at in stored.items()}

    def serving(self, projection: str) -> int:
        return int(self._redis.hget(f"{self._namespace}:projections", projection) or 0)

    def table(self, keys: PartitionKeys, name: str) -> Iterator[dict[str, bytes]]:
        """Pages of a read model's hash. A field may come twice."""
        for page in pages(self._redis.hscan_iter(keys.named(f"live:{name}"), count=PAGE)):
            yield {field.decode(): value for field, value in page}

    def finish(self) -> None:
        """Mark the data as upgraded. What the archive has taken over is then deleted."""
        self._redis.hset(self._database.keys.meta, "layout", LAYOUT)

    def delete_read_models(self) -> None:
        removals = []
        for keys, generation in itertools.product(self._database.partitions, ("next", "live")):
            names = self._redis.hkeys(keys.named(f"{generation}:checkpoints"))
            installed = (f"{n.decode()}:{table}" for n in names for table in _INSTALLED_TABLES)
            tables = [f"{generation}:{table}" for table in (*installed, *_BUILT_IN_TABLES)]
            removals.append([keys.named(name) for name in (*tables, "ended", "unfolded")])
            removals.append(
                [f"{self._namespace}:{{ratings}}:{generation}:{t}" for t in _RATING_TABLES]
            )
        removals += ([f"{self._namespace}:{name}"] for name in ("projections", "exposed"))
        for names in removals:
            (removal := Transaction()).write("UNLINK", *map(removal.key, names))
            self._database.apply(removal)


def read_file(folders: Iterable[str], place: str) -> Log:
    """`place` is `folder/file`, and may have the address of an archive before that."""
    *root, folder, name = place.removeprefix("file://").rsplit("/", 2)
    paths = [Path(each, folder, name) for each in (*folders, *root)]
    if (path := next((each for each in paths if each.is_file()), None)) is None:
        raise TurnlogError(f"its file {folder}/{name} is missing")
    try:
        with gzip.open(path) as file:
            header, *commits = file.read(LOG_LIMIT).splitlines()
    except Exception as error:
        raise TurnlogError(f"{path} is damaged ({type(error).__name__})") from None
    return opened(header, commits)


def counter_in(field: str) -> tuple[str, str]:
    """An installed projection's key and counter's name. The field has the key first, as JSON."""
    key, end = json.JSONDecoder().raw_decode(field)
    return key, field[end:]
