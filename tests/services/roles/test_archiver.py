import gzip
import threading

import pytest

from tests.support.projections import read_models
from tests.support.servers import turnlog
from tests.support.waiting import until
from turnlog.client import RefusedError
from turnlog.roles.archiver import Archiver
from turnlog.roles.projector import Projector
from turnlog.roles.projector.rebuild import rebuild
from turnlog.roles.worker import Worker, role
from turnlog.store.logs import archive


def archived(service, match="m", **settings):
    with service.run(Archiver, archive_after_seconds=0, **settings):
        keys = service.keys_of(match)
        until(lambda: not service.redis.exists(keys.log(match)))


@pytest.mark.parametrize("place", [None, "memory://archive"])
def test_an_archived_match_is_treated_like_any_other(service, place):
    client = service.client
    client.create("m", "tiles", [{"player": "a"}, {"player": "b"}])
    first = client.send("m", {"type": "TakeNewHand"}, seat=0, id="x")
    head = service.finish("m").head
    service.projected()
    seen, log, models = client.observe("m", 0, 0), client.export("m"), read_models(service)
    archived(service, archive=place)
    again = client.observe("m", 0, 0)
    assert (again.view, again.events, again.head) == (seen.view, seen.events, head)
    assert client.send("m", {"type": "TakeNewHand"}, seat=0, id="x").events == first.events
    assert client.send("m", {"type": "Resign"}, seat=0, id="x").error.code == "id_reused"
    assert client.send("m", {"type": "Resign"}, seat=0).error.code == "match_over"
    create = {"type": "CreateMatch", "game": "tiles", "seats": [{}, {}]}
    assert client.send("m", create).error.code == "match_exists"
    assert client.export("m") == log
    rebuild(service.store)
    assert read_models(service) == models


def test_an_archived_file_is_an_exported_log_and_needs_no_flag(service):
    service.quick_match("m")
    assert (
        turnlog(
            "archive",
            "--once",
            "--archive-after-seconds",
            0,
            "--data",
            service.folder,
            *service.flags,
        ).returncode
        == 0
    )
    [file] = service.folder.glob("archive/*/m.*.jsonl.gz")
    assert (
        gzip.decompress(file.read_bytes()).decode() == turnlog("export", "m", *service.flags).stdout
    )
    assert (
        turnlog("audit", file).returncode
        == turnlog("audit", "--all", *service.flags).returncode
        == 0
    )


def test_a_match_stays_in_redis_unless_its_copy_reads_back_whole(service, monkeypatch):
    service.quick_match("m")
    monkeypatch.setattr(archive.gzip, "compress", lambda data, mtime: data[:-500])
    [archiver] = service.run(Archiver, archive_after_seconds=0).roles
    until(lambda: archiver.failures)
    assert service.redis.exists(service.keys_of("m").log("m"))


def test_a_slow_archive_holds_up_nobody_and_a_missing_one_is_an_error(service, monkeypatch):
    for match in ("m", "lost"):
        service.quick_match(match)
        archived(service, match)
    release, read = threading.Event(), archive.Archive.read
    monkeypatch.setattr(archive.Archive, "read", lambda *given: release.wait() and read(*given))
    observe = {"type": "Observe", "since": 0}
    service.post({"id": "o", "match": "m", "reply_to": "me", "command": observe})
    neighbour = next(n for n in map(str, range(99)) if service.keys_of(n) is service.keys_of("m"))
    assert service.quick_match(neighbour).status == "finished"
    assert service.bodies(service.keys.replies("me")) == []
    release.set()
    assert service.replies("me")[0]["ok"]
    next(service.folder.glob("archive/*/lost.*")).unlink()
    told = [service.client.send("lost", observe).error.message]
    for query in ("ExportMatch", "GetView"):
        with pytest.raises(RefusedError) as refusal:
            service.client.query(query, match="lost")
        told.append(refusal.value.error.message)
    assert [message.partition(": ")[2] for message in told] == ["the archive cannot be read."] * 3


def test_a_rebuild_does_not_drop_matches_whose_archive_is_away(service):
    service.quick_match("m")
    service.projected()
    archived(service)
    before = read_models(service)
    (service.folder / "archive").rename(service.folder / "away")
    done = turnlog("rebuild", *service.flags)
    assert (done.returncode, "archive cannot be read" in done.stderr) == (2, True)
    assert read_models(service) == before
    assert turnlog("rebuild", "--force", *service.flags).returncode == 1


def test_only_so_many_commands_wait_for_the_archive(service, monkeypatch):
    service.quick_match("m")
    archived(service)
    monkeypatch.setattr(role, "MAX_PASSED_ON", 0)
    refusal = until(lambda: service.client.send("m", {"type": "Observe", "since": 0}).error)
    assert "too many" in refusal.message


@pytest.mark.parametrize("name", ["moved", "x::y", "a [b]*"])
def test_an_archive_can_be_moved_and_have_any_name(bare, name):
    first, second = bare.folder / f"first {name}", bare.folder / name
    with bare.run(Worker, Projector):
        head = bare.quick_match("m").head
        archived(bare, archive=str(first))
    first.rename(second)
    with bare.run(Worker, Projector):
        assert bare.client.send("m", {"type": "Observe"}).error.code == "internal"
    assert f"first {name}/" in bare.store.status().examples[0].cause
    assert turnlog("audit", "--all", "--archive", second, *bare.flags).returncode == 0
    bare.run(Worker)
    bare.spawn("projector", "--archive", second)
    assert bare.client.observe("m").head == head


def test_a_damaged_archive_file_fails_only_its_own_match(service):
    for match in ("m", "n"):
        service.quick_match(match)
        archived(service, match)
    next(service.folder.glob("archive/*/m.*")).write_bytes(gzip.compress(b"{}"))
    create = {"type": "CreateMatch", "game": "tiles", "seats": [{}, {}]}
    observe = {"type": "Observe", "since": 0}
    assert service.client.send("m", observe).error.code == "internal"
    assert service.client.send("n", observe).ok
    assert service.client.send("o", create).ok
    assert "Set aside by worker: m: the archive cannot" in turnlog("status", *service.flags).stdout


def test_an_operator_is_told_where_the_archive_is_but_not_its_secrets():
    with pytest.raises(archive.ArchiveError) as failure:
        archive.Archive("memory://key-id@bucket/logs?signature=s3cret").read("00/m.jsonl.gz", None)
    assert "at memory://bucket/logs/00/m.jsonl.gz" in str(failure.value)
