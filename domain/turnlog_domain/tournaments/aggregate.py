"""A tournament: the fold of its log. `decider` decides what is added to it."""

from typing import ClassVar, Literal, NamedTuple

from msgspec import field

from turnlog_domain.aggregates import Journal
from turnlog_domain.kernel import Fold, known
from turnlog_domain.kernel.contract.dice import Dice
from turnlog_domain.kernel.log.chain import dice_key
from turnlog_domain.tournaments import events
from turnlog_domain.tournaments.events import Terms
from turnlog_domain.tournaments.pairing import WIN, Fixture, Pairing

TOURNAMENT = "tournament/"
MAX_PLAYERS = 1024
MAX_ROUND_ROBIN_PLAYERS = 48
MAX_SWISS_MATCHES = 12_000

Status = Literal["open", "playing", "finished", "aborted"]

fold = Fold["Tournament"]()


def stream_of(tournament: str) -> str:
    return TOURNAMENT + tournament


class Slot(NamedTuple):
    """Where a match belongs. Rounds count from 1, and the others from 0."""

    round: int
    board: int
    number: int


class Tournament(Journal):
    fold: ClassVar = fold

    created: events.TournamentCreated | None = None
    status: Status = "open"
    paused: bool = False
    entries: dict[str, int] = field(default_factory=dict)
    """How often each player has entered."""
    players: list[str] = field(default_factory=list)
    """In the order in which they entered. Once the tournament starts, in the order of the draw."""
    withdrawn: set[str] = field(default_factory=set)
    """Those who left after the start. Anyone who left before is not among `players`."""
    rounds: list[list[Pairing]] = field(default_factory=list)
    round: int = 0
    """The last round that has been opened. The next may be paired, and waiting for its matches."""
    slots: dict[str, Slot] = field(default_factory=dict)
    """By match, in the order of scheduling."""
    unfinished: int = 0
    """How many matches have no result yet."""

    @property
    def terms(self) -> Terms:
        return known(self.created).terms

    @property
    def secret(self) -> str:
        return known(self.created).secret

    @property
    def ended(self) -> bool:
        return self.status in ("finished", "aborted")

    @property
    def active(self) -> list[str]:
        return [each for each in self.players if each not in self.withdrawn]

    @property
    def capacity(self) -> int:
        terms = self.terms
        if terms.rounds:
            return min(MAX_PLAYERS, 2 * (MAX_SWISS_MATCHES // (terms.rounds * terms.best_of)))
        return MAX_PLAYERS if terms.format == "knockout" else MAX_ROUND_ROBIN_PLAYERS

    @property
    def last_round(self) -> int:
        """How many rounds these players need. An open Swiss counts all that were asked for."""
        count = max(2, len(self.players))
        if self.terms.format == "knockout":
            return (count - 1).bit_length()
        asked, most = self.terms.rounds, count - 1 + count % 2
        return asked if asked and self.status == "open" else min(asked or most, most)

    @property
    def awaits_pairing(self) -> bool:
        return self.status == "playing" and not (self.unfinished or self.paused)

    def dice(self, round: int) -> Dice:
        """The lots for a round. Round 0 is the draw."""
        return Dice(dice_key(bytes.fromhex(self.secret), sorted(self.players)), round)

    def pairing_of(self, match: str) -> Pairing:
        slot = self.slots[match]
        return self.rounds[slot.round - 1][slot.board]

    def fixture(self, match: str) -> Fixture:
        return self.pairing_of(match).fixtures[self.slots[match].number]

    def seated(self, match: str) -> tuple[str, ...]:
        return self.pairing_of(match).seated(self.slots[match].number)

    def unfinished_among(self, first: int = 0, upto: int | None = None) -> list[str]:
        """The matches that have no result, of a span in the order of scheduling."""
        return [each for each in list(self.slots)[first:upto] if not self.fixture(each).report]

    def logged(self) -> list[str]:
        """Every match, except those whose logs the service has lost."""
        return [m for m in self.slots if not (found := self.fixture(m).report) or found.head]

    def is_live(self, round: int) -> bool:
        """Whether the round's series may still get further matches."""
        return self.status == "playing" and round == len(self.rounds)


fold.ignore(events.StandingsDeclared)


@fold.on(events.TournamentCreated)
def tournament_created(tournament: Tournament, event: events.TournamentCreated) -> None:
    tournament.created = event


@fold.on(events.PlayerEntered)
def player_entered(tournament: Tournament, event: events.PlayerEntered) -> None:
    tournament.entries[event.player] = tournament.entries.get(event.player, 0) + 1
    tournament.players.append(event.player)


@fold.on(events.PlayerWithdrawn)
def player_withdrawn(tournament: Tournament, event: events.PlayerWithdrawn) -> None:
    if tournament.status == "open":
        tournament.players.remove(event.player)
    else:
        tournament.withdrawn.add(event.player)


@fold.on(events.TournamentStarted)
def tournament_started(tournament: Tournament, event: events.TournamentStarted) -> None:
    tournament.status, tournament.players = "playing", list(event.draw)


@fold.on(events.RoundPaired)
def round_paired(tournament: Tournament, event: events.RoundPaired) -> None:
    """In a round robin of an odd number, the first board is whoever rests, and gets no point."""
    tournament.rounds.append(pairings := [Pairing(each) for each in event.pairings])
    has_rest = tournament.terms.format == "round_robin" and len(tournament.players) % 2
    for board, pairing in enumerate(pairings):
        if len(pairing.players) < 2:
            pairing.halves = (0 if has_rest and not board else WIN,) * len(pairing.players)


@fold.on(events.MatchScheduled)
def match_scheduled(tournament: Tournament, event: events.MatchScheduled) -> None:
    pairing = tournament.rounds[-1][event.board]
    tournament.slots[event.match] = Slot(len(tournament.rounds), event.board, len(pairing.fixtures))
    tournament.unfinished += 1
    pairing.fixtures.append(Fixture(event.match))


@fold.on(events.MatchOpened)
def match_opened(tournament: Tournament, event: events.MatchOpened) -> None:
    tournament.fixture(event.match).opened = event.at


@fold.on(events.RoundOpened)
def round_opened(tournament: Tournament, event: events.RoundOpened) -> None:
    tournament.round = event.round


@fold.on(events.ResultRecorded)
def result_recorded(tournament: Tournament, event: events.ResultRecorded) -> None:
    fixture = tournament.fixture(event.match)
    tournament.unfinished -= fixture.report is None
    was_undecided = tournament.pairing_of(event.match).halves is None
    fixture.report = event.report
    may_go_on = tournament.is_live(tournament.slots[event.match].round)
    is_cut_short = was_undecided and tournament.status == "aborted"
    tournament.pairing_of(event.match).settle(tournament.terms, may_go_on or is_cut_short)


@fold.on(events.PairingAwarded)
def pairing_awarded(tournament: Tournament, event: events.PairingAwarded) -> None:
    pairing = tournament.rounds[event.round - 1][event.board]
    pairing.halves, pairing.is_awarded = event.halves, True


@fold.on(events.TournamentPaused)
def tournament_paused(tournament: Tournament, event: events.TournamentPaused) -> None:
    tournament.paused = True


@fold.on(events.TournamentResumed)
def tournament_resumed(tournament: Tournament, event: events.TournamentResumed) -> None:
    tournament.paused = False


@fold.on(events.TournamentEnded)
def tournament_ended(tournament: Tournament, event: events.TournamentEnded) -> None:
    tournament.status, tournament.paused = event.status, False
