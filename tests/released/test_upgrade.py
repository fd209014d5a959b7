"""`turnlog upgrade` can be stopped and run again, checks each log, and deletes no file."""

import contextlib
import gzip
import itertools

import pytest

from tests.released.opening import all_but_the_first
from tests.support.projections import read_models
from tests.support.servers import Server
from turnlog.errors import TurnlogError
from turnlog.launch.roles import open_store, reach
from turnlog.operations.rebuild import rebuild
from turnlog.operations.upgrade import Upgrade
from turnlog.runtime.settings import Settings
from turnlog.store.archive.sql import Sql

pytestmark = [all_but_the_first, pytest.mark.full]


class KilledError(BaseException):
    pass


@pytest.fixture
def old(unpacked):
    with Server(unpacked / "data", "appendfsync no") as server:
        server.settings = Settings(redis=server.url, data=unpacked / "data")
        server.files = sorted(unpacked.glob("data/archive/*/*.jsonl.gz"))
        yield server


def upgrade(old):
    with reach(old.settings, mending="upgrade") as store:
        (change := Upgrade(store)).run(lambda _: None)
    return change.faults


def test_it_can_be_killed_anywhere_and_run_again(old, expected, monkeypatch):
    writing, before = Sql.writing, [file.read_bytes() for file in old.files]

    @contextlib.contextmanager
    def doomed(*given, **options):
        with writing(*given, **options) as connection:
            yield connection
        if not next(lives):
            raise KilledError

    with monkeypatch.context() as patch:
        patch.setattr(Sql, "writing", doomed)
        for kills in itertools.count():
            with pytest.raises(TurnlogError, match="turnlog upgrade"):
                open_store(old.url, old.settings)
            lives = itertools.count(2 * kills, -1)
            with contextlib.suppress(KilledError):
                assert upgrade(old) == {}
                break
    assert kills > 5
    assert [file.read_bytes() for file in old.files] == before != []
    with reach(old.settings) as old.store:
        for match, head in expected["heads"].items():
            assert old.store.events.log(match).verify([head]).status != "failed"
        copied = read_models(old)
        rebuild(old.store)
        assert read_models(old) == copied
    assert not [key for key in old.redis.scan_iter() if b":live:" in key or b":archived" in key]


@pytest.mark.parametrize("fault", ["is missing", "is damaged", "fails the audit"])
def test_a_file_that_is_at_fault_is_named_and_can_be_tried_again(old, fault):
    file, match = old.files[0], old.files[0].name.partition(".")[0]
    sound = file.read_bytes()
    forged = gzip.compress(gzip.decompress(sound).replace(b'"at":1', b'"at":2', 1))
    file.unlink()
    if fault != "is missing":
        file.write_bytes(sound[:100] if fault == "is damaged" else forged)
    [(named, cause)] = upgrade(old).items()
    assert (named, fault in cause) == (match, True)
    with reach(old.settings) as store:
        assert (store.events.head(match) is None, store.set_aside.all("archive")) == (
            False,
            {match},
        )
        file.write_bytes(sound)
        assert upgrade(old) == {}
        assert store.events.log(match).text() == gzip.decompress(sound)
        assert store.set_aside.all("archive") == set()


def test_it_refuses_while_an_old_role_runs_and_then_shuts_such_roles_out(old):
    members, now = "turnlog:{members}:worker", old.redis.time()[0] * 1000
    old.redis.zadd(members, {"a worker": now + 6000})
    with pytest.raises(TurnlogError, match="these are running: worker"):
        upgrade(old)
    old.redis.delete(members)
    upgrade(old)
    meta = old.redis.hgetall("turnlog:meta")
    # Such a role reads `replicas` as a number at its start, and adds itself to a sorted set.
    assert (meta[b"format"], meta[b"replicas"].isdigit()) == (b"1", False)
    assert old.redis.type(members) == b"string"
