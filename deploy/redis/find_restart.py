"""Finds where a server lost its transactions at a restart. See "After a restart that lost matches"
in docs/operating.md.

    python find_restart.py appendonlydir/appendonly.aof.1.incr.aof

It prints the length to which the file must be cut: all of it, if no command was decided twice.
"""

import re
import sys
from pathlib import Path

LOGGED = re.compile(rb'"id":"[^"]+","queued":\d+,"seat":\w+,')
TRANSACTION = b"*1\r\n$5\r\n"


def sound_length(path: Path) -> int:
    """The offset of the first transaction that logs a command which is in the log already."""
    seen: set[tuple[bytes, bytes]] = set()
    offset, transaction, log = 0, 0, b""
    with path.open("rb") as file:
        for line in file:
            if line == b"MULTI\r\n":
                transaction = offset - len(TRANSACTION)
            elif not line.startswith(b"{") and b"}:log:" in line:
                log = line
            elif command := LOGGED.search(line):
                if (log, command[0]) in seen:
                    return transaction
                seen.add((log, command[0]))
            offset += len(line)
    return offset


if __name__ == "__main__":
    print(sound_length(Path(sys.argv[1])))
