"""The Lua scripts, and the guarded transaction that most writes go through."""

import hashlib
from collections.abc import Iterable, Sequence
from importlib import resources
from typing import NamedTuple

Argument = str | bytes | int

MAX_ARGUMENTS = 2000
"""For one command inside a script. Lua's `unpack` fails at 8,000."""


def _lua(name: str) -> bytes:
    return (resources.files(__package__) / "lua" / f"{name}.lua").read_bytes()


class Script:
    def __init__(self, name: str, *libraries: str) -> None:
        flags, _, body = _lua(name).partition(b"\n")
        self.source = b"\n".join([flags, *map(_lua, ("prelude", *libraries)), body])
        self.sha = hashlib.sha1(self.source, usedforsecurity=False).hexdigest()

    def __call__(self, keys: Sequence[str], *arguments: Argument) -> "Call":
        return Call(self, (len(keys), *keys, *arguments))


class Call(NamedTuple):
    script: Script
    arguments: tuple[Argument, ...]


CHANGES = Script("changes")
CLAIM = Script("claim")
CLOCK = Script("clock")
HEARTBEAT = Script("heartbeat")
HOLDERS = Script("holders")
LEASE = Script("lease")
LISTENERS = Script("listeners")
LOAD = Script("load")
MARK = Script("mark")
PROBE = Script("probe")
TIP = Script("tip")
TRANSACT = Script("transact", "transaction")
TRANSACT_EACH = Script("transact_each", "transaction")


class Transaction:
    """Writes to one slot that happen together, and only if every guard holds."""

    def __init__(self) -> None:
        self._keys: dict[str, None] = {}
        self._guard_count = 0
        self._guards: list[Argument] = []
        self._writes: list[Argument] = []

    @property
    def is_empty(self) -> bool:
        return not self._writes

    def require(self, expected: Argument, command: str, key: str, *arguments: Argument) -> None:
        """A missing value reads as "", and a list as its items joined by commas."""
        self._keys[key] = None
        self._guard_count += 1
        self._guards += (len(arguments) + 2, command, key, *arguments, expected)

    def write(self, command: str, key: str, *arguments: Argument) -> None:
        self._keys[key] = None
        self._writes += (len(arguments) + 2, command, key, *arguments)

    def write_all(self, command: str, key: str, items: Sequence[Argument]) -> None:
        """A command that takes any number of items or of pairs, split up if there are many."""
        for start in range(0, len(items), MAX_ARGUMENTS):
            self.write(command, key, *items[start : start + MAX_ARGUMENTS])

    def announce(self, command: str, channel: str, message: Argument) -> None:
        self._writes += (3, command, channel, message)

    def key(self, key: str) -> str:
        """Declare a key that a write takes among its further arguments."""
        self._keys[key] = None
        return key

    def call(self) -> Call:
        """The script answers with a guard's number if it was not applied."""
        return TRANSACT(list(self._keys), self._guard_count, *self._guards, *self._writes)

    @staticmethod
    def call_each(transactions: Iterable["Transaction"]) -> Call:
        """One call for several, which answers with a list. A Cluster needs them in one slot."""
        keys: dict[str, None] = {}
        arguments: list[Argument] = []
        for each in transactions:
            keys |= each._keys
            arguments += (1 + len(each._guards) + len(each._writes), each._guard_count)
            arguments += each._guards
            arguments += each._writes
        return Call(TRANSACT_EACH, (len(keys), *keys, *arguments))
