"""A match that is decided in the test's own process, at the times that the test gives."""

import msgspec

from turnlog import catalog
from turnlog.logfile import Log
from turnlog_domain.kernel import Refusal
from turnlog_domain.kernel.log.canonical import canonical
from turnlog_domain.kernel.log.records import KERNEL
from turnlog_domain.kernel.match.aggregate import Match
from turnlog_domain.kernel.match.commands import ResolveEffect, TimeOut
from turnlog_domain.kernel.match.committing import Submission
from turnlog_domain.kernel.match.decider import decide


class LiveMatch:
    def __init__(self, kernel=KERNEL, seats=({}, {}), game="tiles", **fields):
        game = catalog.game_named(game)
        self.match = Match.new("m", game, catalog.shipped_pack(game), b"s" * 32)
        self.match.header = msgspec.structs.replace(self.match.header, kernel=kernel)
        self.lifecycle, self.lines = self.match.lifecycle, []
        self.send(0, "CreateMatch", game=game.name, seats=seats, **fields)

    def send(self, second, command, seat=None, late=0, equipped=None, **fields):
        """It is queued at that second, and decided `late` seconds after. Gives any refusal."""
        if isinstance(command, str):
            command = self.match.codec.command(msgspec.json.encode({"type": command, **fields}))
        times = (1000 * (second + 1), 1000 * (second + late + 1))
        sent = Submission(f"c{len(self.lines)}", seat, command, *times, equipped=equipped)
        outcome = decide(self.match, sent)
        if isinstance(outcome, Refusal):
            return outcome
        self.lines.append(outcome.line)
        return None

    @property
    def now(self):
        """The second of the last commit."""
        return self.lifecycle.at // 1000 - 1

    def legal(self, seat):
        return self.match.ask(seat)[1]

    def play(self, seat, command=None):
        """Send a move at once: by default, the one that a time-out would play."""
        table = self.match.table()
        command = command or table.question(seat).default(table.state, seat)
        assert self.send(self.now, command, seat) is None

    def wait(self):
        """Let the next thing happen that needs no seat: a timed effect, or a time-out."""
        if self.lifecycle.waiting:
            due = min(each for each in self.lifecycle.deadlines if each is not None)
            assert self.send(due // 1000 - 1, TimeOut()) is None
        else:
            assert self.send(self.now, ResolveEffect()) is None

    def seconds(self):
        """The banks, and the deadlines."""
        banks = [bank / 1000 for bank in self.lifecycle.banks or ()]
        return banks, [due and due / 1000 - 1 for due in self.lifecycle.deadlines]

    def audit(self):
        lines = [canonical(self.match.header), *self.lines]
        return Log.stored(lines, self.match.content.source).verify()
