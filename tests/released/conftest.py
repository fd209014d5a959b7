import json
import tarfile

import pytest

from tests.released.opening import FOR_EVER, RELEASES
from tests.support.servers import Server
from tests.support.service import Service
from turnlog.cli.operating.history import upgrade
from turnlog.roles.projector import Projector
from turnlog.roles.worker import Worker
from turnlog.runtime.settings import Location


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def release(request):
    """The folder that make.py wrote for one release."""
    return request.param


@pytest.fixture
def unpacked(release, tmp_path):
    """A folder with all that the release stored, and the example programs that it shipped."""
    for name in ("stored", "programs"):
        with tarfile.open(release / f"{name}.tar.xz") as packed:
            packed.extractall(tmp_path, filter="data")
    return tmp_path


@pytest.fixture
def expected(unpacked):
    return json.loads((unpacked / "expected.json").read_text())


@pytest.fixture
def upgraded(unpacked):
    """Today's code on the release's data folder, which is no longer where it was written."""
    data = unpacked / "data"
    lasting = dict.fromkeys(("open_seconds", "idle_seconds", "seek_seconds"), FOR_EVER)
    with Server(data, "appendfsync no") as server:
        assert upgrade(location=Location(redis=server.url, data=data)) == 0
        with Service(server.url, data, namespace="turnlog", **lasting) as service:
            service.flags += ["--data", data]
            service.run(Worker, Projector)
            yield service
