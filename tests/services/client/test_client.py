import asyncio
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.servers import Server
from tests.support.service import Service
from tests.support.waiting import until
from turnlog.client import BlockingClient, Client, requests
from turnlog.client.follower import Follower
from turnlog.errors import TurnlogError
from turnlog.roles.worker import Worker

KEEP = {"type": "KeepHand"}


async def test_many_commands_may_be_in_flight_at_once(service):
    async with Client(service.url, namespace=service.namespace) as client:
        replies = await asyncio.gather(*(client.create(f"m{n}", "tiles") for n in range(40)))
        assert [reply.match for reply in replies] == [f"m{n}" for n in range(40)]
        twice = await asyncio.gather(*(client.send("m0", KEEP, seat=0, id="x") for _ in range(2)))
        assert [reply.version for reply in twice] == [2, 2]


async def test_a_request_that_gets_no_reply_is_resent_under_its_id_and_times_out(bare, monkeypatch):
    monkeypatch.setattr(requests, "RESEND_SECONDS", 0.01)
    async with Client(bare.url, namespace=bare.namespace, timeout=4) as client:
        with pytest.raises(TimeoutError, match="may still apply"):
            await client.create("m", "tiles")
    sent = bare.bodies(bare.keys_of("m").commands)
    assert len(sent) > 1
    assert all(each == sent[0] for each in sent)


async def test_a_namespace_that_was_never_set_up_is_named(server):
    with pytest.raises(TurnlogError, match="nowhere"):
        await Client(server.url, namespace="turnlog:nowhere").__aenter__()


@pytest.mark.parametrize("views", [True, False])
async def test_following_gives_every_event_once_even_across_gaps(service, monkeypatch, views):
    put = Follower.put
    lossy = lambda self, update: (update and update.version == 5) or put(self, update)  # noqa: E731
    monkeypatch.setattr(Follower, "put", lossy)
    async with Client(service.url, namespace=service.namespace) as client:
        await client.create("m", "tiles")
        updates = client.follow("m", views=views)
        events = (await anext(updates)).events
        playing = asyncio.create_task(asyncio.to_thread(service.finish, "m"))
        async for update in updates:
            events += update.events
        assert update.head == (await playing).head
        assert events == (await client.observe("m", since=0)).events


def test_the_client_and_the_worker_carry_on_after_a_restart(tmp_path, capsys):
    with (
        Server(tmp_path / "server") as server,
        Service(server.url, tmp_path) as service,
    ):
        service.run(Worker)
        service.client.create("m", "tiles")
        updates = service.client.follow("m")
        assert next(updates).version == 1
        server.kill()
        until(lambda: "waiting for the server" in "".join(capsys.readouterr()))
        server.start()
        assert service.client.send("m", KEEP, seat=0).version == 2
        assert next(updates).version == 2
        updates.close()
    assert "waiting for the server" not in "".join(capsys.readouterr())


def test_closing_a_blocking_client_releases_the_threads_that_wait_on_it(service):
    service.client.create("m", "tiles")
    with ThreadPoolExecutor() as pool:
        with BlockingClient(service.url, namespace=service.namespace) as client:
            updates = client.follow("m")
            next(updates)
            waiting = pool.submit(next, updates)
        assert isinstance(waiting.exception(), ConnectionError)
    with pytest.raises(ConnectionError):
        client.observe("m")


def test_replies_that_have_been_read_are_freed(service, monkeypatch):
    monkeypatch.setattr(requests, "TRIM_BYTES", 0)
    service.quick_match("m")
    stream = service.keys.replies(service.client._client._requests.reply_to)
    assert service.redis.xlen(stream) <= 2


def test_replies_are_read_from_a_stream_that_starts_again_with_lower_ids(service):
    service.client.create("m", "tiles")
    for name in service.client._client._requests._names:
        service.redis.xadd(service.keys.replies(name), {"body": "{}"}, id=f"{2**50}-0")
    service.client.observe("m")
    for name in service.client._client._requests._names:
        service.redis.delete(service.keys.replies(name))
    assert service.client.observe("m").version == 1


def test_an_export_of_many_pages_is_the_whole_log(service, monkeypatch):
    service.quick_match("m")
    whole, query = service.client.export("m"), Client.query

    def three_lines(client, type, **fields):
        return query(client, type, limit=3, **fields)

    monkeypatch.setattr(Client, "query", three_lines)
    assert service.client.export("m") == whole
    assert whole.count(b"\n") == len(service.log("m").lines()) > 6
