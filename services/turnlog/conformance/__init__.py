"""The checks that every game must pass, exported for games in other packages.

    @pytest.mark.parametrize("check", conformance.CHECKS)
    def test_conformance(check):
        check("my-game")

Each check plays seeded random matches and raises AssertionError at the first breach.
"""

from turnlog.conformance.bots import check_imagining
from turnlog.conformance.declarations import check_declarations
from turnlog.conformance.hosting import check_hosting
from turnlog.conformance.play import (
    check_audit,
    check_defaults,
    check_folding,
    check_legal,
    check_near_misses,
    check_resigning,
)
from turnlog.conformance.secrecy import check_opening_secrecy, check_secrecy

CHECKS = (
    check_declarations,
    check_hosting,
    check_legal,
    check_near_misses,
    check_folding,
    check_audit,
    check_defaults,
    check_resigning,
    check_secrecy,
    check_opening_secrecy,
    check_imagining,
)
"""Functions that each take a game or its installed name, and raise AssertionError at a breach."""

__all__ = ["CHECKS"]
