"""The replicated Compose set-up keeps what it acknowledged, in whatever order its members start."""

import re
import shutil
import tarfile
from pathlib import Path

import pytest

from tests.released.make import GAMES
from tests.support.compose import SENTINELS, SERVERS, Compose
from tests.support.games import ROOT
from tests.support.servers import turnlog
from tests.support.service import Service
from tests.support.waiting import until
from turnlog.client import BlockingClient

pytestmark = pytest.mark.full

RELEASED = Path(__file__).with_name("43bf4ed")
DOCS = ROOT / "docs/deploying.md"


@pytest.fixture
def compose(tmp_path):
    with Compose(tmp_path) as compose:
        compose.load()
        yield compose


def up(compose):
    compose.start(*(name for name in SERVERS + SENTINELS if name not in compose.running))
    return compose.settled()


def write(compose, key):
    """Put a key on every running server."""
    assert compose.ask(compose.settled(), "SET", key, "kept")
    for name in compose.running.keys() & SERVERS:
        until(lambda name=name: compose.ask(name, "GET", key))


def fail_over(compose):
    compose.kill(compose.settled())
    write(compose, "after")
    return compose.settled()


def holders(compose, key):
    return {name for name in SERVERS if compose.ask(name, "GET", key)}


def test_a_stale_primary_and_a_stale_sentinel_that_start_first_do_not_take_over(compose):
    assert up(compose) == "redis"
    compose.kill("sentinel1")
    promoted = fail_over(compose)
    compose.kill(*compose.running)
    compose.start("redis", "sentinel1")
    assert until(lambda: compose.ask("redis", "ROLE"))[0] == "slave"
    named = until(lambda: compose.ask("sentinel1", "SENTINEL MASTER", "main"))
    assert named["ip"] == compose.addresses[promoted]
    assert up(compose) == promoted
    assert holders(compose, "after") == set(SERVERS)


def test_a_stale_replica_is_not_promoted_while_the_primary_is_slow_to_start(compose):
    up(compose)
    compose.kill("replica2")
    write(compose, "after")
    compose.kill(*compose.running)
    compose.start("replica2", *SENTINELS)
    decided = re.compile("no-good-slave|promoted-slave")
    until(lambda: any(decided.search(compose.said(name)) for name in SENTINELS))
    up(compose)
    assert holders(compose, "after") == set(SERVERS)


@pytest.mark.parametrize("lost", [None, "sentinels"])
def test_down_and_up_after_a_failover_keep_the_primary(compose, lost):
    up(compose)
    promoted = fail_over(compose)
    up(compose)
    compose.down()
    if lost:
        shutil.rmtree(compose.volume(lost))
    assert up(compose) == promoted
    assert holders(compose, "after") == set(SERVERS)


@pytest.mark.parametrize("stopped", [["redis"], SERVERS + SENTINELS], ids=["alone", "with all"])
def test_a_primary_that_lost_its_volume_does_not_empty_the_replicas(compose, stopped):
    up(compose)
    compose.kill("replica2")
    write(compose, "after")
    compose.kill(*compose.running.keys() & stopped)
    shutil.rmtree(compose.volume("data"))
    assert up(compose) == "replica1"
    assert holders(compose, "after") == set(SERVERS)


def test_new_users_passwords_and_addresses_reach_every_member(compose, tmp_path):
    up(compose)
    promoted = fail_over(compose)
    compose.down()
    deploy = shutil.copytree(ROOT / "deploy", tmp_path / "new")
    with (deploy / "redis/users.acl.in").open("a") as users:
        users.write("user newcomer on >pass +ping\n")
    compose.subnet = Compose(tmp_path).subnet
    compose.load(deploy, ADMIN_PASSWORD="a", REPLICA_PASSWORD="b", SENTINEL_PASSWORD="c")
    assert up(compose) == promoted
    for name in SERVERS:
        assert {"newcomer", "backup"} <= set(compose.ask(name, "ACL USERS"))


def test_one_server_becomes_three(compose):
    compose.load(files=["compose.yaml"])
    compose.start("redis")
    write(compose, "before")
    compose.down()
    compose.load()
    up(compose)
    assert holders(compose, "before") == set(SERVERS)
    assert not list(compose.volume("").rglob("dump.rdb")), "it would keep erased names"


def test_a_snapshot_in_the_first_volume_is_restored_to_all(compose):
    compose.start("redis")
    write(compose, "before")
    compose.ask("redis", "SAVE")
    compose.down()
    snapshot = (compose.volume("data") / "dump.rdb").read_bytes()
    shutil.rmtree(compose.volume(""))
    compose.volume("data").mkdir(parents=True)
    (compose.volume("data") / "appendonly.aof").write_bytes(snapshot)
    up(compose)
    assert holders(compose, "before") == set(SERVERS)


def without_a_failover(compose):
    compose.kill("replica2")


def after_a_failover(compose):
    fail_over(compose)


def after_the_old_primary_rejoined(compose):
    fail_over(compose)
    up(compose)


def after_two_failovers(compose):
    after_the_old_primary_rejoined(compose)
    fail_over(compose)


def after_a_restart_that_undid_a_failover(compose):
    promoted = fail_over(compose)
    compose.down()
    assert up(compose) == "redis"
    until(lambda: not compose.ask(promoted, "INFO")["aof_rewrite_in_progress"])
    compose.kill(promoted)


@pytest.mark.parametrize(
    "history",
    [
        without_a_failover,
        after_a_failover,
        after_the_old_primary_rejoined,
        after_two_failovers,
        after_a_restart_that_undid_a_failover,
    ],
)
def test_the_volumes_of_the_released_set_up_lose_nothing(compose, history):
    compose.load(RELEASED)
    up(compose)
    history(compose)
    write(compose, "last")
    primary = compose.settled()
    compose.down()
    if history is after_a_failover:
        # The stale primary has the latest write, as when it runs for a moment and a key expires.
        compose.start("redis")
        until(lambda: compose.ask("redis", "SET", "stale", "x"))
        compose.down()
    compose.load()
    assert up(compose) == primary
    assert holders(compose, "last") == set(SERVERS)


def test_servers_that_start_at_once_agree_on_the_primary_without_the_sentinels(compose, tmp_path):
    compose.load(RELEASED)
    up(compose)
    promoted = fail_over(compose)
    compose.down()
    compose.load()
    kept = shutil.copytree(compose.volume(""), tmp_path / "kept")
    for _ in range(30):
        compose.start(*SERVERS)
        assert until(lambda: compose.ask(promoted, "ROLE"))[0] == "master"
        for name in set(SERVERS) - {promoted}:
            role = until(lambda name=name: compose.ask(name, "ROLE"))
            assert role[:2] == ["slave", compose.addresses[promoted]]
        compose.kill(*SERVERS)
        shutil.rmtree(compose.volume(""))
        shutil.copytree(kept, compose.volume(""))


def test_a_released_set_up_is_upgraded_by_the_documented_command(compose, tmp_path):
    with tarfile.open(ROOT / "tests/released" / RELEASED.name / "stored.tar.xz") as packed:
        packed.extractall(tmp_path, filter="data")
    shutil.move(tmp_path / "data", compose.volume("data"))
    shutil.move(compose.volume("data") / "archive", compose.volume("archive"))
    files = list(compose.volume("archive").rglob("*.gz"))
    step = re.search(r"run --rm -v turnlog_(\w+):(\S+):ro (\w+) (.*)", DOCS.read_text())
    volume, target, role, command = step.groups()
    up(compose)
    compose.start("postgres")
    assert compose.run(role, ["upgrade"], {}) == 1, "without the volume, the files are missing"
    assert compose.run(role, command.split(), {volume: target}) == 0, compose.said(role)
    compose.down()
    shutil.rmtree(compose.volume("archive"))
    up(compose)
    compose.start("postgres", *compose.roles)
    flags = ["--redis", compose.url_for("turnlog"), "--archive", compose.postgres.url("turnlog")]
    until(lambda: turnlog("status", *flags).returncode == 0, 120)
    audit = turnlog("audit", "--all", *flags)
    assert audit.returncode == 0, audit.stdout
    assert int(audit.stdout.split()[0]) >= len(files) > 0


def test_all_five_games_play_on_across_a_crash_and_a_restart_of_everything(compose, tmp_path):
    up(compose)
    compose.start("postgres", *compose.roles)
    until(lambda: all('"started"' in compose.said(name) for name in compose.roles), 120)
    installation = {"namespace": "turnlog", "archive": compose.postgres.url("turnlog")}
    with (
        Service(compose.url_for("turnlog"), tmp_path, **installation) as service,
        BlockingClient(compose.url_for("integrator"), timeout=120) as service.client,
    ):
        receipts = {game: [] for game in GAMES}

        def play_a_little():
            for game, kept in receipts.items():
                kept += (seen.head for _, seen in zip(range(4), service.turns(game), strict=False))

        for game, options in GAMES.items():
            service.client.create(game, game, options=options)
        play_a_little()
        compose.kill(compose.settled())
        play_a_little()
        assert all(service.client.observe(game).result is None for game in GAMES)
        compose.kill(*compose.running)
        shutil.rmtree(tmp_path / "containers")
        compose.start("redis")
        until(lambda: compose.ask("redis", "PING"))
        compose.start(*(name for name in compose.services if name != "redis"))
        for game, kept in receipts.items():
            kept.append(service.finish(game).head)
            assert service.log(game).verify(kept).ok
        assert turnlog("audit", "--all", *service.flags).stdout.startswith("5 verified, 0 running")
    assert compose.settled() != "redis"
