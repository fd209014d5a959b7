import contextlib
import json
import secrets
from random import Random

import pytest

from tests.support.oven import HostedOven
from tests.support.stepping import Stepped, stepped_store
from turnlog import catalog
from turnlog.protocol.envelopes import envelope_for
from turnlog.roles.archiver import Archiver
from turnlog.runtime.settings import Settings


@pytest.fixture(autouse=True)
def with_ovens(monkeypatch):
    """The one registration."""
    monkeypatch.setitem(catalog.KINDS, "oven", HostedOven)


class Installation(Stepped):
    """Roles that are stepped by hand, with one partition, and an ear on every channel."""

    def __init__(self, store):
        super().__init__(store)
        self.redis, self.keys = store.database.redis, store.database.partitions[0]
        self.settings = Settings(archive_after_seconds=0)
        [node] = store.database.primaries([0])
        self.worker, self.listener = self.roles[0], node.pubsub()
        self.pass_time(200)

    def post(self, stream, id, command, **fields):
        body = envelope_for(stream, id=id, command=command, reply_to="me", **fields)
        self.store.commands.submit([(stream, body)])

    def replies(self):
        found = self.redis.xrange(self.store.database.keys.replies("me"))
        return [json.loads(fields[b"body"]) for _, fields in found]

    def ask(self, stream, id, command, **fields):
        before = len(self.replies())
        self.post(stream, id, command, **fields)
        for _ in range(4):
            self.pass_time(200)
            if found := self.replies()[before:]:
                return found[0]
        raise AssertionError("no reply came")

    def listen(self, stream, audience):
        self.listener.ssubscribe(self.keys.updates(audience, stream))
        self.updates()

    def updates(self):
        """All that have come since the last call."""
        self.listener.ping()
        messages = []
        while (message := self.listener.get_message(timeout=30))["type"] != "pong":
            messages += [json.loads(message["data"])] if message["type"] == "smessage" else []
        return messages

    def forget(self):
        """As if another worker had taken over."""
        self.worker.turns.cache.live.clear()
        self.worker.turns.cache.ended.clear()

    def archive(self):
        assert Archiver(self.store, self.clock, Random(), self.settings).sweep(0) == 1
        self.forget()


@pytest.fixture
def install(server):
    with contextlib.ExitStack() as exits:

        def another():
            namespace = f"turnlog:{secrets.token_hex(4)}"
            store = exits.enter_context(stepped_store(server.url, namespace, 1))
            installation = Installation(store)
            exits.callback(installation.listener.close)
            return installation

        yield another
