import pytest

from tests.faults import harness


@pytest.mark.full
def test_every_promise_holds_through_each_kind_of_fault(tmp_path):
    options = harness.options_from(["--faults=7", "--commands=1400", "--players=10"])
    report = harness.run(tmp_path, options)
    assert len(report["faults"]) == 7
    assert report["acknowledged"] > 1200
