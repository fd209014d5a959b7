"""Roles that are stepped by hand, on a clock that moves only when it is told to."""

import contextlib
import json
import tempfile
from random import Random
from unittest import mock

import redis

from tests.support.postgres import archive_of
from turnlog.operations.recover import recover
from turnlog.roles.effects import Effects
from turnlog.roles.projector import Projector
from turnlog.roles.worker import Worker
from turnlog.runtime.clock import ServerClock
from turnlog.runtime.settings import Place, Settings
from turnlog.store.store import Store

START = 4_102_444_800_000
"""The year 2100. It must be ahead of the real time, or the server would expire keys by itself."""


def commit(store, units):
    """The outcome of each unit of work, in their order."""
    units = list(units)
    return list(map(dict(store.commits.commit(units)).get, units))


class ManualClock(ServerClock):
    step = 0
    """How far the server's clock has been set from the true time."""

    def __init__(self, now=START):
        super().__init__()
        self.time = now

    def elapsed(self):
        return (self.time - START) / 1000

    def dictated(self):
        return self.time + self.step


@contextlib.contextmanager
def stepped_store(url, namespace, partitions):
    """A turn waits for a slow node of a Cluster, since a test gives it no second turn."""
    patient = mock.patch("turnlog.store.server.cluster.PATIENCE_SECONDS", None)
    with patient, tempfile.TemporaryDirectory() as folder:
        place = Place(archive_of(folder, namespace) or folder, is_given=True)
        options = {"clock": ManualClock(), "partitions": partitions, "archive": place}
        with contextlib.closing(Store(url, namespace, **options)) as store:
            store.archive.link.sql()  # A role would not wait long for it to be made.
            yield store


def snapshot_of(store, admin):
    return {key: admin.dump(key) for key in _keys_of(store, admin)}


def recover_from(snapshot, store, admin):
    """Put a snapshot in the place of all that Redis has, and recover, ten seconds from now."""
    admin.unlink(*_keys_of(store, admin))
    for key, value in snapshot.items():
        admin.restore(key, 0, value)
    store.clock.time += 10_000
    options = {"clock": store.clock, "archive": store.archive.link.place, "mending": "recover"}
    with contextlib.closing(
        Store(store.url, store.namespace, partitions=len(store.partitions), **options)
    ) as mender:
        return recover(mender, Settings(), int)


def _keys_of(store, admin):
    return [k for k in admin.scan_iter(f"{store.namespace}:*", 10_000) if b":lease:" not in k]


def bring_streams_to(time, database):
    """Make new entries of the command streams carry this time, which is ahead of the server's."""
    for keys in database.partitions:
        with contextlib.suppress(redis.ResponseError):  # Its ids are there already, or beyond.
            database.redis.xdel(
                keys.commands, database.redis.xadd(keys.commands, {"": ""}, id=time)
            )


class Stepped:
    """A worker, the effects role and a projector, and one match for them to serve."""

    def __init__(self, store, **settings):
        self.store, self.clock = store, store.clock
        random = Random(1)
        self.roles = [
            kind(store, self.clock, random, Settings(**settings))
            for kind in (Worker, Effects, Projector)
        ]

    def pass_time(self, millis):
        """Give every loop a turn for each fifth of a second."""
        for _ in range(millis // 200):
            self.skip(200)
            for role in self.roles:
                for loop in (role.keep_leases, *role.loops(), *role.errands()):
                    loop()

    def pass_time_with_a_gateway(self, millis):
        database = self.store.database
        for _ in range(millis // 1000):
            database.redis.set(database.keys.gateway_seen, self.clock.now())
            self.pass_time(1000)

    def skip(self, millis):
        """Move the clock on while no role runs."""
        self.clock.time += millis
        bring_streams_to(self.clock.dictated(), self.store.database)

    def commits(self, match="m"):
        return list(map(json.loads, self.store.events.log(match).commits))

    def send(self, name, seat, match="m", **command):
        """The command is queued now, and decided a fifth of a second later."""
        envelope = {"id": name, "match": match, "seat": seat, "reply_to": "me", "observe": True}
        self.store.commands.submit([(match, json.dumps(envelope | {"command": command}).encode())])
        self.pass_time(200)
        database = self.store.database
        [(_, fields)] = database.redis.xrevrange(database.keys.replies("me"), count=1)
        return json.loads(fields[b"body"])
