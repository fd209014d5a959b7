"""What the tests of released data share."""

from pathlib import Path

import pytest

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/stored.tar.xz"))
LAST_RELEASE = "43bf4ed"
FOR_EVER = 1e10
"""However long ago the release was, its matches have not expired."""

all_but_the_first = pytest.mark.parametrize(
    "release", [each for each in RELEASES if each.name != "ed9faf6"], ids=lambda each: each.name
)
"""The first release had no players, pools, seals or installed projections."""


def within(found, released):
    """Today's answer, without the fields that it has gained."""
    if isinstance(found, dict) and isinstance(released, dict):
        return {name: within(found.get(name), value) for name, value in released.items()}
    if isinstance(found, list) and isinstance(released, list) and len(found) == len(released):
        return list(map(within, found, released))
    return found
