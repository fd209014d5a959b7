import contextlib

import pytest

from tests.support.servers import Server
from tests.support.service import Service
from turnlog.store.archive.sql import Sql


@pytest.fixture
def own(tmp_path):
    """An installation on a server of its own, which a test may empty or restore."""
    with (
        Server(tmp_path / "server", "appendonly no") as server,
        Service(server.url, tmp_path, namespace="turnlog") as service,
    ):
        service.server, service.admin = server, server.redis
        service.flags += ["--data", tmp_path]
        yield service


@pytest.fixture
def away(monkeypatch):
    """Within this, the archive cannot be reached from the test's process."""

    def refuse(sql, connection):
        raise sql.away("the test says so")

    @contextlib.contextmanager
    def outage():
        with monkeypatch.context() as patch:
            patch.setattr(Sql, "_check", refuse)
            yield

    return outage
