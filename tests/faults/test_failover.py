"""Failovers, with matches in play."""

import asyncio
import contextlib
import itertools
import json
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.faults.harness import Players, check
from tests.support.games import SHIPPED
from tests.support.servers import Server, turnlog
from tests.support.service import Service
from tests.support.topologies import REPLICATING, Cluster, Sentinels, replica_of
from tests.support.waiting import until
from turnlog.client import Client
from turnlog.launch.roles import new_role
from turnlog.roles.archiver import Archiver
from turnlog.roles.effects import Effects
from turnlog.roles.projector import Projector
from turnlog.roles.worker import Worker
from turnlog.store.operations.status import status_of

KEEP, RESIGN = {"type": "KeepHand"}, {"type": "Resign"}
SEATS = [{"player": "a"}, {"player": "b"}]


@contextlib.contextmanager
def under_load(service):
    """Matches of every game are played throughout, and every promise is checked afterwards."""
    done, crowd = threading.Event(), []

    async def play():
        async with Client(service.url, namespace=service.namespace, timeout=120) as client:
            crowd.append(players := Players(client, 1, SHIPPED))
            await asyncio.gather(*(players.keep_playing(done.is_set) for _ in range(12)))

    def more_play():
        goal = crowd[0].commands + 200
        until(lambda: crowd[0].commands > goal or playing.done())

    for role in ("worker", "worker", "effects", "projector"):
        service.spawn(role)
    with ThreadPoolExecutor() as pool:
        playing = pool.submit(asyncio.run, play())
        try:
            until(lambda: crowd and crowd[0].commands > 200)
            yield more_play
            more_play()
        finally:
            done.set()
        playing.result()
    until(lambda: not service.store.confirm())
    check(service, crowd[0])


@pytest.mark.full
def test_a_resharding_loses_and_doubles_nothing(tmp_path):
    with (
        Cluster(tmp_path) as cluster,
        Service(cluster.url, tmp_path) as service,
        under_load(service) as more_play,
    ):
        until(lambda: service.redis.exists(service.keys.results))
        for key in (*(keys.commands for keys in service.partitions), service.keys.results):
            cluster.move(key, meanwhile=lambda: threading.Event().wait(0.05))
            more_play()


@pytest.mark.full
def test_a_planned_failover_by_sentinel_loses_nothing_by_default(tmp_path):
    with (
        Sentinels(tmp_path) as servers,
        Service(servers.url, tmp_path) as service,
        under_load(service),
    ):
        servers.sentinel.redis.execute_command("SENTINEL", "FAILOVER", "main")
        until(lambda: servers.primary_port() == servers.replicas[0].port)


@pytest.mark.full
@pytest.mark.parametrize("replicas", [None, 1])
def test_killing_the_primary_behind_sentinel_loses_nothing(tmp_path, replicas):
    with (
        Sentinels(tmp_path, replicas=2) as servers,
        Service(servers.url, tmp_path, replicas=replicas) as service,
        under_load(service),
    ):
        servers.fail_over()


@pytest.mark.full
@pytest.mark.parametrize("planned", [True, False])
def test_a_failover_on_a_cluster_loses_nothing(tmp_path, planned):
    with (
        Cluster(tmp_path, replicated=True) as cluster,
        Service(cluster.url, tmp_path) as service,
        under_load(service),
    ):
        primary = cluster.owner_of(service.partitions[0].commands)
        replica = cluster.replicas[primary]
        cluster.ask(replica, "FAILOVER") if planned else primary.kill()
        until(lambda: replica.redis.info()["role"] == "master")
        if not planned:
            primary.start()


@pytest.mark.full
def test_a_cluster_keeps_a_result_in_the_outbox_until_a_replica_has_its_entry(tmp_path):
    with Cluster(tmp_path, replicated=True) as cluster, Service(cluster.url, tmp_path) as service:
        [worker] = service.run(Worker).roles
        primary = cluster.owner_of(service.keys.results)
        names = (f"m{number}" for number in itertools.count())
        match = next(m for m in names if cluster.owner_of(service.keys_of(m).endings) != primary)
        service.client.create(match, "tiles")
        with cluster.frozen(cluster.replicas[primary]):
            service.post({"id": "r", "match": match, "seat": 0, "command": RESIGN}, match)
            until(lambda: service.bodies(service.keys.results))
            assert "replicas" in until(worker.health.problem)
            assert service.redis.hexists(service.keys_of(match).endings, match)
        until(lambda: not service.redis.exists(service.keys_of(match).endings))
        assert [each["match"] for each in service.bodies(service.keys.results)] == [match]


@contextlib.contextmanager
def replicated(topology, folder):
    """Yields a URL, and a function that gives the primary and the replica that hold a key."""
    if topology == "cluster":
        with Cluster(folder, replicated=True) as cluster:
            yield cluster.url, lambda key: (n := cluster.owner_of(key), cluster.replicas[n])
    elif topology == "sentinel":
        with Sentinels(folder) as servers:
            yield servers.url, lambda _: (servers.primary, servers.replicas[0])
    else:
        with Server(folder / "one", *REPLICATING) as one, replica_of(one, folder / "two") as two:
            yield one.url, lambda _: (one, two)


@pytest.mark.parametrize(
    "topology", ["one", *(pytest.param(n, marks=pytest.mark.full) for n in ("sentinel", "cluster"))]
)
def test_by_default_a_silent_replica_holds_replies_back_until_it_is_dropped(tmp_path, topology):
    with replicated(topology, tmp_path) as (url, holding), Service(url, tmp_path) as service:
        [worker] = service.run(Worker).roles
        service.client.create("m", "tiles")
        primary, replica = holding(service.keys_of("m").commands)
        assert not any("replica" in note for note in status_of(service.store).notes)
        replica.process.send_signal(signal.SIGSTOP)
        service.post({"id": "r", "match": "m", "seat": 0, "reply_to": "me", "command": RESIGN})
        assert "replicas" in until(worker.health.problem)
        assert primary.redis.llen(service.keys_of("m").log("m")) == 3
        assert service.bodies(service.keys.replies("me")) == []
        replica.kill()
        assert service.replies("me")[0]["ok"]
        assert any("failover would lose" in note for note in status_of(service.store).notes)


def test_a_replica_counts_from_the_moment_that_it_connects(tmp_path):
    with Server(tmp_path / "one", *REPLICATING) as one, Service(one.url, tmp_path) as service:
        worker = new_role(Worker, service.store, service.settings)
        [lane] = worker.lanes
        worker.keep_leases()
        lane.serve()
        with replica_of(one, tmp_path / "two") as two:
            until(lambda: one.redis.info()["slave0"]["state"] == "online")
            two.process.send_signal(signal.SIGSTOP)
            create = {"type": "CreateMatch", "game": "tiles", "seats": [{}, {}]}
            service.post({"id": "c", "match": "m", "reply_to": "me", "command": create})
            for _ in range(3):
                worker.turn(worker.keep_leases)
                worker.turn(lane.serve)
            assert "replicas" in worker.health.problem()
            assert service.bodies(service.keys.replies("me")) == []


def test_with_replicas_0_nothing_waits_for_a_silent_one(tmp_path):
    with (
        replicated("one", tmp_path) as (url, holding),
        Service(url, tmp_path, replicas=0) as service,
    ):
        holding(None)[1].process.send_signal(signal.SIGSTOP)
        service.run(Worker, Projector)
        assert service.quick_match("m").status == "finished"
        assert service.client.export("m")


@pytest.mark.full
def test_while_the_replicas_are_away_nothing_is_shown_and_nobody_forfeits(tmp_path):
    with (
        Server(tmp_path / "primary", *REPLICATING) as primary,
        replica_of(primary, tmp_path / "replica") as replica,
        Service(primary.url, tmp_path, replicas=1) as service,
    ):
        [worker, *_] = service.run(Worker, Effects, Projector).roles
        service.client.create("m", "tiles")
        [deadline, _] = service.client.create(
            "clocked", "tiles", clock={"move_seconds": 3}
        ).deadlines
        replica.process.send_signal(signal.SIGSTOP)
        service.post({"id": "r", "match": "m", "seat": 0, "reply_to": "me", "command": RESIGN})
        query = '{"id":"q","reply_to":"me","query":{"type":"ExportMatch","match":"m"}}'
        until(lambda: len(service.commits("m")) == 2)
        service.redis.xadd(service.keys.queries, {"body": query})
        assert "replicas" in until(worker.health.problem)
        replica.kill()
        until(lambda: "0 of the 1 replicas" in turnlog("status", *service.flags).stdout)
        until(lambda: service.store.clock.now() > deadline)
        shown = [service.keys.replies("me"), service.keys.results]
        assert [service.bodies(stream) for stream in shown] == [[], []]
        assert {each["version"] for each in service.bodies(service.keys_of("m").feed)} == {1}
        replica.start()
        assert [reply["ok"] for reply in service.replies("me", 2)] == [True, True]
        assert service.client.send("m", RESIGN, seat=0, id="r").version == 2
        assert [
            e["version"] for e in service.bodies(service.keys_of("m").feed) if e["match"] == "m"
        ] == [1, 2]
        assert (
            until(lambda: service.commits("clocked")[1:])[0]["command"]["type"] == "RestartClocks"
        )


@pytest.fixture
def alone(tmp_path):
    with Server(tmp_path / "server") as server, Service(server.url, tmp_path) as service:
        yield server, service


def test_a_lost_ending_that_only_the_results_stream_knows_of_closes_its_match(alone):
    server, bare = alone
    with bare.run(Worker):
        kept = bare.client.create("m", "tiles")
        put_back = saved(server, bare.keys_of("m"))
        bare.client.send("m", RESIGN, seat=0)
        until(lambda: bare.redis.exists(bare.keys.results))
    put_back()
    bare.run(Worker)
    assert bare.client.send("m", KEEP, seat=0).error.code == "match_over"
    assert bare.log("m").verify([kept.head]).result.reason == "aborted"


@pytest.mark.full
@pytest.mark.parametrize("has_left_redis", [False, True])
def test_a_lost_ending_that_the_archive_has_halts_the_roles_and_is_recovered(alone, has_left_redis):
    server, bare = alone
    with bare.run(Worker, Projector):
        kept = bare.client.create("m", "tiles", SEATS)
        bare.projected()
        put_back = saved(server, bare.keys_of("m"))
        ending = bare.client.send("m", RESIGN, seat=0)
        bare.projected()
    if has_left_redis:
        with bare.run(Archiver, archive_after_seconds=0):
            until(lambda: bare.store.events.archived(["m"]))
    put_back()
    refused = turnlog("worker", *bare.flags)
    assert (refused.returncode, "turnlog recover" in refused.stderr) == (2, True)
    ends_truly_once_recovered(bare, kept, ending)


def saved(server, keys):
    """Returns a function that puts one partition back as it is now, as a Cluster's failover may."""
    redis, pattern = server.redis, keys.named("*")
    dumps = {key: redis.dump(key) for key in redis.scan_iter(pattern) if redis.pttl(key) == -1}

    def put_back():
        redis.delete(*redis.scan_iter(pattern))
        for key, dump in dumps.items():
            redis.restore(key, 0, dump)

    return put_back


def ends_truly_once_recovered(service, kept, ending):
    def recovered():
        done = turnlog("recover", "--json", *service.flags)
        assert done.returncode == 0 or "running" in done.stderr, done.stderr  # Leases run out.
        return done.stdout

    report, client = json.loads(until(recovered)), service.client
    assert (report["matches"], report["lost"], report["rolled_back"]) == (1, [], [])
    service.run(Worker, Projector)
    assert client.send("m", KEEP, seat=1).error.code == "match_over"
    assert client.observe("m").head == ending.head
    assert service.log("m").verify([kept.head, ending.head]).result.reason == "resigned"
    service.projected()
    assert [each["head"] for each in service.bodies(service.keys.results)] == [ending.head]
    assert client.query("GetStats")["games"][0]["endings"] == {"resigned": 1}
    assert {each["matches"] for each in client.query("GetRatings")["ratings"]} == {1}


@pytest.mark.full
def test_play_goes_on_through_a_failover_while_the_archive_is_away(tmp_path):
    with Sentinels(tmp_path) as servers, Service(servers.url, tmp_path, archive=None) as service:
        with service.run(Worker):
            service.client.create("m", "tiles")
            until(lambda: servers.replicas[0].redis.hexists(service.keys.archive, "compared"))
        (tmp_path / "archive").rename(tmp_path / "away")
        servers.fail_over()
        service.run(Worker)
        assert service.client.send("m", RESIGN, seat=0).ok


def lose_an_ending(servers, service):
    """Returns the last reply that the replica has, and the ending, which it lacks."""
    client = service.client
    client.create("m", "tiles", SEATS)
    kept = client.send("m", KEEP, seat=0, id="kept")
    until(lambda: servers.replicas[0].redis.llen(service.keys_of("m").log("m")) == 3)
    # Sentinel never promotes a replica that was cut off for ten times this before the crash was
    # noticed. On a busy machine it may notice 30 s late, since it pauses after being starved.
    servers.sentinel.redis.sentinel_set("main", "down-after-milliseconds", 6000)
    # The replica can no longer log in, so the ending never reaches it.
    servers.primary.redis.execute_command("ACL", "SETUSER", "replica", "off")
    servers.primary.redis.client_kill_filter(_type="replica")
    return kept, client.send("m", RESIGN, seat=0, id="lost")


@pytest.mark.full
def test_a_crash_that_loses_what_the_archive_has_halts_the_running_roles(tmp_path):
    with Sentinels(tmp_path) as servers, Service(servers.url, tmp_path) as service:
        roles = [service.spawn(role) for role in ("worker", "effects", "projector")]
        service.client.query("GetStats")
        kept, ending = lose_an_ending(servers, service)
        service.projected()
        servers.fail_over()
        for role in roles:
            assert (role.popen.wait(60), "turnlog recover" in role.said()) == (2, True)
        ends_truly_once_recovered(service, kept, ending)


@pytest.mark.full
def test_a_crash_with_no_replica_connected_may_lose_the_last_writes_and_nothing_else(tmp_path):
    with Sentinels(tmp_path) as servers, Service(servers.url, tmp_path) as service:
        for role in ("worker", "effects"):  # With no projector yet, the archive learns nothing.
            service.spawn(role)
        client, (kept, lost) = service.client, lose_an_ending(servers, service)
        servers.fail_over()
        service.spawn("projector")
        assert (client.observe("m").status, client.observe("m").head) == ("playing", kept.head)
        assert client.send("m", KEEP, seat=0, id="kept").head == kept.head
        head = service.finish("m").head
        service.store.confirm()
        assert service.log("m").verify([kept.head, head]).ok
        assert not service.log("m").verify([lost.head]).ok
        service.projected()
        assert [each["head"] for each in service.bodies(service.keys.results)] == [head]
        assert client.query("GetStats")["games"][0]["endings"] == {"board_full": 1}
        assert {each["matches"] for each in client.query("GetRatings")["ratings"]} == {1}
