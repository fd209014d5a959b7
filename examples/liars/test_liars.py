import pytest

from turnlog import conformance


@pytest.mark.parametrize("check", conformance.CHECKS)
def test_liars_conforms(check):
    check("liars")
