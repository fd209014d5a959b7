"""A tournament with no host and no matches, whose results a test makes up."""

from random import Random
from types import SimpleNamespace

from turnlog import catalog
from turnlog_domain.aggregates import Periods
from turnlog_domain.kernel import Refusal
from turnlog_domain.kernel.match.committing import Submission
from turnlog_domain.tournaments import commands
from turnlog_domain.tournaments.commands import Report
from turnlog_domain.tournaments.hosted import HostedTournament
from turnlog_domain.tournaments.swiss import Field
from turnlog_domain.tournaments.view import view

HEAD = "0" * 64
FIRST, SECOND, DRAWN = (Report(HEAD, halves) for halves in ((2, 0), (0, 2), (1, 1)))
DESERTED = Report(HEAD, absent=(True, True))
SECOND_ABSENT = Report(HEAD, (2, 0), (False, True))
LIBRARY = SimpleNamespace(
    games=catalog.games,
    shipped_pack=catalog.shipped_pack,
    periods=Periods(3600_000, 0, 0, 0, 30_000),
)


class Cup:
    def __init__(self, format, players, seed=0, sealer=None, **terms):
        self.hosted, self.random, self.lines = HostedTournament("t", LIBRARY), Random(seed), []
        self.state = self.hosted.state
        self.moment = SimpleNamespace(now=1, secret=self.random.randbytes, sealer=sealer)
        self.send(commands.CreateTournament("tiles", format, **terms))
        for number in range(players):
            self.send(commands.EnterTournament(f"p{number}"))

    view = property(lambda self: view(self.state))

    def attempt(self, command):
        sent = Submission(f"c{len(self.lines)}", None, command, at=self.moment.now)
        if isinstance(decision := self.hosted.decide(sent, self.moment), Refusal):
            return decision
        self.lines += filter(None, [decision.line])
        return None

    def send(self, command):
        assert self.attempt(command) is None

    def start(self):
        self.send(commands.StartTournament())
        return self.go_on()

    def go_on(self):
        """Do as the matchmaker does."""
        if self.state.awaits_pairing:
            self.send(commands.PairRound(self.state.version, tuple(Field(self.state).best())))
        if not self.state.ended:
            self.send(commands.OpenMatches(0, len(self.state.slots)))
        return self

    def record(self, match, report):
        self.send(commands.RecordResult(match, report))
        self.go_on()

    def play(self, *reports):
        """Give each match that is running one of these results, by lot."""
        for match in self.state.unfinished_among():
            self.record(match, self.random.choice(reports))

    def play_out(self, *reports):
        while not self.state.ended:
            self.play(*reports)
        return self

    def points(self):
        return {each.player: each.points for each in self.view.standings}
