"""A worker with one safeguard taken out: `python maimed.py lease|ids worker …`."""

import sys

from turnlog.cli import main
from turnlog.roles.worker.desk import Desk
from turnlog.roles.worker.partition import Partition
from turnlog.runtime import shares


def guard_the_cursor_only(self, transaction):
    transaction.require(self.cursor, "HGET", self.keys.state, "cursor")


if sys.argv.pop(1) == "lease":
    Partition._guard = guard_the_cursor_only
    # Slow to notice by itself that the lease has gone, as a frozen worker is.
    shares.RENEW_SECONDS = 2
else:
    Desk._again = lambda *_: None
main()
