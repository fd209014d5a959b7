import tarfile
from pathlib import Path

import pytest

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/stored.tar.xz"))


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
