"""A draw that is on offer, and when it lapses."""

from typing import Any

from turnlog_domain.kernel.contract.data import Record
from turnlog_domain.kernel.log.records import Commit

LEAST_MS_ON_OFFER = 20_000
"""A turn may be many quick moves, and those must not end an offer before it has been read."""


class DrawOffer(Record):
    version: int
    agreed: tuple[int, ...]
    """The seat that offered it, and then those that have accepted."""
    at: int = 0

    def outlasts(self, commit: Commit[Any, Any]) -> bool:
        """Take in a commit. Playing on is a way to decline."""
        self.at = self.at or commit.at
        is_unanswered = commit.seat is not None and commit.seat not in self.agreed
        return not is_unanswered or commit.queued < self.at + LEAST_MS_ON_OFFER
