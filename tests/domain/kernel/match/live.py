"""A LocalMatch for the kernel's own tests, which also need what no game's author does."""

import io

import msgspec

from turnlog.logfile import audit_text
from turnlog.testing import LocalMatch, RefusedError
from turnlog_domain.kernel.log.records import KERNEL


class LiveMatch(LocalMatch):
    """It may have an older kernel, any terms of CreateMatch, and commands that wait in a queue."""

    match = property(lambda self: self._match)
    lifecycle = property(lambda self: self._match.lifecycle)
    lines = property(lambda self: self._driver.lines)
    now = property(lambda self: self.lifecycle.at // 1000 - 1, doc="The second of the last commit.")

    def __init__(self, kernel=KERNEL, seats=({}, {}), game="tiles", **terms):
        self._kernel, self._terms = kernel, terms
        super().__init__(game, seats, options=terms.get("options"))

    def _create(self, command):
        self.match.header = msgspec.structs.replace(self.match.header, kernel=self._kernel)
        assert not self.at(0, "CreateMatch", game=command.game, seats=command.seats, **self._terms)

    def at(self, second, command, seat=None, late=0, equipped=None, **fields):
        """It is queued at that second, and decided `late` seconds after. Gives any refusal."""
        if isinstance(command, str):
            command = self.match.codec.command(msgspec.json.encode({"type": command, **fields}))
        self._now = 1000 * (second + 1)
        try:
            self._decide(seat, command, at=self._now + 1000 * late, equipped=equipped)
        except RefusedError as error:
            return error.refusal
        return None

    def move(self, seat, command=None):
        """By default, the move that a time-out would play."""
        self.play(seat, command or self.default(seat))

    def run_out(self):
        """Wait for the first deadline."""
        due = min((each for each in self.lifecycle.deadlines if each), default=self._now)
        self.wait((due - self._now) / 1000)

    def seconds(self):
        """The banks, and the deadlines."""
        banks = [bank / 1000 for bank in self.lifecycle.banks or ()]
        return banks, [due and due / 1000 - 1 for due in self.lifecycle.deadlines]

    def audit(self):
        return audit_text(io.StringIO(self.log().decode()))[1]
