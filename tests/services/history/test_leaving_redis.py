"""Ended matches and resting players leave Redis, and are as they were."""

import json
from random import Random

import pytest

from tests.support.history import CREATE, OBSERVE, answers, archive, refusal, register, void, won
from tests.support.projections import read_models
from tests.support.servers import turnlog
from tests.support.waiting import until
from turnlog.operations.rebuild import rebuild
from turnlog.roles.archiver import Archiver
from turnlog.roles.projector import Projector
from turnlog.roles.worker import Worker, role
from turnlog.store.archive import logs, schema
from turnlog.store.operations.status import status_of


def damage(service, stream):
    with service.store.archive.link.writing("test") as connection:
        update = schema.chunks.update().where(schema.chunks.c.stream == stream)
        connection.execute(update.values(lines=b"junk"))


def test_an_archived_match_is_treated_like_any_other(service):
    client = service.client
    client.create("m", "tiles", [{"player": "a"}, {"player": "b"}])
    first = client.send("m", {"type": "TakeNewHand"}, seat=0, id="x")
    head = service.finish("m").head
    service.projected()
    seen, log, models = client.observe("m", 0, 0), client.export("m"), read_models(service)
    archive(service, "m")
    again = client.observe("m", 0, 0)
    assert (again.view, again.events, again.head) == (seen.view, seen.events, head)
    assert client.send("m", {"type": "TakeNewHand"}, seat=0, id="x").events == first.events
    assert client.send("m", {"type": "Resign"}, seat=0, id="x").error.code == "id_reused"
    assert client.send("m", {"type": "Resign"}, seat=0).error.code == "match_over"
    assert client.send("m", CREATE).error.code == "match_exists"
    assert client.export("m") == log == turnlog("export", "m", *service.flags).stdout.encode()
    assert json.loads(turnlog("audit", "--all", "--json", *service.flags).stdout)["verified"] == 1
    rebuild(service.store)
    assert read_models(service) == models


def test_redis_keeps_only_a_mark_of_what_has_left(own):
    own.run(Worker)
    register(own, "resting-ann", "Ann")
    won(own, "ended-match", "resting-ann")
    void(own, "ended-match")
    own.redis.delete(own.keys_of("ended-match").tasks("settling"))
    archive(own, "ended-match", "player/resting-ann")
    lasting = (key for key in own.admin.scan_iter() if own.admin.ttl(key) < 0)
    others = [key for key in lasting if own.admin.type(key) != b"stream"]
    kept = b" ".join([*others, *(own.admin.dump(key) or b"" for key in others)])
    assert (b"ended-match" in kept, b"resting-ann" in kept) == (False, False)


def test_endings_voids_and_players_are_copied_long_before_they_leave(service):
    copies = service.store.archive.logs
    ending, ann = won(service, "m"), register(service, "ann", "Ann")
    until(lambda: len(copies.tips(["m", "player/ann"])) == 2)
    assert (copies.read("m").tip.head, copies.read("player/ann").tip.head) == (
        ending.head,
        ann.head,
    )
    void(service, "m")
    register(service, "ann", "Annie")
    until(lambda: copies.read("m").tip.note and copies.read("player/ann").tip.note == b"Annie")
    assert copies.read("player/ann").lines == service.store.events.lines("player/ann", 1)


@pytest.mark.parametrize("cached", [True, False])
def test_a_resting_player_comes_back_at_their_next_commands_which_keep_their_order(bare, cached):
    worker, client = bare.run(Worker), bare.client
    register(bare, "ann", "Ann")
    archive(bare, "player/ann")
    if not cached:
        worker.roles[0].turns.cache.live.clear()
    for name in "ABC":
        command = {"type": "RegisterPlayer", "name": name}
        bare.post({"id": name, "player": "ann", "reply_to": "me", "command": command}, "ann")
    until(lambda: bare.redis.llen(bare.keys_of("ann").held("player/ann")) == 3)
    bare.run(Projector)
    assert [(r["id"], r["version"]) for r in bare.replies("me", 3)] == [
        ("A", 2),
        ("B", 3),
        ("C", 4),
    ]
    assert client.query("GetNames", players=["ann"])["names"] == {"ann": "C"}


def test_a_resting_player_keeps_their_name_and_brings_their_own_deck(service):
    client = service.client
    for player in ("ann", "bob"):
        register(service, player, player.title())
    awake = client.create("before", "tiles", [{"player": "ann"}, {"player": "bob"}], seed="s")
    archive(service, "player/ann", "player/bob")
    assert client.query("GetNames", players=["ann", "x"])["names"] == {"ann": "Ann"}
    assert service.store.events.archived(["player/ann"])
    client.create("after", "tiles", [{"player": "ann"}, {"player": "bob"}], seed="s")
    before, after = (service.commits(match)[0] for match in ("before", "after"))
    assert awake.ok
    assert after["equipped"] == before["equipped"]


def test_a_seeking_player_stays(service):
    service.client.send_player("ann", {"type": "Seek", "game": "tiles"}).unwrap()
    register(service, "bob", "Bob")
    archive(service, "player/bob")
    assert not service.store.events.archived(["player/ann"])


def test_an_archived_match_can_be_voided(service):
    won(service, "m")
    archive(service, "m")
    void(service, "m")
    until(lambda: answers(service)["GetRatings"]["ratings"] == [])
    assert [each["voided"] for each in answers(service)["ListResults"]["results"]] == [True]


def test_a_log_stays_in_redis_until_its_copy_reads_back_whole(service, monkeypatch):
    partition, clock = service.store.partition_of("m"), service.store.clock
    with monkeypatch.context() as patch:
        patch.setattr(logs, "_packed", lambda lines: b"junk")
        won(service, "m")
        with service.run(Archiver, archive_after_seconds=0) as running:
            until(lambda: running.roles[0].failures)
            until(lambda: not service.store.resting.since_before(partition, clock.now(), 1))
    assert service.redis.exists(service.keys_of("m").log("m"))
    service.store.set_aside.take_back()
    archive(service, "m")
    assert service.log("m").verify().ok


def test_a_log_that_fails_its_audit_never_replaces_the_archives_copy(service):
    won(service, "m")
    service.projected()
    sound, key = service.store.archive.logs.read("m"), service.keys_of("m").log("m")
    service.redis.lset(key, 1, service.redis.lindex(key, 1).replace(b"ann", b"eve"))
    [archiver] = service.run(Archiver, archive_after_seconds=0).roles
    until(lambda: archiver.failures)
    assert service.store.archive.logs.read("m") == sound


@pytest.mark.parametrize("read", ["spans", "lines"], ids=["copying", "auditing"])
def test_a_log_that_another_archiver_takes_first_is_not_set_aside(bare, monkeypatch, read):
    bare.run(Worker)
    won(bare, "m")
    store, settings = bare.store, bare.changed(archive_after_seconds=0)
    slow, quick = (Archiver(store, store.clock, Random(), settings) for _ in range(2))

    def overtaken(*arguments):
        monkeypatch.undo()
        until(lambda: store.events.archived(["m"]) or quick.sweep(store.partition_of("m")))
        return getattr(store.events, read)(*arguments)

    monkeypatch.setattr(store.events, read, overtaken)
    until(lambda: slow.sweep(store.partition_of("m")))
    assert store.events.archived(["m"]) == ["m"]
    assert (slow.failures, store.set_aside.all("archive")) == (0, set())


def test_one_damaged_log_fails_only_its_own_match(service):
    for match in "lmn":
        won(service, match)
    service.projected()
    archive(service, *"lmn")
    damage(service, "m")
    before = read_models(service)
    assert "damaged" in refusal(service, "GetView", match="m").message
    assert service.client.send("n", OBSERVE).ok
    commits = service.client.commits()
    assert {next(commits).match for _ in range(4)} == {"l", "n"}
    done = turnlog("rebuild", *service.flags)
    assert (done.returncode, "m cannot be read" in done.stderr) == (2, True)
    assert read_models(service) == before
    assert turnlog("rebuild", "--force", *service.flags).returncode == 1
    assert [each.match for each in status_of(service.store).examples] == ["m"]


def test_only_so_many_commands_wait_for_the_archive(service, monkeypatch):
    won(service, "m")
    archive(service, "m")
    monkeypatch.setattr(role, "MAX_PASSED_ON", 0)
    assert "too many" in until(lambda: service.client.send("m", OBSERVE).error).message


def test_results_are_trimmed_but_never_past_a_group_and_can_all_be_listed(service):
    redis, stream = service.redis, service.keys.results
    redis.xgroup_create(stream, "studio", "0", mkstream=True)
    for match in "abcd":
        won(service, match)
    service.projected()
    archiver = Archiver(
        service.store, service.store.clock, Random(), service.changed(results_seconds=0)
    )

    def left():
        archiver.trim_results()
        return "".join(each["match"] for each in service.bodies(stream))

    assert left() == "abcd"
    redis.xreadgroup("studio", "me", {stream: ">"}, 3)
    assert left() == "abcd"
    redis.xack(stream, "studio", *(id for id, _ in redis.xrange(stream, count=2)))
    assert left() == "cd"
    first = service.client.query("ListResults", limit=3)
    rest = service.client.query("ListResults", cursor=first["next"])
    assert [each["match"] for each in first["results"] + rest["results"]] == list("abcd")
    assert service.client.query("ListResults", cursor=rest["next"]) == rest | {"results": []}
