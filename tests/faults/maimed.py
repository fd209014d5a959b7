"""A worker with one safeguard taken out: `python maimed.py lease|ids worker …`."""

import sys

from turnlog.cli import main
from turnlog.roles import share
from turnlog.roles.worker.command_handler import CommandHandler
from turnlog.store.server.scripts import Transaction

require = Transaction.require


def require_all_but_a_lease(self, expected, command, key, *arguments):
    if ":lease:" not in key:
        require(self, expected, command, key, *arguments)


if sys.argv.pop(1) == "lease":
    Transaction.require = require_all_but_a_lease
    # Slow to notice by itself that the lease has gone, as a frozen worker is.
    share.RENEW_SECONDS = 2
else:
    CommandHandler._again = lambda *_: None
main()
