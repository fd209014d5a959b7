"""One pairing of one round: a bye, or a series of matches between two players."""

from collections.abc import Iterator

from msgspec import field

from turnlog_domain.kernel import Record
from turnlog_domain.tournaments.commands import Report
from turnlog_domain.tournaments.events import Terms

WIN, DRAW = 2, 1
"""In half points."""
MAX_EXTRA_MATCHES = 2
"""Beyond `best_of`, to break a knockout's tie or to replace a match that the service lost."""


class Fixture(Record, omit_defaults=True):
    """One match of a pairing."""

    match: str
    opened: int = 0
    """When its players were told of it, or 0 until then."""
    report: Report | None = None


class Pairing(Record, omit_defaults=True):
    players: tuple[str, ...]
    """In the seat order of its first match. They change seats for each further one."""
    fixtures: list[Fixture] = field(default_factory=list)
    halves: tuple[int, ...] | None = None
    """What each player gets for the round. None until that is decided."""
    missed: tuple[str, ...] = ()
    """Those who came to none of its matches."""
    is_awarded: bool = False

    def seated(self, number: int) -> tuple[str, ...]:
        """The players of one of its matches, counted from 0, by seat."""
        return self.players[:: self.direction(number)]

    def direction(self, number: int) -> int:
        """-1 if they have changed seats for this match. A replacement keeps the lost one's."""
        earlier = (each.report for each in self.fixtures[:number])
        return -1 if sum(not (each and each.replay) for each in earlier) % 2 else 1

    def played(self) -> Iterator[tuple[str, ...]]:
        """For each of its ended matches that both players came to, the players by seat."""
        for number, each in enumerate(self.fixtures):
            if each.report and not (each.report.replay or any(each.report.absent)):
                yield self.seated(number)

    def needs_match(self, terms: Terms) -> bool:
        """Whether another match must be played, given that all so far have ended."""
        if self.is_awarded or len(self.players) < 2:
            return False
        if len(self.fixtures) >= terms.best_of + MAX_EXTRA_MATCHES:
            return False
        one, other = self.score()
        played = [each.report for each in self.fixtures if each.report and not each.report.replay]
        if left := max(0, terms.best_of - len(played)):
            return abs(one - other) <= WIN * left
        return terms.format == "knockout" and one == other and not self.is_deserted()

    def score(self) -> tuple[int, int]:
        """Each player's half points from the matches that count."""
        halves = [report.halves[:: self.direction(n)] for n, report in self._counted()]
        return sum(each[0] for each in halves), sum(each[1] for each in halves)

    def is_deserted(self) -> bool:
        """Whether neither player came to its last match."""
        return any(all(report.absent) for _, report in self._counted()[-1:])

    def settle(self, terms: Terms, may_go_on: bool) -> None:
        """Work out what follows from its matches' reports."""
        came = {
            player
            for number, report in self._counted()
            for player, is_absent in zip(self.seated(number), report.absent, strict=True)
            if not is_absent
        }
        self.missed = tuple(p for p in self.players if p not in came) if self._counted() else ()
        if self.is_awarded:
            return
        one, other = self.score()
        if not self.fixtures[-1].report or (may_go_on and self.needs_match(terms)):
            self.halves = None
        elif one == other:
            self.halves = (DRAW, DRAW) if one else (0, 0)
        else:
            self.halves = (WIN, 0) if one > other else (0, WIN)

    def _counted(self) -> list[tuple[int, Report]]:
        reports = enumerate(each.report for each in self.fixtures)
        return [(n, each) for n, each in reports if each and not (each.voided or each.replay)]
