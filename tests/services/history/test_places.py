"""Which archive a process uses, and when it refuses one. These are all SQLite's."""

import contextlib
import json
import secrets
import sqlite3

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from tests.support.history import answers, archive, won
from tests.support.servers import turnlog
from tests.support.service import Service
from tests.support.waiting import until
from turnlog.errors import TurnlogError
from turnlog.launch.roles import open_store
from turnlog.roles.archiver import Archiver
from turnlog.roles.projector import Projector
from turnlog.roles.worker import Worker
from turnlog.runtime.settings import USUAL_DATA
from turnlog.store.archive import link, schema
from turnlog.store.errors import ArchiveAwayError
from turnlog.store.operations.status import UNNAMED, status_of


@pytest.fixture
def install(server, tmp_path):
    with contextlib.ExitStack() as exits:
        yield lambda name, **settings: exits.enter_context(
            Service(server.url, tmp_path, archive=str(tmp_path / name), **settings)
        )


def refusal(service, **settings):
    with pytest.raises(TurnlogError) as refused:
        open_store(service.url, service.changed(**settings)).close()
    return str(refused.value)


def test_the_migrations_give_the_schema(bare):
    with bare.store.archive.link.reading() as connection:
        assert compare_metadata(MigrationContext.configure(connection), schema.metadata) == []


def test_a_later_versions_archive_is_refused(install):
    service = install("a")
    with contextlib.closing(sqlite3.connect(service.store.archive.link.sql().file)) as file, file:
        file.execute("UPDATE alembic_version SET version_num = '99'")
    assert "a later version" in refusal(service)


def test_nothing_leaves_redis_until_an_archive_is_named(server, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with Service(server.url, USUAL_DATA, archive=None) as service:
        running = service.run(
            Worker, Projector, Archiver, archive_after_seconds=0, results_seconds=0
        )
        won(service, "m")
        before, once = answers(service), ("archive", "--once", "--archive-after-seconds", 0)
        refused = turnlog(*once, *service.flags[:4])
        assert (refused.returncode, "--archive or --data" in refused.stderr) == (2, True)
        assert (running.roles[2].is_allowed(), service.store.events.archived(["m"])) == (False, [])
        turnlog("export", "m", "--data", "a laptop's", *service.flags[:4])
        assert not (tmp_path / "a laptop's").exists()
        assert UNNAMED in status_of(service.store).notes
        assert turnlog(*once, "--archive", "named", *service.flags[:4]).returncode == 0
        until(lambda: service.store.archive.link.sql().is_named)
        assert service.store.events.archived(["m"]) == ["m"]
        assert answers(service) == before
        assert service.log("m").verify().ok


def test_another_installations_archive_is_refused(install, tmp_path):
    ours, theirs = install("ours"), install("theirs")
    assert "this installation's is at" in refusal(ours, archive=theirs.settings.archive)
    assert "this installation's is at" in refusal(ours, archive=str(tmp_path / "mistyped"))
    assert not (tmp_path / "mistyped").exists()
    fresh = f"turnlog:{secrets.token_hex(4)}"
    assert "another installation's" in refusal(theirs, namespace=fresh)
    [file] = (tmp_path / "theirs").glob("*.sqlite")
    theirs.store.close()
    file.rename(file.with_stem(ours.namespace))
    assert "another installation's" in refusal(ours, archive=theirs.settings.archive)


@pytest.mark.parametrize("is_shared", [True, False])
def test_a_file_that_another_machine_is_using_is_refused(install, monkeypatch, is_shared):
    monkeypatch.setattr(link, "MACHINE_MS", 600_000)
    service = install("a")
    if not is_shared:
        service.store.archive.link.sql().file.unlink()
    monkeypatch.setattr(link.socket, "gethostname", lambda: "elsewhere")
    assert "several machines need PostgreSQL" in refusal(service)


@pytest.mark.full
@pytest.mark.parametrize("name", ["moved", "x::y?#", "a [b]*%20"])
def test_an_archive_can_be_moved_and_have_any_name(install, tmp_path, name):
    service = install(f"first {name}")
    with service.run(Worker):
        won(service, "m")
        archive(service, "m")
    (tmp_path / f"first {name}").rename(tmp_path / name)
    with pytest.raises(ArchiveAwayError):
        service.log("m")
    assert not (tmp_path / f"first {name}").exists()
    open_store(service.url, service.changed(archive=str(tmp_path / name))).close()
    report = json.loads(turnlog("audit", "--all", "--json", *service.flags[:4]).stdout)
    assert (report["ok"], report["verified"]) == (True, 1)


def test_only_its_owner_can_read_it(install):
    file = install("a").store.archive.link.sql().file
    assert [path.stat().st_mode & 0o077 for path in (file, file.parent)] == [0, 0]


@pytest.mark.parametrize("place", ["s3://bucket/logs", "postgresql://me:pa/ss@word@db/x"])
def test_a_place_that_cannot_be_an_archive_is_refused_without_its_secrets(install, place):
    message = refusal(install("a"), archive=place)
    assert (
        "--archive" in message or "extra" in message,
        "word" in message.replace("password", ""),
    ) == (True, False)
