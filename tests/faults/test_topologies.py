"""Failover and resharding, with matches in play."""

import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.faults.harness import Players, check
from tests.support.games import SHIPPED
from tests.support.service import Service
from tests.support.topologies import Cluster, Sentinels
from tests.support.waiting import until
from turnlog.client import Client

pytestmark = pytest.mark.full


def start_roles(service):
    for role in ("worker", "worker", "effects", "projector"):
        service.spawn(role)


def test_a_resharding_loses_and_doubles_nothing(tmp_path):
    done, crowd = threading.Event(), []

    async def play(service):
        async with Client(service.url, namespace=service.namespace, timeout=120) as client:
            crowd.append(players := Players(client, 1, SHIPPED))
            await asyncio.gather(*(players.keep_playing(done.is_set) for _ in range(12)))

    def more_play():
        goal = crowd[0].commands + 100
        until(lambda: crowd[0].commands > goal or playing.done())

    with (
        Cluster(tmp_path) as cluster,
        Service(cluster.url, tmp_path) as service,
        ThreadPoolExecutor() as pool,
    ):
        start_roles(service)
        playing = pool.submit(asyncio.run, play(service))
        try:
            until(lambda: crowd and service.redis.exists(service.keys.results))
            for key in (
                *(keys.commands for keys in service.partitions),
                service.keys.results,
            ):
                cluster.move(key, meanwhile=lambda: done.wait(0.05))
                more_play()
        finally:
            done.set()
        playing.result()
        check(service, crowd[0])


def test_a_failover_may_lose_the_last_writes_and_nothing_else(tmp_path):
    with Sentinels(tmp_path) as servers, Service(servers.url, tmp_path) as service:
        start_roles(service)
        client, resign = service.client, {"type": "Resign"}
        client.create("m", "tiles", [{"player": "a"}, {"player": "b"}])
        kept = client.send("m", {"type": "KeepHand"}, seat=0, id="kept")
        until(lambda: servers.replica.redis.llen(service.keys_of("m").log("m")) == 3)
        # The replica can no longer log in, so the ending never reaches it.
        servers.primary.redis.execute_command("ACL", "SETUSER", "admin", "-psync", "-sync")
        servers.primary.redis.client_kill_filter(_type="replica")
        lost = client.send("m", resign, seat=0, id="lost")
        service.projected()
        servers.fail_over()
        assert (client.observe("m").status, client.observe("m").head) == ("playing", kept.head)
        assert client.send("m", {"type": "KeepHand"}, seat=0, id="kept").head == kept.head
        head = service.finish("m").head
        assert service.log("m").verify([kept.head, head]).ok
        assert not service.log("m").verify([lost.head]).ok
        service.projected()
        assert [each["head"] for each in service.bodies(service.keys.results)] == [head]
        assert client.query("GetStats")["games"][0]["endings"] == {"board_full": 1}
        assert {each["matches"] for each in client.query("GetRatings")["ratings"]} == {1}
