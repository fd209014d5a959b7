import signal

import pytest

from tests.support.games import installed_elsewhere
from tests.support.stepping import commit
from tests.support.waiting import until
from turnlog.host import snapshots
from turnlog.host.loader import Loader
from turnlog.launch.roles import new_role
from turnlog.roles.share import owners
from turnlog.roles.worker import Worker
from turnlog.store.leases import Member, Roster
from turnlog.store.logs.commits import Refused
from turnlog.store.queues import command_queue

CREATE = {
    "id": "c",
    "match": "m",
    "reply_to": "me",
    "command": {"type": "CreateMatch", "game": "tiles", "seats": [{}, {}]},
}


def decided_batch(service, token):
    """The unit of work of a worker that has read and decided a batch, and has yet to commit it."""
    store, number = service.store, service.store.partition_of("m")
    service.redis.set(service.keys_of("m").lease("worker"), token)
    worker = new_role(Worker, store, service.settings)
    partition, turns = worker.take_over(number, token), worker.turns
    batch = turns.read(partition, store.commands.read({number: b""})[number], store.clock.now())
    return turns.decide(batch, *turns.load([batch])).work


def test_a_worker_that_has_lost_its_lease_commits_nothing(bare):
    bare.post(CREATE)
    keys, batch = bare.keys_of("m"), decided_batch(bare, "old")
    bare.redis.set(keys.lease("worker"), "new")
    assert commit(bare.store, [batch]) == [Refused.DISPLACED]
    assert not bare.redis.exists(keys.log("m"), keys.feed, keys.heads)


def test_a_commit_is_safe_to_repeat(bare):
    bare.post(CREATE)
    work = decided_batch(bare, "token")
    assert [commit(bare.store, [work]) for _ in range(2)] == [[[]], [Refused.DISPLACED]]
    assert len(bare.commits("m")) == 1


def test_whoever_has_the_reply_to_an_ending_finds_its_result(bare, monkeypatch):
    run_all, seen = bare.store.database.run_all, set()

    def look():
        seen.add((bare.redis.xlen(bare.keys.replies("me")), bare.redis.xlen(bare.keys.results)))

    bare.post(CREATE)
    bare.post(CREATE | {"id": "a", "command": {"type": "AbortMatch"}})
    work = decided_batch(bare, "token")
    monkeypatch.setattr(bare.store.database, "run_all", lambda calls: look() or run_all(calls))
    commit(bare.store, [work])
    look()
    assert {results for replies, results in seen if replies} == {1}


def crash_after_an_ending(service, monkeypatch):
    """A worker commits a whole match, and dies before it sends what had to wait."""
    service.post(CREATE)
    service.post(CREATE | {"id": "a", "command": {"type": "AbortMatch"}})
    with monkeypatch.context() as crash:
        crash.setattr(service.store.outbox, "release", lambda held: [0] * len(held))
        commit(service.store, [decided_batch(service, "crashed")])
    service.redis.delete(service.keys_of("m").lease("worker"))


def test_the_next_owner_sends_the_replies_and_results_that_a_crash_held_back(bare, monkeypatch):
    crash_after_an_ending(bare, monkeypatch)
    held_back = bare.cluster or bare.store.replication.required
    assert len(bare.bodies(bare.keys.replies("me"))) == (0 if held_back else 2)
    assert len(bare.bodies(bare.keys.results)) == (0 if held_back else 1)
    bare.run(Worker)
    assert [reply["version"] for reply in bare.replies("me", 2)] == [1, 2]
    assert len(until(lambda: bare.bodies(bare.keys.results))) == 1


def test_an_owner_whose_lease_reaches_the_server_late_still_sends_them(bare, monkeypatch):
    crash_after_an_ending(bare, monkeypatch)
    worker = new_role(Worker, bare.store, bare.settings)
    worker.share.held = {bare.store.partition_of("m"): "late"}
    for _ in range(2):
        for lane in worker.lanes:
            lane.serve()
        bare.redis.set(bare.keys_of("m").lease("worker"), "late")
    assert [reply["version"] for reply in bare.bodies(bare.keys.replies("me"))] == [1, 2]
    assert len(bare.bodies(bare.keys.results)) == 1
    assert not bare.redis.exists(bare.keys_of("m").endings)


def test_outcomes_survive_a_change_of_worker(bare):
    with bare.run(Worker):
        bare.client.create("m", "tiles")
        accepted = bare.client.send("m", {"type": "TakeNewHand"}, seat=0, id="yes")
        refused = bare.client.send("m", {"type": "Pass"}, seat=1, id="no")
        bare.client.send("m", {"type": "KeepHand"}, seat=1)
    bare.run(Worker)
    assert (
        bare.client.send("m", {"type": "TakeNewHand"}, seat=0, id="yes").events == accepted.events
    )
    again = bare.client.send("m", {"type": "Pass"}, seat=1, id="no")
    assert (again.error, again.version) == (refused.error, 2)


def test_a_tiny_cache_plays_the_same(bare, monkeypatch):
    monkeypatch.setattr(command_queue, "MAX_BATCH", 1)
    bare.run(Worker, cache_matches=1)
    head = bare.quick_match("m").head
    assert bare.log("m").verify([head]).ok


@pytest.mark.parametrize("count", range(1, 8))
def test_partitions_are_shared_out_evenly(count):
    shared = owners(Roster([Member(f"w{n}", frozenset()) for n in range(count)], {}), 16)
    loads = [shared.count(f"w{n}") for n in range(count)]
    assert max(loads) - min(loads) <= 1


def test_workers_share_and_take_over_as_they_come_and_go(bare):
    first, second = bare.spawn("worker"), bare.spawn("worker")

    def held_by(process):
        return sum(f":{process.pid}:" in (owner or "") for owner in bare.owners())

    until(lambda: held_by(first) == held_by(second) == 2)
    assert first.stop() == 0
    assert held_by(first) == 0
    until(lambda: held_by(second) == 4)
    bare.client.create("m", "tiles", options={"abilities": False})
    second.send(signal.SIGSTOP)
    bare.run(Worker)
    turns = bare.turns("m")
    next(turns), next(turns)
    second.send(signal.SIGCONT)
    until(lambda: held_by(second) == 2)
    head = bare.finish("m").head
    assert bare.log("m").verify([head]).ok


def test_in_a_rolling_upgrade_a_match_goes_to_a_worker_that_has_its_game(bare, tmp_path):
    newer = installed_elsewhere(tmp_path / "new", "tests.support.games:Liars")
    bare.run(Worker)
    upgraded = bare.spawn("worker", **newer)
    until(lambda: len(set(bare.owners()) - {None}) == 2)
    matches = [f"m{n}" for n in range(8)]
    for match in matches:
        bare.client.create(match, "liars")
    upgraded.stop()
    for match in matches:
        reply = bare.client.send(match, {"type": "Bid", "count": 1, "face": 1}, seat=0, id="bid")
        assert reply.error.code == "internal"
    bare.spawn("worker", **newer)
    until(lambda: bare.client.send("m0", {"type": "Observe"}).ok)
    for match in matches:
        assert (
            bare.client.send(
                match, {"type": "Bid", "count": 1, "face": 1}, seat=0, id="bid"
            ).version
            == 2
        )


@pytest.mark.parametrize(
    "damage", ["none", "missing", "cut short", "older shape", "another version", "wrong type"]
)
def test_a_snapshot_is_only_a_cache(bare, monkeypatch, damage):
    monkeypatch.setattr(snapshots, "EVERY", 10)
    with bare.run(Worker):
        bare.client.create("m", "clans", seed="s")
        for _ in zip(range(26), bare.turns("m"), strict=False):
            pass
    key, redis = bare.keys_of("m").snapshot("m"), bare.redis
    assert redis.hget(key, "version") == b"20"
    whole = bare.log("m").match()
    whole.read(bare.log("m").commits)
    match damage:
        case "none":  # With a snapshot, the commits before it are not read at all.
            redis.lset(bare.keys_of("m").log("m"), 5, "unreadable")
        case "missing":
            redis.delete(key)
        case "cut short":
            redis.hset(key, "data", redis.hget(key, "data")[:-9])
        case "older shape":
            monkeypatch.setattr(whole.codec, "shape", "newer")
        case "another version":
            redis.hset(key, "version", 15)
        case "wrong type":
            redis.set(key, "x")
    [hosted] = Loader(bare.store).load(["m"])
    loaded = hosted.aggregate.match
    assert (loaded.state, loaded.lifecycle) == (whole.state, whole.lifecycle)
    assert len(hosted.accepted) == whole.lifecycle.version
