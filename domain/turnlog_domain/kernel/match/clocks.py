"""A seat's clock, which runs only while the seat is asked, and a question's countdown."""

from turnlog_domain.kernel.contract.data import Earning, Record, known
from turnlog_domain.kernel.match.commands import Clock

LEAST_MS_BEFORE_A_DEFAULT = 1000
"""Or a seat with an empty bank would have its moves played as fast as they can be committed."""
LEAST_MS_FOR_A_FIRST_MOVE = 30_000


class SeatClock(Record):
    """Times are in milliseconds. What is left is as of when it last started or stopped."""

    rules: Clock
    bank: int | None
    move: int | None = None
    """What is left for this question, or the next."""
    since: int | None = None
    """When it started, if it is running."""
    silences: int = 0
    """How many times running the seat has run out of time."""

    @classmethod
    def under(cls, rules: Clock, abort_unplayed: bool) -> "SeatClock":
        """A seat whose absence would abort the match has a tenth of its bank for its first move."""
        clock = cls(rules, _millis(rules.bank_seconds or 0), _millis(rules.move_seconds or 0))
        if abort_unplayed and clock.bank:
            first = max(clock.bank // 10, LEAST_MS_FOR_A_FIRST_MOVE)
            clock.move = min(first, clock.move or first)
        return clock

    @property
    def deadline(self) -> int | None:
        if self.since is None:
            return None
        if self.bank is None:
            return self.since + known(self.move)
        left = self.bank if self.move is None else min(self.bank, self.move)
        if self.rules.on_timeout == "default_move":
            left = max(left, LEAST_MS_BEFORE_A_DEFAULT)
        return self.since + left

    def bank_at(self, now: int) -> int:
        return max(0, (self.bank or 0) - self._spent(now))

    def stop(self, now: int) -> None:
        self.add(-self._spent(now))
        self.since = None

    def add(self, millis: int) -> None:
        if self.bank is not None:
            self.bank = max(0, self.bank + millis)
        if self.move is not None:
            self.move = max(0, self.move + millis)

    def end_question(self, now: int, earns: Earning = "increment") -> None:
        self.stop(now)
        if earns != "nothing":
            self.move = _millis(self.rules.move_seconds or 0)
        has_bank = self.bank or self.rules.on_timeout == "default_move"
        if earns == "increment" and self.bank is not None and has_bank:
            self.bank += 1000 * (self.rules.increment_seconds or 0)

    def restart(self) -> None:
        """Give back all the time that has run since it started."""
        self.since = None
        if self.rules.move_seconds:
            self.move = max(known(self.move), 1000 * self.rules.move_seconds)

    def _spent(self, now: int) -> int:
        return 0 if self.since is None else max(0, now - self.since)


class Countdown(Record):
    """The time of a question that has a length of its own, in milliseconds."""

    left: int
    """As of when it last started or stopped."""
    due: int | None = None
    """When it runs out, if it is running."""

    def start(self, now: int) -> None:
        if self.due is None:
            self.due = now + self.left

    def stop(self, now: int) -> None:
        if self.due is not None:
            self.left, self.due = max(0, self.due - now), None

    def is_up(self, now: int) -> bool:
        return self.due is not None and self.due <= now


def _millis(seconds: int) -> int | None:
    return 1000 * seconds or None
