"""`turnlog backup` and `turnlog restore`, on a data folder."""

import contextlib
import shutil
import tarfile

import pytest

from tests.released.opening import RELEASES
from tests.support.postgres import Postgres
from tests.support.servers import turnlog
from tests.support.service import Service
from tests.support.topologies import valkey_binary
from tests.support.waiting import until
from turnlog.cli import run
from turnlog.errors import TurnlogError
from turnlog.launch import backup
from turnlog.launch.embedded import embedded
from turnlog.roles.archiver import Archiver
from turnlog.roles.projector import Projector
from turnlog.roles.worker import Worker
from turnlog.store.server.snapshot import write_snapshot

PLAIN = {"abilities": False}


@contextlib.contextmanager
def serving(data, namespace="turnlog", archive=None):
    with (
        embedded(data) as server,
        Service(server.url, data, namespace=namespace, archive=archive, partitions=1) as service,
    ):
        service.run(Worker, Projector, Archiver, archive_after_seconds=0)
        yield service


def archive_match(service, match):
    ended = service.finish(match)
    until(lambda: service.store.events.archived([match]))
    return ended.head


def play_and_archive(service, match):
    service.client.create(match, "tiles", options=PLAIN)
    return archive_match(service, match)


def command(*words):
    return run([str(word) for word in words])


def open_to_others(folder):
    return [path for path in (folder, *folder.rglob("*")) if path.stat().st_mode & 0o077]


@pytest.fixture(scope="module")
def stopped(tmp_path_factory):
    """A data folder whose archive is elsewhere, with its backup, taken while nothing ran."""
    folder = tmp_path_factory.mktemp("stopped")
    with serving(folder / "data", archive=str(folder / "elsewhere")) as service:
        play_and_archive(service, "m")
    assert command("backup", folder / "backup", "--data", folder / "data") == 0
    return folder


@pytest.mark.full
def test_a_match_that_ends_between_the_two_halves_keeps_its_ending(tmp_path, monkeypatch, capsys):
    data, kept, new = (tmp_path / name for name in ("data", "backup", "new"))
    with serving(data) as service:
        heads = {"before": play_and_archive(service, "before")}
        for match in ("between", "running"):
            heads[match] = service.client.create(match, "tiles", options=PLAIN).head

        def snapshot_and_play_on(url, file):
            write_snapshot(url, file)
            service.client.send("running", {"type": "KeepHand"}, seat=0)
            heads["between"] = archive_match(service, "between")
            heads["after"] = play_and_archive(service, "after")
            service.projected()

        monkeypatch.setattr(backup, "write_snapshot", snapshot_and_play_on)
        assert command("backup", kept, "--data", data) == 0
        assert command("restore", kept, "--data", data) == 2
        assert "is not empty" in capsys.readouterr().err
        assert command("restore", kept, "--data", new) == 0
        assert "without its last commits: running" in capsys.readouterr().out
    shutil.rmtree(data)
    assert open_to_others(kept) == open_to_others(new) == []
    with serving(new) as service:
        assert {match: service.client.observe(match).head for match in heads} == heads
        archive_match(service, "running")
        service.projected()
        assert service.store.archive.results.count() == 4
    assert turnlog("audit", "--all", "--data", new).stdout.startswith("4 verified, 0 running")


@pytest.mark.full
def test_a_folder_that_is_not_in_use_is_backed_up_with_its_archive_wherever_that_is(
    stopped, tmp_path
):
    assert command("restore", stopped / "backup", "--data", tmp_path) == 0
    with serving(tmp_path) as service:
        assert service.store.archive.link.sql().file.parent == tmp_path / "archive"
        assert service.log("m").verify([]).ok


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("digests.json", "was not written to its end"),
        ("snapshot.rdb", "snapshot.rdb"),
        ("archive/turnlog.sqlite", "turnlog.sqlite is not as it was"),
    ],
)
@pytest.mark.parametrize("harm", ["cut", "lost"])
def test_a_backup_that_is_not_whole_is_refused(stopped, tmp_path, capsys, name, cause, harm):
    file = shutil.copytree(stopped / "backup", tmp_path / "backup") / name
    file.write_bytes(file.read_bytes()[:-10]) if harm == "cut" else file.unlink()
    assert command("restore", tmp_path / "backup", "--data", tmp_path / "data") == 2
    assert cause in capsys.readouterr().err
    assert list(tmp_path.glob("data/*")) == []


def test_a_backup_that_fails_leaves_nothing_and_overwrites_nothing(stopped, tmp_path, monkeypatch):
    def fill_the_disk(*_):
        raise OSError(28, "No space left on device")

    before = (stopped / "backup/digests.json").read_text()
    for folder in ("backup", "elsewhere/inside"):
        assert command("backup", stopped / folder, "--data", stopped / "data") == 2
    assert (stopped / "backup/digests.json").read_text() == before
    monkeypatch.setattr(backup, "copy_folder", fill_the_disk)
    assert command("backup", tmp_path, "--data", stopped / "data") == 2
    assert list(tmp_path.iterdir()) == []


def test_no_server_starts_on_a_restore_that_was_killed(tmp_path):
    (tmp_path / "unfinished-restore").mkdir()
    with pytest.raises(TurnlogError, match="has not finished"), embedded(tmp_path):
        pass


def test_a_snapshot_named_dump_rdb_is_loaded_unless_the_folder_has_data(stopped, tmp_path, capsys):
    shutil.copytree(stopped / "backup/archive", tmp_path / "archive")
    for is_ignored in (False, True):
        shutil.copy(stopped / "backup/snapshot.rdb", tmp_path / "dump.rdb")
        with serving(tmp_path) as service:
            assert service.client.observe("m").result
        assert ("dump.rdb is not loaded" in capsys.readouterr().err) == is_ignored


@pytest.mark.full
def test_a_backup_keeps_to_the_server_that_wrote_it(tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("turnlog.launch.embedded.server_binary", lambda _: valkey_binary())
        with serving(tmp_path / "data", namespace="other") as service:
            head = play_and_archive(service, "m")
            flags = ["--data", tmp_path / "data", "--namespace", "other"]
            assert command("backup", tmp_path / "backup", *flags) == 0
    assert command("restore", tmp_path / "backup", "--data", tmp_path / "new") == 0
    with serving(tmp_path / "new", namespace="other") as service:
        assert "valkey_version" in service.redis.info()
        assert service.client.observe("m").head == head


@pytest.mark.full
def test_an_earlier_releases_folder_is_backed_up_before_its_upgrade(tmp_path):
    with tarfile.open(RELEASES[0] / "stored.tar.xz") as packed:
        packed.extractall(tmp_path, filter="data")
    assert command("backup", tmp_path / "backup", "--data", tmp_path / "data") == 0
    shutil.rmtree(tmp_path / "data")
    assert command("restore", tmp_path / "backup", "--data", tmp_path / "new") == 0
    assert list(tmp_path.glob("new/archive/*/*.gz"))
    assert command("upgrade", "--data", tmp_path / "new") == 0


@pytest.mark.full
def test_half_of_an_installation_is_not_called_a_backup(tmp_path, capsys):
    with Postgres() as postgres, serving(tmp_path / "data", archive=postgres.database()) as service:
        flags = ["--data", tmp_path / "data", "--archive", service.settings.archive]
        assert command("backup", tmp_path / "backup", *flags) == 2
        assert "the archive is in PostgreSQL" in capsys.readouterr().err
        assert command("backup", tmp_path / "backup", "--redis", service.url) == 2
    assert not (tmp_path / "backup").exists()
