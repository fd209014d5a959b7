"""The roles' seams: they can be driven turn by turn, with no thread, no sleep and no real time."""

import json
import secrets
import threading
import time

import pytest

from tests.support.stepping import Stepped, stepped_store
from turnlog.host.cache import Cache
from turnlog.roles.worker.turn import MAX_TIME_OUT_BATCHES
from turnlog.store.archive.link import Link


def clocked_match(url):
    namespace = f"turnlog:{secrets.token_hex(4)}"
    with stepped_store(url, namespace, 2) as store:
        stepped = Stepped(store)
        stepped.pass_time(200)
        seats = [{"player": "a"}, {"player": "b"}]
        stepped.send(
            "c", None, type="CreateMatch", game="tiles", seats=seats, clock={"move_seconds": 30}
        )
        stepped.send("k", 0, type="KeepHand")
        stepped.pass_time(29_000)
        assert len(store.events.log("m").commits) == 2
        stepped.pass_time(3000)
        return (
            store.events.log("m"),
            store.archive.ratings.page("tiles", None, b"", 9),
            store.archive.models.rows("matches", "rows", ["m"]),
        )


def test_a_clocked_match_is_played_timed_out_and_projected_by_hand(server, monkeypatch):
    sleep, ours = time.sleep, threading.current_thread()

    def only_on_other_threads(seconds):
        assert not seconds or threading.current_thread() is not ours, "something slept"
        sleep(seconds)

    monkeypatch.setattr(time, "sleep", only_on_other_threads)
    monkeypatch.setattr(threading.Thread, "start", lambda _: None)
    monkeypatch.setattr(Link, "promptly", lambda _, job: job())  # Its thread only bounds a wait.
    log, ratings, rows = clocked_match(server.url)
    created, _, timed_out = map(json.loads, log.commits)
    assert timed_out["command"] == {"type": "TimeOut"}
    assert 30_000 <= timed_out["queued"] - created["at"] <= 30_200
    assert log.verify().result.ranks == (1, 2)
    assert [each.player for _, each in ratings] == ["a", "b"]
    assert json.loads(rows["m"])["status"] == "finished"
    assert clocked_match(server.url)[0] == log


@pytest.fixture
def stepped(server):
    namespace = f"turnlog:{secrets.token_hex(4)}"
    with stepped_store(server.url, namespace, 8) as s:
        (roles := Stepped(s)).pass_time(200)
        yield roles


def queue(store, match, **body):
    store.commands.submit(
        [(match, json.dumps(body | {"match": match}, separators=(",", ":")).encode())]
    )


def test_a_turn_takes_a_timed_effect_and_only_the_oldest_time_outs(stepped):
    store = stepped.store
    by_partition = {store.partition_of(f"m{n}"): f"m{n}" for n in range(99)}
    for number in reversed(range(8)):
        stepped.skip(1)
        queue(store, by_partition[number], timer="clock")
    queue(store, by_partition[0], timer="effect")

    def waiting():
        cursors = {n: store.commands.position(n).cursor for n in range(8)}
        return sorted(store.commands.read(cursors))

    [lane] = stepped.roles[0].lanes
    lane.serve()
    assert waiting() == list(range(1, 8 - MAX_TIME_OUT_BATCHES))
    for _ in range(8):
        lane.serve()
    assert waiting() == []


def test_a_turn_commits_a_move_before_any_time_out(stepped):
    store = stepped.store
    by_partition = {store.partition_of(f"m{n}"): f"m{n}" for n in range(99)}
    create = {"type": "CreateMatch", "game": "tiles", "seats": [{}, {}]}
    timed, moved = by_partition[0], by_partition[7]
    queue(store, timed, id="c", command=create | {"clock": {"move_seconds": 1}})
    queue(store, moved, id="c", command=create)
    [lane] = stepped.roles[0].lanes
    lane.serve()
    stepped.skip(1500)
    queue(store, timed, timer="clock")
    queue(store, moved, id="r", seat=0, command={"type": "Resign"})
    lane.serve()
    results = store.database.redis.xrange(store.database.keys.results)
    assert [json.loads(fields[b"body"])["match"] for _, fields in results] == [moved, timed]


def test_a_match_that_is_loaded_only_to_time_out_evicts_no_other(stepped):
    store, worker = stepped.store, stepped.roles[0]
    create = {"type": "CreateMatch", "game": "tiles", "seats": [{}, {}]}
    queue(store, "timed", id="c", command=create | {"clock": {"move_seconds": 1}})
    stepped.pass_time(200)
    worker.turns.cache = Cache(1, stepped.clock.elapsed)
    queue(store, "running", id="c", command=create)
    stepped.pass_time(3000)
    assert store.events.log("timed").verify().result.reason == "timeout"
    assert list(worker.turns.cache.live) == ["running"]


def test_a_match_leaves_the_cache_when_it_ends_and_a_retry_is_still_answered(stepped):
    store, worker = stepped.store, stepped.roles[0]
    stepped.send("c", None, type="CreateMatch", game="tiles", seats=[{}, {}])
    assert list(worker.turns.cache.live) == ["m"]
    stepped.send("r", 0, type="Resign")
    assert list(worker.turns.cache.live) == []
    ended = store.events.log("m")
    stepped.send("r", 0, type="Resign")
    assert store.events.log("m") == ended
    assert worker.turns.cache.ended["m"][1].outcomes == {}


def test_ids_that_name_nothing_take_no_room_in_the_cache(stepped):
    stepped.send("c", None, type="CreateMatch", game="tiles", seats=[{}, {}])
    assert stepped.send("o", None, "absent", type="Observe")["error"]["code"] == "unknown_match"
    asking = {"id": "o", "player": "nobody", "command": {"type": "Observe"}}
    stepped.store.commands.submit([("player/nobody", json.dumps(asking).encode())])
    stepped.pass_time(200)
    assert list(stepped.roles[0].turns.cache.live) == ["m"]
