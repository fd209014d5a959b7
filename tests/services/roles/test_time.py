"""No step of the server's clock, and no id on a stream, may end a match or take a seat's time."""

import contextlib
import json
from random import Random

import pytest

from tests.support.games import install
from tests.support.party import Hurried
from turnlog.roles.worker import Worker
from turnlog.runtime.settings import Settings
from turnlog.store.operations.repartition import Repartition
from turnlog.store.operations.status import status_of
from turnlog.store.store import Store

MINUTE, DAY = 60_000, 24 * 3600_000
TILES = {"type": "CreateMatch", "game": "tiles", "seats": [{}, {}]}
LAST_ID = f"{2**64 - 1}-{2**64 - 1}"


def runs_out_on_time(stepped):
    """A new three-second clock runs out, no earlier and not much later."""
    stepped.send("c", None, "short", **TILES, clock={"move_seconds": 3})
    stepped.pass_time(2400)
    assert len(stepped.commits("short")) == 1
    stepped.pass_time(2000)
    assert stepped.commits("short")[-1]["command"] == {"type": "TimeOut"}
    return stepped.commits("short")[-1]["at"]


@pytest.mark.parametrize("chosen", ["ten minutes ahead", "microseconds", "the last"])
def test_an_id_that_a_sender_chose_takes_no_time_and_stops_no_clock(stepped, chosen):
    database, now = stepped.store.database, stepped.clock.time
    stepped.send("c", None, **TILES, clock={"bank_seconds": 600})
    entry_id = {"ten minutes ahead": now + 10 * MINUTE, "microseconds": 1000 * now}.get(chosen)
    database.redis.xadd(database.partitions[0].commands, {"body": "{}"}, entry_id or LAST_ID)
    if entry_id is None:  # No entry can follow that one until a worker has seen it.
        stepped.pass_time(200)
    kept = {"id": "k", "match": "m", "seat": 0, "command": {"type": "KeepHand"}}
    stepped.store.commands.submit([("m", json.dumps(kept).encode())])
    stepped.pass_time(200)
    assert min(stepped.send("k", 1, type="KeepHand")["banks"]) >= 599_000
    assert [each["id"] for each in stepped.commits()] == ["c", "k", "k"]
    assert abs(runs_out_on_time(stepped) - stepped.clock.time) < 2000


def test_the_last_id_does_not_stop_queries(service):
    service.redis.xadd(service.keys.queries, {"body": "{}"}, LAST_ID)
    assert service.client.query("GetNames", players=["nobody"]) == {"names": {}}


@pytest.mark.parametrize("step", [15 * DAY, -10 * MINUTE, -15 * DAY])
@pytest.mark.parametrize("undone", [True, False])
def test_a_step_ends_no_match_and_takes_no_time(stepped, step, undone):
    stepped.send("c", None, "idle", **TILES)
    stepped.send("c", None, "open", **TILES, join=True)
    stepped.send("c", None, **TILES, clock={"bank_seconds": 600})
    stepped.clock.step = step
    stepped.pass_time(4000)
    assert min(stepped.send("k", 0, type="KeepHand")["banks"]) >= 595_000
    assert any("stepped" in note for note in status_of(stepped.store).notes)
    stepped.clock.step = 0 if undone else step
    stepped.pass_time(600)
    assert abs(runs_out_on_time(stepped) - stepped.clock.time) < 3000
    assert min(stepped.send("k", 1, type="KeepHand")["banks"]) >= 589_000
    assert [len(stepped.commits(match)) for match in ("idle", "open")] == [1, 1]


def test_a_lasting_step_forward_is_taken_up_as_an_outage(stepped):
    stepped.send("c", None, "idle", **TILES)
    stepped.send("c", None, "open", **TILES, join=True)
    stepped.send("c", None, **TILES, clock={"bank_seconds": 600, "on_timeout": "default_move"})
    stepped.clock.step = 15 * DAY
    stepped.pass_time(400)
    stepped.skip(5 * MINUTE)
    stepped.pass_time(8000)
    assert stepped.clock.now() == stepped.clock.dictated()
    assert [len(stepped.commits(match)) for match in ("idle", "open")] == [1, 1]
    assert min(stepped.send("k", 0, type="KeepHand")["banks"]) >= 590_000
    assert [each["command"]["type"] for each in stepped.commits()[1:]] == [
        "RestartClocks",
        "KeepHand",
    ]


def test_after_a_step_back_our_time_runs_slow_until_the_server_has_caught_up(stepped):
    stepped.clock.step = -3000
    times = []
    for _ in range(32):
        stepped.pass_time(1000)
        times.append(stepped.clock.now())
    assert times == sorted(times)
    assert times[-1] == stepped.clock.dictated()


def test_a_match_expires_only_once_the_service_has_been_back_for_a_while(stepped):
    stepped.send("c", None, **TILES, join=True)
    stepped.skip(2 * 60 * MINUTE)
    stepped.pass_time(4000)
    assert len(stepped.commits()) == 1
    [(_, due)] = stepped.store.database.redis.zrange(
        stepped.store.database.partitions[0].timers, 0, -1, withscores=True
    )
    assert 59 * MINUTE < due - stepped.clock.now() <= 60 * MINUTE


def test_a_dead_workers_lease_does_not_outlast_a_step_back(stepped):
    store = stepped.store
    stepped.send("c", None, **TILES)
    del stepped.roles[0]
    stepped.clock.step = -10 * MINUTE
    stepped.pass_time(200)
    assert "1 of 1 partitions have no worker" in status_of(store).problems
    stepped.roles.append(Worker(store, stepped.clock, Random(2), Settings()))
    stepped.pass_time(400)
    assert stepped.send("k", 0, type="KeepHand")["ok"]


def test_roles_that_stopped_before_a_step_back_do_not_seem_to_be_running(stepped, server):
    stepped.clock.step = -10 * MINUTE
    namespace = stepped.store.database.keys.namespace
    with contextlib.closing(Store(server.url, namespace, clock=stepped.clock)) as store:
        assert store.clock.ahead == 10 * MINUTE
        Repartition(store, 2).run(lambda _: None)
        assert store.database.redis.hget(store.database.keys.meta, "partitions") == b"2"


@pytest.mark.parametrize("is_answered", [True, False])
def test_a_questions_own_length_stops_for_an_outage(stepped, monkeypatch, is_answered):
    install(monkeypatch, Hurried())
    monkeypatch.setattr(Hurried.Three, "seconds", lambda *_: 4)
    due = stepped.send("c", None, type="CreateMatch", game="tug", seats=[{}] * 4)["deadlines"][0]
    stepped.pass_time(1800)
    assert stepped.send("g", 0, type="Grunt")["deadlines"][0] == due
    stepped.skip(10 * MINUTE)
    if is_answered:
        assert stepped.send("h", 0, type="Grunt")["ok"]
    stepped.pass_time(4000)
    _, last_before, restart, *_, time_out = stepped.commits()
    assert (restart["command"]["type"], time_out["command"]["type"]) == ("RestartClocks", "TimeOut")
    assert 0 <= (time_out["queued"] - restart["at"]) - (due - last_before["at"]) < 1000
    assert time_out["waiting"] == [3]
