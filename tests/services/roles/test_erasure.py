"""An erased name leaves the files of the primary and of its replica."""

import pytest

from tests.support.servers import Server
from tests.support.service import Service
from tests.support.topologies import REPLICATING, replica_of
from tests.support.waiting import until
from turnlog.roles.archiver import Archiver
from turnlog.roles.worker import Worker
from turnlog.store.operations import erasure
from turnlog.store.operations.erasure import Erasure
from turnlog.store.operations.status import status_of

NAME = "Quillon7391"


def has_the_name(server):
    try:
        files = server.folder.glob("appendonlydir/*")
        return any(NAME.encode() in file.read_bytes() for file in files)
    except FileNotFoundError:  # A rewrite has just replaced it.
        return True


def register_and_erase(service):
    service.client.send_player("p", {"type": "RegisterPlayer", "name": NAME}).unwrap()
    service.client.send_player("p", {"type": "ErasePlayer"}).unwrap()


def test_files_are_rewritten_until_the_replies_with_the_name_have_gone(tmp_path, monkeypatch):
    monkeypatch.setattr(erasure, "REWRITE_MS", 0)
    monkeypatch.setattr(erasure, "LINGER_MS", 60_000)
    settings = (*REPLICATING, "rdbcompression no")
    with (
        Server(tmp_path / "one", *settings) as one,
        replica_of(one, tmp_path / "two") as two,
        Service(one.url, tmp_path) as service,
    ):
        two.redis.config_set("rdbcompression", "no")
        service.run(Worker)
        until(
            lambda: (
                Erasure(service.store.database).rewrite_files() or (rewrites(one) and rewrites(two))
            )
        )
        register_and_erase(service)
        until(lambda: has_the_name(one) and has_the_name(two))
        service.redis.delete(*one.redis.scan_iter(service.keys.replies("*")))  # As after an hour.
        service.run(Archiver)
        until(lambda: not (has_the_name(one) or has_the_name(two)))


def rewrites(server):
    return server.redis.info()["aof_rewrites"]


@pytest.mark.parametrize(
    ("hours_since_erasure", "hours_since_rewrite", "is_due"),
    [(0, 1, True), (0, 0.9, False), (2.9, 1, True), (3.1, 1, False), (3, 900, True)],
)
def test_a_rewrite_is_due_each_hour_for_a_while(hours_since_erasure, hours_since_rewrite, is_due):
    now, hour = 10**12, 3600_000
    last, erased = now - hours_since_rewrite * hour, now - hours_since_erasure * hour
    assert erasure._is_due({"aof_enabled": 1}, last, erased, now) is is_due


def test_status_says_when_the_server_refuses_to_rewrite(tmp_path):
    with Server(tmp_path) as server, Service(server.url, tmp_path) as service:
        server.redis.execute_command("ACL", "SETUSER", "turnlog", "-bgrewriteaof")
        service.run(Worker)
        register_and_erase(service)
        Erasure(service.store.database).rewrite_files()
        assert any("erased name" in problem for problem in status_of(service.store).problems)
