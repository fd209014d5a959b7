"""A Redis that is empty, or older than the archive."""

import json
from random import Random

import pytest

from tests.support.history import CREATE, OBSERVE, answers, archive, register, void, won
from tests.support.servers import turnlog
from tests.support.service import Service
from tests.support.waiting import until
from turnlog import catalog
from turnlog.launch.roles import new_role
from turnlog.roles.effects import Effects
from turnlog.roles.matchmaker import Matchmaker
from turnlog.roles.projector import Projector
from turnlog.roles.worker import Worker
from turnlog.store.errors import HaltedError
from turnlog.store.operations.recorder import Recorder
from turnlog.store.operations.repartition import LAST_ID, Repartition

ROLES = (Worker, Effects, Projector)


def results_in_the_stream(service):
    entries = service.admin.xrange(service.keys.results)
    return [(each["match"], each["head"]) for each in (json.loads(f[b"body"]) for _, f in entries)]


def snapshot(service):
    """Leases and the like would have expired by the time of a restore, and so are left out."""
    admin = service.admin
    lasting = (key for key in admin.scan_iter() if admin.ttl(key) < 0 and b"{roster}" not in key)
    return {key: admin.dump(key) for key in lasting}


def restore(service, keys):
    with service.admin.pipeline() as change:
        change.flushall()
        for key, value in keys.items():
            change.restore(key, 0, value)
        change.execute()


def recovered(service):
    done = turnlog("recover", "--json", *service.flags)
    assert done.returncode == 0, done.stderr
    settings = {"namespace": "turnlog", "archive": service.settings.archive}
    again = service.exits.enter_context(Service(service.url, service.folder, **settings))
    return json.loads(done.stdout), again


@pytest.mark.full
def test_bans_and_revocations_outlast_resting_a_recovery_and_a_repartition(own):
    def restricted(service):
        found = (
            (name, stream)
            for keys in service.partitions
            for name in ("bans", "revocations")
            for stream in service.redis.zrange(getattr(keys, name), 0, -1)
            if service.keys_of(stream.decode()) is keys
        )
        return sorted(found)

    with own.run(*ROLES):
        own.client.ban("bob", "A mistake.")
        older = snapshot(own)
        own.client.unban("bob")
        own.client.ban("ann", "Cheating.")
        own.client.revoke_tokens("cy")
        own.client.send_player("ann", {"type": "ErasePlayer"})
        archive(own, "player/ann", "player/bob", "player/cy")
    expected = [("bans", b"player/ann"), ("revocations", b"player/cy")]
    assert restricted(own) == expected
    for keys in (older, {}):
        restore(own, keys)
        _, again = recovered(own)
        assert restricted(again) == expected
    Repartition(again.store, 3).run(lambda count: None)
    with Service(own.url, own.folder, namespace="turnlog", archive=own.settings.archive) as moved:
        assert (len(moved.partitions), restricted(moved)) == (3, expected)


def test_an_empty_redis_gets_back_everything_but_the_running_matches(own):
    tiles = catalog.game_named("tiles")
    own.store.packs.add("tiles", "house", catalog.shipped_pack(tiles))
    own.redis.set(own.keys.gateway("key"), "what signs the guests' tokens")
    with own.run(*ROLES):
        register(own, "ann", "Ann")
        won(own, "gone")
        archive(own, "gone")
        ending = won(own, "here", "bob", "ann")
        won(own, "voided")
        void(own, "voided")
        until(lambda: answers(own)["ListResults"]["results"][-1].get("voided"))
        before, stream = answers(own, "ann"), own.redis.xrange(own.keys.results)
        own.client.create("running", "tiles")
        own.projected()
    own.admin.flushall()
    for flags in (own.flags, own.flags[:4]):  # The second role has only Redis to go by.
        refused = turnlog("worker", *flags, cwd=own.folder)
        assert (refused.returncode, "turnlog recover" in refused.stderr) == (2, True)
    assert turnlog("audit", "--all", *own.flags).returncode == 2
    report, again = recovered(own)
    counts = {"matches": 3, "players": 1, "tournaments": 0}
    assert report == counts | {"lost": ["running"], "rolled_back": []}
    again.run(*ROLES)
    assert (answers(again, "ann"), len(again.store.partitions)) == (before, 4)
    assert again.redis.xrange(again.keys.results) == stream
    assert again.redis.get(again.keys.gateway("key")) == b"what signs the guests' tokens"
    assert again.client.send("here", {"type": "Resign"}, seat=1, id="last").head == ending.head
    for match in ("gone", "here", "running"):
        assert not again.client.send(match, CREATE).ok
    assert register(again, "ann", "Annie").version == 2
    assert again.client.create("new", "tiles", pack="house").ok
    assert (
        json.loads(turnlog("audit", "--match", "gone", "--json", *own.flags).stdout)["proof"]
        == "seal"
    )


@pytest.mark.parametrize("while_running", [False, True])
def test_a_match_that_ended_after_a_snapshot_gets_its_true_ending_back(own, while_running):
    running, client = own.run(*ROLES), own.client
    for match in ("m", "on"):
        client.create(match, "tiles", [{"player": "ann"}, {"player": "bob"}])
    register(own, "ann", "Ann")
    own.projected()
    old = snapshot(own)
    ending = client.send("m", {"type": "Resign"}, seat=1)
    client.send("on", {"type": "TakeNewHand"}, seat=0).unwrap()
    register(own, "ann", "Annie")
    before = answers(own, "ann")
    if while_running:
        restore(own, old)
        own.post({"id": "x", "match": "m", "seat": 0, "command": {"type": "Resign"}})
        until(lambda: all(role.health.fatal for role in running.roles))
        assert len(own.commits("m")) == 1
    running.close()
    if not while_running:
        restore(own, old)
        refused = turnlog("worker", *own.flags[:4])
        assert (refused.returncode, "older than the archive" in refused.stderr) == (2, True)
    report, again = recovered(own)
    assert (report["lost"], report["rolled_back"]) == ([], ["on"])
    again.run(*ROLES)
    seen, found = again.client.send("m", OBSERVE), answers(again, "ann")
    assert (seen.head, seen.result) == (ending.head, ending.result)
    assert found | {"ListMatches": 0} == before | {"ListMatches": 0}
    assert [each["match"] for each in again.bodies(again.keys.results)] == ["m"]
    assert again.finish("on").status == "finished"
    assert len(answers(again)["ListResults"]["results"]) == 2


@pytest.mark.parametrize("is_emptied", [False, True])
def test_a_snapshot_from_before_a_recovery_is_noticed(own, is_emptied):
    with own.run(*ROLES):
        own.client.create("m", "tiles")
        own.projected()
        old = snapshot(own)
        own.client.send("m", {"type": "Resign"}, seat=1).unwrap()
        own.projected()
    restore(own, {} if is_emptied else old)
    _, again = recovered(own)
    restore(own, old)
    with pytest.raises(HaltedError, match="older than the archive"):
        again.store.archive.link.verify()


def test_a_restore_while_a_worker_takes_a_partition_over_is_noticed(own, monkeypatch):
    with own.run(*ROLES):
        old = snapshot(own)
        won(own, "m")
        own.projected()
    store, position = own.store, own.store.commands.position
    monkeypatch.setattr(store.commands, "position", lambda n: restore(own, old) or position(n))
    with pytest.raises(HaltedError):
        Worker(store, store.clock, Random(1), own.settings).take_over(store.partition_of("m"), "")


def test_roles_stop_when_redis_is_emptied_under_them(own):
    running = own.run(*ROLES)
    won(own, "m")
    own.projected()
    own.admin.flushall()
    until(lambda: all(role.health.fatal for role in running.roles))
    assert "turnlog recover" in str(running.roles[0].health.fatal)


def test_players_are_freed_of_a_paired_match_that_was_lost(own):
    with own.run(*ROLES, Matchmaker):
        for player in ("ann", "bob"):
            own.client.send_player(player, {"type": "Seek", "game": "tiles"}).unwrap()
        until(lambda: own.client.send_player("ann", OBSERVE).view["matches"])
        own.projected()
    own.admin.flushall()
    report, again = recovered(own)
    again.run(*ROLES)
    assert len(report["lost"]) == 1
    assert again.client.send_player("ann", OBSERVE).view["matches"] == []


def test_a_seek_that_was_held_for_a_match_that_never_came_to_be_is_released(own):
    with own.run(*ROLES):
        own.client.send_player("ann", {"type": "Seek", "game": "tiles"}).unwrap()
        own.client.send_player(
            "ann", {"type": "ClaimSeek", "seek": 1, "match": "paired-x"}
        ).unwrap()
        own.projected()
    own.admin.flushall()
    _, again = recovered(own)
    again.run(*ROLES)
    assert again.client.send_player("ann", OBSERVE).view["seeks"] == []
    last = json.loads(again.store.events.whole("player/ann")[-1])
    assert [each["reason"] for each in last["events"]] == ["released"]


def test_they_are_freed_too_if_the_snapshot_has_the_pairing_and_not_yet_the_match(own):
    def matches(service):
        return [service.client.send_player(p, OBSERVE).view["matches"] for p in ("ann", "bob")]

    with own.run(*ROLES):
        for player in ("ann", "bob"):
            own.client.send_player(player, {"type": "Seek", "game": "tiles"}).unwrap()
        matchmaker = new_role(Matchmaker, own.store, own.settings)
        matchmaker.keep_leases()
        choose_pairings, _ = matchmaker.loops()
        choose_pairings()
        matchmaker.close()
        old = snapshot(own)
        with own.run(Matchmaker):
            until(lambda: all(matches(own)))
        own.projected()
    restore(own, old)
    report, again = recovered(own)
    [lost] = report["lost"]
    assert again.store.players.pairing(lost)
    again.run(*ROLES, Matchmaker)
    until(lambda: again.store.players.pairing(lost) is None)
    assert matches(again) == [[], []]


def test_a_reward_for_an_ending_that_was_lost_is_taken_back(own):
    def experience(service):
        return service.client.send_player("ann", OBSERVE).view["tiles"]["experience"]

    with own.run(Worker):
        register(own, "ann", "Ann")
        won(own, "kept")
        Recorder(own.store).catch_up()
        Recorder(own.store).copy_all_results()
        for match, points in (("kept", 1), ("lost", 20)):
            reward = {"experience": points, "cards": []}
            settling = {"type": "SettleMatch", "match": match, "game": "tiles", "reward": reward}
            own.client.send_player("ann", settling).unwrap()
        assert experience(own) == 21
        Recorder(own.store).catch_up()
    own.admin.flushall()
    _, again = recovered(own)
    again.run(*ROLES)
    assert experience(again) == 1


@pytest.mark.parametrize("is_restored", [False, True])
def test_after_redis_restarts_play_waits_for_an_archive_that_is_away(own, away, is_restored):
    with own.run(*ROLES):
        own.client.create("m", "tiles")
        own.projected()
        old = snapshot(own)
        own.client.send("m", {"type": "Resign"}, seat=1).unwrap()
        own.projected()
    keys = old if is_restored else snapshot(own)
    own.server.restart()
    restore(own, keys)
    own.post({"id": "x", "match": "m", "seat": 0, "reply_to": "me", "command": {"type": "Resign"}})
    with away():
        [worker] = own.run(Worker).roles
        until(lambda: "Redis has restarted" in str(worker.health._waiting))
        assert own.bodies(own.keys.replies("me")) == []
    if is_restored:
        assert "older than the archive" in str(until(lambda: worker.health.fatal))
        assert len(own.commits("m")) == 1
    else:
        assert own.replies("me")[0]["error"]["code"] == "match_over"


def test_recover_waits_for_the_roles_to_stop(own):
    own.run(Worker)
    won(own, "m")
    assert "these are running: worker" in turnlog("recover", *own.flags).stderr
    assert won(own, "n").ok


def test_a_queue_whose_ids_are_used_up_is_repartitioned(own):
    with own.run(Worker):
        won(own, "first")
    matches = [f"m{number}" for number in range(12)]
    for match in matches:
        own.post({"id": "x", "match": match, "command": CREATE})
    for keys in own.store.database.partitions:
        own.redis.xadd(keys.commands, {"body": "{}"}, LAST_ID)
    Repartition(own.store, 2).run(int)
    _, again = recovered(own)
    again.run(Worker)
    until(lambda: all(map(again.store.events.head, matches)), 20)


def test_a_result_that_a_snapshot_had_yet_to_send_gives_way_to_the_true_one(own):
    running, client = own.run(*ROLES), own.client
    for match in ("m", "n"):
        client.create(match, "tiles")
    own.projected()
    old = snapshot(own)
    endings = [(m, client.send(m, {"type": "Resign"}, seat=1).head) for m in ("m", "n")]
    until(lambda: own.store.archive.results.count() == 2)
    running.close()
    restore(own, old)
    own.admin.hset(own.keys_of("m").endings, "m", json.dumps({"match": "m", "head": "undone"}))
    recovered(own)
    assert results_in_the_stream(own) == endings
    assert not own.admin.exists(own.keys_of("m").endings)
