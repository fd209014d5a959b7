import pytest

from tests.support.service import Service
from tests.support.topologies import TOPOLOGIES
from turnlog.effects import Effects
from turnlog.projector import Projector
from turnlog.worker import Worker


def pytest_addoption(parser):
    parser.addoption(
        "--topology", choices=TOPOLOGIES, default="redis", help="what the services run on"
    )


@pytest.fixture(scope="session")
def server(request, tmp_path_factory):
    with TOPOLOGIES[request.config.option.topology](tmp_path_factory.mktemp("server")) as running:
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
