"""Deciding a tournament's commands. Each event is folded at once, so a check comes before any."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain

from msgspec import structs

from turnlog_domain.kernel import Command, Event, Refusal
from turnlog_domain.tournaments import commands, events, schedules
from turnlog_domain.tournaments.aggregate import Tournament
from turnlog_domain.tournaments.fixtures import next_match
from turnlog_domain.tournaments.pairing import DRAW, WIN
from turnlog_domain.tournaments.standings import standings
from turnlog_domain.tournaments.swiss import Field

MAX_MISSES = 2
MAX_ENTRIES_EACH = 5
MAX_COMMITS_WHILE_OPEN = 10_000

_OVER = Refusal("match_over", "The tournament is over.")
_STARTED = Refusal("forbidden", "The tournament has started.")
_UNKNOWN = Refusal("unknown_match", "That match is not one of this tournament's.")
"""The host forgets this refusal. After a recovery, a match may be older than its pairing."""


def decide(tournament: Tournament, command: Command, at: int) -> list[Event] | Refusal:
    """Refuse a command for a tournament that exists, or fold the events that follow from it."""
    decision = _Decision(tournament, at)
    if refusal := decision.take(command):
        return refusal
    if decision.events:
        decision.go_on()
    return decision.events


class _Decision:
    def __init__(self, tournament: Tournament, at: int) -> None:
        self._tournament = tournament
        self._at = at
        self.events: list[Event] = []

    def take(self, command: Command) -> Refusal | None:
        tournament = self._tournament
        match command:
            case commands.CreateTournament():
                return Refusal("match_exists", "A tournament with this id exists already.")
            case commands.RecordResult():
                return self._record(command.match, command.report)
            case commands.RecordLostLog():
                return self._record_lost_log(command.match)
            case commands.AdjudicatePairing():
                return self._adjudicate(command)
            case _ if tournament.ended:
                return _OVER
            case commands.EnterTournament():
                return self._enter(command.player)
            case commands.WithdrawFromTournament() if command.player in tournament.active:
                self._emit(events.PlayerWithdrawn(command.player, "asked"))
            case commands.WithdrawFromTournament():
                return Refusal("stale", "That player is not in the tournament.")
            case commands.StartTournament():
                return self._start()
            case commands.PauseTournament() if tournament.paused:
                return Refusal("paused", "The tournament is paused already.")
            case commands.PauseTournament():
                self._emit(events.TournamentPaused(command.reason))
            case commands.ResumeTournament() if tournament.paused:
                self._emit(events.TournamentResumed(command.reason))
            case commands.ResumeTournament():
                return Refusal("stale", "The tournament is not paused.")
            case commands.AbortTournament():
                self._emit(events.TournamentEnded("aborted", command.reason, tournament.secret))
            case commands.PairRound():
                return self._pair_swiss(command)
            case commands.OpenMatches():
                self._open(tournament.unfinished_among(command.first, command.upto))
        return None

    def go_on(self) -> None:
        """Once a round is complete, finish or pair the next. A Swiss waits for the matchmaker."""
        tournament = self._tournament
        while tournament.status == "playing" and not tournament.unfinished:
            self._open_round()
            self._withdraw_absentees()
            if len(tournament.rounds) >= tournament.last_round or len(self._contenders()) < 2:
                self._finish(None)
            elif tournament.paused or tournament.terms.format == "swiss":
                break
            elif tournament.terms.format == "knockout":
                self._pair(schedules.knockout(tournament))
            else:
                self._pair(schedules.round_robin(tournament))
        if tournament.status == "finished":
            table = ((s.player, s.rank, int(2 * s.points)) for s in standings(tournament))
            self._emit(events.StandingsDeclared(tuple(table)))

    def _emit(self, event: Event) -> None:
        self._tournament.fold(self._tournament, event)
        self.events.append(event)

    def _enter(self, player: str) -> Refusal | None:
        tournament = self._tournament
        if tournament.status != "open":
            return _STARTED
        if player in tournament.players:
            return Refusal("seat_taken", "That player has entered already.")
        if len(tournament.players) >= tournament.capacity:
            return Refusal("forbidden", f"The tournament is full: it takes {tournament.capacity}.")
        if tournament.entries.get(player, 0) >= MAX_ENTRIES_EACH:
            return Refusal("forbidden", f"A player may enter {MAX_ENTRIES_EACH} times at most.")
        if tournament.version >= MAX_COMMITS_WHILE_OPEN:
            return Refusal("forbidden", "The tournament has had too many entries and withdrawals.")
        self._emit(events.PlayerEntered(player))
        return None

    def _start(self) -> Refusal | None:
        tournament = self._tournament
        if tournament.status != "open":
            return _STARTED
        if len(tournament.players) < 2:
            return Refusal("forbidden", "A tournament needs two players.")
        draw = tournament.dice(0).shuffled(sorted(tournament.players))
        self._emit(events.TournamentStarted(tuple(draw)))
        return None

    def _pair_swiss(self, command: commands.PairRound) -> Refusal | None:
        tournament = self._tournament
        if not (tournament.awaits_pairing and command.version == tournament.version):
            return Refusal("stale", "The tournament has changed, or has no round to pair.")
        if not command.pairs:
            self._finish("No further round can be paired without a repeat.")
        elif fault := (field := Field(tournament)).fault(command.pairs):
            return Refusal("forbidden", f"pairs: {fault}.")
        else:
            self._pair(field.boards(command.pairs))
        return None

    def _pair(self, boards: schedules.Boards) -> None:
        self._emit(events.RoundPaired(len(self._tournament.rounds) + 1, boards))
        for board in range(len(boards)):
            self._continue_series(board)

    def _continue_series(self, board: int) -> None:
        tournament = self._tournament
        pairing = tournament.rounds[-1][board]
        if pairing.halves is not None or not all(each.report for each in pairing.fixtures):
            return
        one, other = (WIN * (each not in tournament.withdrawn) for each in pairing.players)
        if one and other:
            self._emit(events.MatchScheduled(board, next_match(tournament, pairing)))
        else:
            round = len(tournament.rounds)
            self._emit(events.PairingAwarded(round, board, (one, other), "A player withdrew."))

    def _open(self, matches: Sequence[str]) -> None:
        tournament = self._tournament
        for match in matches:
            if not tournament.fixture(match).opened:
                round, board, _ = tournament.slots[match]
                seated = tournament.seated(match)
                self._emit(events.MatchOpened(round, board, match, seated, self._at))
        self._open_round()

    def _open_round(self) -> None:
        """Open the newest round, once every pairing's first match exists."""
        rounds = self._tournament.rounds
        if self._tournament.round < len(rounds):
            firsts = (each.fixtures[0] for each in rounds[-1] if each.fixtures)
            if all(each.opened or each.report for each in firsts):
                self._emit(events.RoundOpened(len(rounds)))

    def _record(self, match: str, report: commands.Report) -> Refusal | None:
        tournament = self._tournament
        if match not in tournament.slots:
            return _UNKNOWN
        first = tournament.fixture(match).report
        if first and first.head is None and report.voided:  # Its leftover log was voided.
            report = structs.replace(first, voided=True)
        if first and (first.voided or report != structs.replace(first, voided=True)):
            return Refusal("stale", "That match's result has been recorded already.")
        self._emit(events.ResultRecorded(match, report))
        if tournament.is_live((slot := tournament.slots[match]).round):
            self._continue_series(slot.board)
        return None

    def _record_lost_log(self, match: str) -> Refusal | None:
        if match not in self._tournament.slots:
            return _UNKNOWN
        if (report := self._tournament.fixture(match).report) and report.head:
            self._emit(events.ResultRecorded(match, structs.replace(report, head=None)))
        return None

    def _adjudicate(self, command: commands.AdjudicatePairing) -> Refusal | None:
        tournament, round = self._tournament, command.round
        if command.result == "draw" and tournament.terms.format == "knockout":
            return Refusal("forbidden", "A knockout's pairing needs a winner.")
        own = {"win": WIN, "draw": DRAW, "loss": 0}[command.result]
        opened = tournament.rounds[round - 1] if round <= tournament.round else []
        for board, pairing in enumerate(opened):
            if command.player in pairing.players and len(pairing.players) == 2:
                first = own if command.player == pairing.players[0] else WIN - own
                halves = (first, WIN - first)
                self._emit(events.PairingAwarded(round, board, halves, command.reason))
                return None
        return Refusal("forbidden", f"That player has had no opponent in round {round}.")

    def _withdraw_absentees(self) -> None:
        tournament = self._tournament
        misses = Counter(player for each in chain(*tournament.rounds) for player in each.missed)
        for player in tournament.active:
            if misses[player] >= MAX_MISSES:
                self._emit(events.PlayerWithdrawn(player, "absent"))

    def _contenders(self) -> list[str]:
        tournament = self._tournament
        if tournament.terms.format == "knockout":
            return list(chain(*schedules.knockout(tournament)))
        return tournament.active

    def _finish(self, reason: str | None) -> None:
        self._emit(events.TournamentEnded("finished", reason, self._tournament.secret))
