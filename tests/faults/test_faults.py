import sys
from pathlib import Path

import pytest

from tests.faults import harness

MAIMED = [sys.executable, str(Path(__file__).with_name("maimed.py"))]


def test_every_promise_holds_through_each_kind_of_fault(tmp_path):
    report = harness.run(
        tmp_path, harness.options_from(["--faults=11", "--commands=2200", "--players=10"])
    )
    assert len(report["faults"]) == 11
    assert report["acknowledged"] > 2000


@pytest.mark.full
@pytest.mark.parametrize(
    ("safeguard", "breach"),
    [("lease", "without its lease"), ("ids", "two outcomes|match_exists|not_your")],
)
def test_the_harness_fails_without_a_safeguard(tmp_path, safeguard, breach):
    options = harness.options_from(["--faults=1", "--commands=600", "--players=5"])
    with pytest.raises(AssertionError, match=breach):
        harness.run(tmp_path, options, worker=[*MAIMED, safeguard])
