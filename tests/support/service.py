"""An installation for one test: its own namespace, with roles in threads or in processes."""

import contextlib
import dataclasses
import itertools
import json
import random
import secrets
import signal

from tests.support.postgres import archive_of
from tests.support.servers import Process
from tests.support.waiting import until
from turnlog.client import BlockingClient, RefusedError
from turnlog.launch.roles import in_threads, open_store
from turnlog.runtime.settings import Settings
from turnlog.store.operations.status import status_of


class Service:
    def __init__(self, url, folder, **settings):
        self.url = url
        self.folder = folder
        self.namespace = settings.pop("namespace", None) or f"turnlog:{secrets.token_hex(4)}"
        if "archive" not in settings:
            settings["archive"] = archive_of(folder, self.namespace)
        self.settings = Settings(
            redis=url, namespace=self.namespace, data=folder, **{"partitions": 4} | settings
        )
        self.exits = contextlib.ExitStack()
        self.store = self.exits.enter_context(contextlib.closing(open_store(url, self.settings)))
        database = self.store.database
        self.redis, self.keys, self.keys_of = database.redis, database.keys, database.keys_of
        self.partitions, self.cluster = database.partitions, database.cluster
        self.client = self.exits.enter_context(
            BlockingClient(url, namespace=self.namespace, timeout=90)
        )
        self.flags = ["--redis", url, "--namespace", self.namespace]
        if self.settings.archive:
            self.flags += ["--archive", self.settings.archive]
        self._numbers = itertools.count()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.exits.close()

    def changed(self, **settings):
        return dataclasses.replace(self.settings, **settings)

    def run(self, *kinds, **settings):
        """Start roles in this process. Closing what it returns stops them."""
        running = self.exits.enter_context(contextlib.ExitStack())
        running.roles = running.enter_context(
            in_threads(self.store, self.changed(**settings), kinds)
        )
        return running

    def spawn(self, role, *arguments, **options):
        log = self.folder / f"{role}-{next(self._numbers)}.log"
        process = Process(log, role, *self.flags, *arguments, **options)
        self.exits.callback(process.stop, signal.SIGKILL)
        return process

    def post(self, body, match="m", field="body"):
        """Put raw bytes, or a message, on a match's command stream."""
        body = body if isinstance(body, bytes) else json.dumps(body)
        return self.redis.xadd(self.keys_of(match).commands, {field: body})

    def bodies(self, stream):
        return [json.loads(fields[b"body"]) for _, fields in self.redis.xrange(stream)]

    def replies(self, name, count=1):
        stream = self.keys.replies(name)
        return until(lambda: len(found := self.bodies(stream)) >= count and found)

    def log(self, match):
        return self.store.events.log(match)

    def commits(self, match):
        return [json.loads(line) for line in self.log(match).commits]

    def owners(self, role="worker"):
        return [each.owners[role] for each in status_of(self.store).partitions]

    def projected(self):
        """Wait until the projections have caught up."""
        archive = self.store.archive

        def is_relayed():
            return not any(self.redis.exists(keys.endings) for keys in self.partitions)

        def is_projected():
            """An archive that is slow to answer counts as away, and its lag is then unknown."""
            status = status_of(self.store)
            return not (status.projection_lag or status.archive_away)

        def is_rated():
            is_copied = not self.store.results.after(archive.results.copied(), 1)
            return is_copied and not archive.ratings.is_behind()

        steps = (is_relayed, is_projected, is_rated)
        try:
            until(lambda: all(step() for step in steps))
        except AssertionError as error:
            error.add_note(f"{[(step.__name__, step()) for step in steps]} {status_of(self.store)}")
            raise

    def turns(self, match, seed=0):
        """Yield what a waiting seat observes, then make a random move for it, until the end."""
        whims = random.Random(seed)
        now = self.client.observe(match)
        while now.result is None:
            if not now.waiting:
                now = until(lambda: (n := self.client.observe(match)).status != "resolving" and n)
                continue
            seen = self.client.observe(match, now.waiting[0])
            if not seen.legal:
                now = seen
                continue
            yield seen
            now = self.client.send(
                match, whims.choice(seen.legal), seat=seen.seat, expect=seen.version
            )
            if now.error and now.error.code not in ("stale", "match_over"):
                raise RefusedError(now.error)

    def finish(self, match, seed=0):
        for _ in self.turns(match, seed):
            pass
        return self.client.observe(match)

    def quick_match(self, match, seats=({}, {}), **fields):
        """A whole match of plain tiles, which has no timed effect."""
        self.client.create(match, "tiles", seats, options={"abilities": False}, **fields)
        return self.finish(match)
