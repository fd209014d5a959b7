"""Updates are pushed to those who follow a match, and are not stored."""

import asyncio
import json

import pytest
import redis

from tests.support.servers import Server
from tests.support.service import Service
from tests.support.waiting import until
from turnlog.client import BlockingClient, Client
from turnlog.roles.worker import Worker
from turnlog.store.server.connection import connect_async, is_cluster
from turnlog_domain.kernel.match.aggregate import Match

KEEP = {"type": "KeepHand"}


@pytest.fixture
def counted(monkeypatch):
    """The seat of each view that the worker builds."""
    built, views = [], Match.views
    monkeypatch.setattr(Match, "views", lambda *a: built.extend(a[1]) or views(*a))
    return built


def test_each_update_is_what_observe_gives_at_that_version(service):
    service.client.create("m", "tiles", options={"abilities": False})
    followers = {seat: service.client.follow("m", seat) for seat in (None, 0, 1)}
    for turn in service.turns("m"):
        for seat, updates in followers.items():
            update, seen = next(updates), service.client.observe("m", seat, turn.version - 1)
            for field in ("head", "waiting", "view", "legal", "prompt", "events", "seats"):
                assert getattr(update, field) == getattr(seen, field)
    assert [next(updates).status for updates in followers.values()] == ["finished"] * 3


def test_listeners_are_found_among_more_channels_than_lua_can_unpack(service):
    service.client.create("m", "tiles")
    next(updates := service.client.follow("m", 1))
    asked = [("m", seat) for seat in reversed(range(9000))]
    assert service.store.listeners.among(asked) == {"m": [1]}
    updates.close()


async def test_a_view_is_built_once_for_all_its_followers_and_not_for_nobody(service, counted):
    async with Client(service.url, namespace=service.namespace) as client:
        await client.create("m", "tiles")
        followers = [client.follow("m", 1) for _ in range(20)]
        await asyncio.gather(*map(anext, followers))
        counted.clear()
        await client.send("m", KEEP, seat=0)
        assert {each.version for each in await asyncio.gather(*map(anext, followers))} == {2}
        assert counted == [1]
        for each in followers:
            await each.aclose()
        await asyncio.to_thread(until, lambda: not service.store.listeners.among([("m", 1)]))
        await client.send("m", KEEP, seat=1)
        counted.clear()
        await client.send("m", {"type": "Resign"}, seat=1)
        assert counted == []


async def test_a_burst_of_updates_leaves_the_server_before_any_of_it_is_handled(bare):
    """The server hangs up on a subscriber that lets updates pile up there."""
    channel, update = bare.store.database.partitions[0].updates(0, "m"), bytes(1 << 20)
    async with await connect_async(bare.url) as client:
        if is_cluster(client):
            link = client.get_node_from_key(channel).acquire_connection()
        else:
            link = await client.connection_pool.get_connection()
        await link.send_command("SSUBSCRIBE", channel)
        await link.read_response()
        for _ in range(24):
            assert bare.redis.spublish(channel, update) == 1
        await asyncio.to_thread(until, lambda: len(link._reader._buffer) > 24 * len(update))
        for _ in range(24):
            assert (await link.read_response())[2] == update


def test_a_new_worker_goes_on_pushing_to_those_who_were_following(bare, counted):
    with bare.run(Worker):
        bare.client.create("m", "tiles")
        next(updates := bare.client.follow("m", 1))
    bare.run(Worker)
    counted.clear()
    bare.client.send("m", KEEP, seat=0)
    assert (next(updates).prev is not None, counted) == (True, [1])


class TestUnderTheShippedUsers:
    @pytest.fixture
    def secured(self, tmp_path):
        with (
            Server(tmp_path / "server") as server,
            Service(server.url, tmp_path, namespace="turnlog") as service,
        ):
            service.run(Worker)
            service.client.create("m", "tiles")
            service.server = server
            yield service

    def test_the_documented_channel_carries_updates_and_nothing_stores_them(self, secured):
        line = secured.server.login("integrator").connection_pool.get_connection()
        line.send_command(
            "SSUBSCRIBE", f"turnlog:{{{secured.store.partition_of('m')}}}:updates:1:m"
        )
        line.read_response()
        secured.post({"id": "o", "match": "m", "seat": 1, "command": {"type": "Observe"}})
        head = secured.client.send("m", KEEP, seat=0).head
        update = json.loads(line.read_response()[2])
        assert (update["head"], update["seat"], len(update["view"]["hand"])) == (head, 1, 6)
        [file] = secured.server.folder.glob("appendonlydir/*.incr.aof")
        assert b'"legal"' not in file.read_bytes()

    @pytest.mark.parametrize(
        ("user", "command"),
        [
            ("backup", "SSUBSCRIBE turnlog:{0}:updates:0:m"),
            ("integrator", "SPUBLISH turnlog:{0}:updates:0:m forged"),
            ("gateway", "SPUBLISH turnlog:{0}:updates:0:m forged"),
            ("gateway", "SSUBSCRIBE turnlog:wake:bots"),
        ],
    )
    def test_only_those_who_may_observe_can_listen_and_none_can_speak(self, secured, user, command):
        with pytest.raises(redis.exceptions.NoPermissionError):
            secured.server.login(user).execute_command(*command.split())

    @pytest.mark.parametrize("right", ["ssubscribe", "xlen", "xtrim"])
    def test_a_user_who_lacks_a_right_is_told_which_one(self, secured, right):
        secured.server.redis.execute_command(
            *["ACL", "SETUSER", "poor", "on", ">x", "~*", "&*", "+@all", f"-{right}"]
        )
        with BlockingClient(f"redis://poor:x@{secured.server.address}") as client:
            with pytest.raises(redis.exceptions.NoPermissionError, match=right):
                next(client.follow("m", 1))
            secured.server.redis.execute_command("ACL", "SETUSER", "poor", f"+{right}")
            assert next(client.follow("m", 1)).version == 1
            assert client._client.problem is None

    def test_an_integrator_frees_the_replies_that_it_has_read(self, secured, monkeypatch):
        monkeypatch.setattr("turnlog.client.requests.TRIM_BYTES", 0)
        with BlockingClient(secured.server.url_for("integrator")) as client:
            for _ in range(5):
                client.observe("m")
            assert secured.redis.xlen(secured.keys.replies(client._client._requests.reply_to)) <= 2
