"""A Cluster whose nodes freeze, die and take slots from one another."""

import itertools
import json

import httpx
import pytest
import redis

from tests.support.servers import PASSWORDS, turnlog
from tests.support.service import Service
from tests.support.topologies import Cluster
from tests.support.waiting import until
from turnlog.client import BlockingClient
from turnlog.launch.embedded import free_port
from turnlog.roles.effects import Effects
from turnlog.roles.projector import Projector
from turnlog.roles.worker import Worker
from turnlog.store.errors import STORE_ERRORS
from turnlog.store.operations.status import status_of

pytestmark = pytest.mark.full

KEEP = {"type": "KeepHand"}


def matches_on(node, cluster, service):
    names = (f"m{number}" for number in itertools.count())
    return (name for name in names if cluster.owner_of(service.keys_of(name).commands) is node)


def gateway_of(service):
    address = f"127.0.0.1:{free_port()}"
    process = service.spawn("gateway", "--http", address)
    until(lambda: "started" in process.said())
    http = httpx.Client(base_url=f"http://{address}", trust_env=False, timeout=60)
    return service.exits.enter_context(http)


def set_node_timeout(nodes, milliseconds):
    for node in nodes:
        node.redis.config_set("cluster-node-timeout", milliseconds)


def test_the_client_the_gateway_and_the_roles_follow_a_frozen_primarys_failover(tmp_path):
    with (
        Cluster(tmp_path, replicated=True) as cluster,
        Service(cluster.url, tmp_path, namespace="turnlog") as service,
    ):
        client, http = service.client, gateway_of(service)
        for role in ("worker", "effects", "projector"):
            service.spawn(role)
        frozen = cluster.owner_of(service.keys.meta)
        others = [node for node in cluster.nodes if node is not frozen]
        stuck, *healthy = (next(matches_on(node, cluster, service)) for node in (frozen, *others))
        for match in (stuck, *healthy):
            client.create(match, "tiles")
        next(updates := client.follow(stuck))
        survivors = [*others, *cluster.replicas.values()]
        set_node_timeout(survivors, 600_000)
        with cluster.frozen(frozen):
            assert http.get(f"/api/matches/{stuck}").status_code == 503
            set_node_timeout(survivors, 2000)
            until(lambda: cluster.replicas[frozen].redis.info()["role"] == "master")
            assert client.send(stuck, KEEP, seat=0).ok
            assert next(updates).version == 2
            for match in (stuck, *healthy):
                until(lambda match=match: http.get(f"/api/matches/{match}").status_code == 200)
            assert service.finish(stuck).status == "finished"
            assert client.query("GetStats")


@pytest.mark.parametrize("number", range(3))
def test_matches_on_healthy_nodes_go_on_while_a_primary_is_frozen(tmp_path, number):
    with (
        Cluster(tmp_path) as cluster,
        Service(cluster.url, tmp_path, namespace="turnlog", partitions=8) as service,
    ):
        set_node_timeout(cluster.nodes, 600_000)
        client, http = service.client, gateway_of(service)
        service.spawn("worker")
        matches = [next(matches_on(node, cluster, service)) for node in cluster.nodes]
        for match in matches:
            client.create(match, "tiles")
        stuck = matches.pop(number)
        with cluster.frozen(cluster.nodes[number]):
            assert http.get(f"/api/matches/{stuck}").status_code == 503
            for match in matches:
                assert client.send(match, KEEP, seat=0).ok
                assert http.get(f"/api/matches/{match}").status_code == 200
        assert client.send(stuck, KEEP, seat=0).ok


def test_a_client_is_answered_through_the_node_that_it_sends_to(tmp_path):
    with Cluster(tmp_path) as cluster, Service(cluster.url, tmp_path, partitions=16) as service:
        service.run(Worker)
        for node in cluster.nodes:
            service.client.create(match := next(matches_on(node, cluster, service)), "tiles")
            streams = node.redis.keys(service.keys.replies("*"))
            [(_, reply)] = [entry for each in streams for entry in node.redis.xrange(each)]
            assert json.loads(reply[b"body"])["match"] == match


def test_a_silent_node_is_refused_at_once_and_used_again_when_it_thaws(tmp_path):
    with Cluster(tmp_path) as cluster, Service(cluster.url, tmp_path, partitions=16) as service:
        set_node_timeout(cluster.nodes, 600_000)
        stuck, healthy = (next(matches_on(node, cluster, service)) for node in cluster.nodes[:2])
        head = service.store.events.head
        with cluster.frozen(cluster.nodes[0]):
            with pytest.raises(STORE_ERRORS):
                head(stuck)
            with pytest.raises(redis.ConnectionError, match="does not answer"):
                head(stuck)
            assert head(healthy) is None
        service.run(Worker)
        assert service.client.create(stuck, "tiles").head == head(stuck)


def test_a_slot_moves_to_a_new_node_with_pauses_and_no_match_is_blamed(tmp_path):
    with Cluster(tmp_path) as cluster, Service(cluster.url, tmp_path) as service:
        roles = service.run(Worker, Effects, Projector).roles
        keys = service.keys_of("m")
        service.client.create("m", "tiles")
        new = cluster.grow(tmp_path / "new")

        def read_and_wait_for_the_roles_to_meet_the_move():
            assert len(service.store.events.lines("m", 0)) == 2
            service.post({"id": "o", "match": "m", "command": {"type": "Observe"}})
            before = redirections()
            until(lambda: redirections() > before + 20)

        def redirections():
            counts = cluster.owner_of(keys.log("m")).redis.info("errorstats")
            return sum(
                counts.get(f"errorstat_{c}", {"count": 0})["count"] for c in ("ASK", "TRYAGAIN")
            )

        cluster.move(keys.log("m"), read_and_wait_for_the_roles_to_meet_the_move, target=new)
        assert service.finish("m").status == "finished"
        service.projected()
        assert new.redis.exists(keys.log("m"))
        until(lambda: not any(role.health.problem() for role in roles))
        assert not any(status_of(service.store).set_aside.values())


def test_timers_go_on_while_their_slot_moves(tmp_path):
    with Cluster(tmp_path) as cluster, Service(cluster.url, tmp_path) as service:
        service.run(Worker, Effects)
        names = (f"m{number}" for number in itertools.count())

        def run_a_clock_out():
            service.client.create(match := next(names), "tiles", clock={"move_seconds": 1})
            until(lambda: service.client.observe(match).result)

        run_a_clock_out()
        cluster.move(service.keys.dramatiq, run_a_clock_out)
        run_a_clock_out()


@pytest.mark.parametrize("fate", ["dead", "frozen"])
def test_everything_starts_from_a_url_whose_first_node_is_gone(tmp_path, fate):
    with Cluster(tmp_path) as cluster:
        gone = cluster.grow(tmp_path / "gone")
        url = f"redis://turnlog:{PASSWORDS['turnlog']}@{gone.address},{cluster.nodes[1].address}"
        if fate == "dead":
            gone.kill()
        with cluster.frozen(gone), Service(url, tmp_path) as service:
            for role in ("worker", "effects", "projector"):
                service.spawn(role)
            http = gateway_of(service)
            service.client.create("m", "tiles")
            assert http.get("/api/matches/m").status_code == 200
            assert turnlog("abort", "m", *service.flags).returncode == 0
            assert "partitions" in turnlog("status", "--json", *service.flags).stdout


def test_a_user_who_may_not_ask_for_the_slots_is_told_so(tmp_path):
    with Cluster(tmp_path) as cluster:
        cluster.nodes[0].redis.execute_command("ACL", "SETUSER", "turnlog", "-cluster|slots")
        done = turnlog("worker", "--redis", cluster.url)
        assert (done.returncode, "cluster|slots" in done.stderr) == (2, True)
        with pytest.raises(redis.exceptions.NoPermissionError), BlockingClient(cluster.url):
            pass
