"""What only an archive in PostgreSQL has: a password, a server, and writers that overlap."""

import json
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from tests.support.postgres import PASSWORD, Postgres
from tests.support.servers import Server, turnlog
from tests.support.service import Service
from tests.support.waiting import until
from turnlog.client import RefusedError
from turnlog.errors import TurnlogError
from turnlog.launch.embedded import free_port
from turnlog.store.archive import read_models
from turnlog.store.archive.read_models import Step
from turnlog.store.archive.sql import Sql
from turnlog.store.errors import ArchiveAwayError
from turnlog_projections import Writes

pytestmark = pytest.mark.full


@pytest.fixture(scope="module")
def postgres():
    with Postgres() as running:
        yield running


@pytest.mark.parametrize("absence", ["stopped", "frozen"])
def test_an_outage_is_reported_and_the_password_is_shown_nowhere(postgres, tmp_path, absence):
    archive, address = postgres.database(), f"127.0.0.1:{free_port()}"
    with (
        Server(tmp_path, "aof-use-rdb-preamble no") as server,
        Service(server.url, tmp_path, archive=archive) as service,
    ):
        debug = ["--log-level", "debug", "--archive-after-seconds", "0"]
        roles = [service.spawn(role, *debug) for role in ("worker", "archive")]
        roles.append(service.spawn("projector", *debug, "--metrics", address))
        service.quick_match("before")
        until(lambda: service.store.events.archived(["before"]))

        def served(path):
            return httpx.get(f"http://{address}/{path}", trust_env=False, timeout=60).text

        with getattr(postgres, absence)():
            service.quick_match("during")
            until(lambda: "\nturnlog_archive_away 1.0" in served("metrics"))
            status = turnlog("status", "--json", *service.flags)
            assert json.loads(status.stdout)["archive_away"]
            shown = [status.stdout, status.stderr, served("health")]
            for _ in range(5):  # More than there are threads to answer them.
                with pytest.raises(RefusedError, match="archive, which is away") as refusal:
                    service.client.export("before")
            assert str(postgres.port) not in str(refusal.value)
        until(lambda: service.store.events.archived(["during"]))
        until(lambda: "\nturnlog_archive_away 0.0" in served("metrics"))
        shown += [turnlog("status", *service.flags).stdout, *(role.said() for role in roles)]
        written = b"".join(file.read_bytes() for file in tmp_path.glob("appendonlydir/*.aof"))
    assert f"turnlog@127.0.0.1:{postgres.port}".encode() in written
    assert PASSWORD.encode() not in written
    assert [text for text in shown if PASSWORD in text] == []


@pytest.mark.parametrize(
    "where",
    [
        "postgresql://turnlog:hush@{}/postgres",
        "postgres://turnlog@{}/postgres?password=hush&sslpassword=hush",
        "postgresql://turnlog:a/hush?#@{}/postgres",
        "postgresql://turnlog:a@hush@{}/postgres",
        "postgresql://turnlog:a@hush?b@{}/postgres",
        "postgresql://turnlog:hush/postgres",
        "postgresql+psycopg://turnlog:hush@{}/postgres",
        "postgresql:/turnlog:hush@{}/postgres",
        "host=127.0.0.1 password=hush",
    ],
)
def test_a_wrong_or_mistyped_url_is_refused_without_its_password(postgres, where):
    with pytest.raises((TurnlogError, ArchiveAwayError)) as refusal:
        Sql(where.format(f"127.0.0.1:{postgres.port}"), "turnlog").identity()
    assert "hush" not in str(refusal.value)


def test_a_slow_statement_is_waited_for_until_the_server_hangs(postgres, monkeypatch):
    monkeypatch.setattr("turnlog.store.archive.postgres.QUIET_SECONDS", 0.1)
    sql = Sql(postgres.database(), "turnlog")

    def sleep(seconds):
        with sql.reading() as connection:
            return connection.exec_driver_sql(f"SELECT 1 FROM pg_sleep({seconds})").scalar()

    assert sleep(0.5) == 1
    with ThreadPoolExecutor() as pool:
        sleeping = pool.submit(sleep, 40)
        until(lambda: postgres.ask("SELECT 1 FROM pg_stat_activity WHERE wait_event = 'PgSleep'"))
        with postgres.frozen(), pytest.raises(ArchiveAwayError):
            sleeping.result(30)
    assert sleep(0) == 1
    sql.close()


def test_a_write_that_overlaps_a_rebuilds_end_leaves_nothing_of_the_old_generation(
    postgres, server, tmp_path, monkeypatch
):
    with (
        Service(server.url, tmp_path, archive=postgres.database()) as service,
        ThreadPoolExecutor() as pool,
    ):
        models, swaps = service.store.archive.models, []
        old, new = (models.start("mine", 1, state) for state in ("serving", "rebuilding"))

        def swap_meanwhile(*_):
            swaps.append(pool.submit(models.serve, new))
            until(
                lambda: swaps[0].done() or postgres.ask("SELECT 1 FROM pg_locks WHERE NOT granted")
            )

        monkeypatch.setattr(read_models, "_write", swap_meanwhile)
        assert models.write([Step(0, {old: Writes()}, {old: 0}, 1)])
        swaps[0].result()
        assert old.checkpoint not in models.positions()
