import pytest

from tests.support.servers import Server
from tests.support.service import Service
from turnlog.effects import Effects
from turnlog.projector import Projector
from turnlog.worker import Worker


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("server")) as running:
        yield running


@pytest.fixture
def bare(server, tmp_path):
    """An installation with no role running."""
    with Service(server.url, tmp_path) as service:
        yield service


@pytest.fixture
def service(bare):
    bare.run(Worker, Effects, Projector)
    return bare
