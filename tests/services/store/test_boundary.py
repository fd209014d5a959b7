"""Whatever goes wrong inside a call to the server is the store's error, and no match's."""

import pytest
import redis
import redis.asyncio

from tests.support.servers import Server
from tests.support.service import Service
from tests.support.waiting import until
from turnlog.roles.worker import Worker
from turnlog.runtime.guard import guarded
from turnlog.store.errors import STORE_ERRORS, is_items_fault

CALLS = {
    "command": lambda store: store.events.head("m"),
    "script": lambda store: store.events.load(["m"]),
    "pipeline": lambda store: store.events.spans({"m": (0, 1)}),
    "stream": lambda store: store.commands.read({0: b""}),
    "channel": lambda store: store.timers.wakeup().wait(1),
}


def failing(kind):
    def fail(*_, **__):
        raise kind("a fault in the library")

    return fail


@pytest.mark.parametrize("call", CALLS)
@pytest.mark.parametrize("method", ["connect", "send_packed_command", "read_response"])
def test_an_error_of_any_type_in_the_library_is_the_stores(bare, monkeypatch, call, method):
    for kind in (AttributeError, ValueError, OSError):
        with monkeypatch.context() as patch:
            patch.setattr(redis.connection.AbstractConnection, method, failing(kind))
            with pytest.raises(STORE_ERRORS) as failure:
                CALLS[call](bare.store)
        assert not is_items_fault(failure.value)


def test_a_slow_server_is_not_taken_for_a_game_that_overran(tmp_path):
    with Server(tmp_path) as server, Service(server.url, tmp_path) as service:
        server.redis.client_pause(2000)
        with pytest.raises(STORE_ERRORS) as failure, guarded(0.01):
            service.store.events.lines("m", 0)
        assert not is_items_fault(failure.value)


def test_the_client_names_a_fault_in_the_library_and_outlives_it(bare, monkeypatch):
    bare.run(Worker)
    bare.client.create("m", "tiles")
    with monkeypatch.context() as patch:
        patch.setattr(
            redis.asyncio.connection.AbstractConnection, "read_response", failing(KeyError)
        )
        until(lambda: "KeyError" in bare.client._client._connection.problems.get("receive", ""))
    assert bare.client.observe("m").version == 1
