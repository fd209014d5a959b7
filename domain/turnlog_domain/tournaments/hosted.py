"""The tournament's side of the aggregate contract."""

from collections.abc import Iterator, Sequence
from typing import Any

import msgspec
from msgspec import Raw

from turnlog_domain import aggregates
from turnlog_domain.aggregates import (
    Audience,
    Decision,
    Journaled,
    Library,
    Moment,
    Recovery,
    Send,
    Timer,
    TimerKind,
)
from turnlog_domain.aggregates.effects import Effect, KeepNote, StartTask
from turnlog_domain.kernel import Command, Event, FaultsError, Refusal, Viewer, unknown
from turnlog_domain.kernel.log.canonical import canonical
from turnlog_domain.kernel.log.chain import SECRET_BYTES, commitment
from turnlog_domain.kernel.log.decoding import Decoder
from turnlog_domain.kernel.match.codec import union
from turnlog_domain.kernel.match.commands import AbortMatch, Observe
from turnlog_domain.kernel.match.committing import Submission
from turnlog_domain.kernel.match.seating import lay
from turnlog_domain.tournaments import commands, decider, events
from turnlog_domain.tournaments.aggregate import Status, Tournament, stream_of
from turnlog_domain.tournaments.view import is_large, view

_command = Decoder[Command](union((Observe, *commands.COMMANDS))).decode
_MINOR = (events.PlayerEntered, events.PlayerWithdrawn, events.ResultRecorded, events.MatchOpened)


class Reply(aggregates.Reply, kw_only=True):
    """The answer to a tournament's command. What is unset is left out."""

    tournament: str
    status: Status | None = None


class HostedTournament(Journaled[Tournament]):
    field = "tournament"
    state_type = Tournament

    def __init__(self, id: str, library: Library) -> None:
        super().__init__(id, library)
        self._shown = ("", Raw())
        """The head at which the view was last encoded, and that view."""
        self._was_minor = False
        """Whether the last decision was one of the many that concern a player or two."""

    def command_in(self, body: Raw, seat: Viewer) -> Command | Refusal:
        command = _command(body)
        if self.version or isinstance(command, commands.CreateTournament):
            return command
        return Refusal("unknown_match", f"There is no tournament {self.id!r}.")

    def lacks(self, command: Command | None) -> str | None:
        if isinstance(command, commands.CreateTournament):
            return None if command.game in self.library.games() else f"{command.game}@"
        return None

    @property
    def ended(self) -> bool:
        """An ended tournament still takes corrections. Each is sealed, as the ending is."""
        return self.state.ended

    def mark(self, command: Command) -> str:
        """The whole command, so that an audit can decide it again."""
        return canonical(command).decode()

    def decide(self, submission: Submission, moment: Moment) -> Decision | Refusal:
        tournament, command = self.state, submission.command
        scheduled, effects = len(tournament.slots), list[Effect]()
        if isinstance(command, commands.CreateTournament) and not self.version:
            happened = self._create(command, moment)
            effects.append(KeepNote(b"{}"))  # The store counts as a match whatever has no note.
        else:
            happened = decider.decide(tournament, command, submission.at)
        if isinstance(happened, Refusal):
            return happened
        if not happened:
            return Decision()
        sealer = moment.sealer if self.ended else None
        line = tournament.chain(submission, self.mark(command), happened, sealer)
        is_news = any(isinstance(e, events.RoundOpened | events.TournamentEnded) for e in happened)
        self._was_minor = isinstance(happened[0], _MINOR) and not is_news
        is_result = isinstance(command, commands.RecordResult | commands.RecordLostLog)
        if not (is_result and tournament.status == "aborted"):
            effects += (StartTask("tournaments", each) for each in self.tasks(scheduled))
        return Decision(line, happened, effects)

    def tasks(self, first: int = 0) -> list[str]:
        """What the matchmaker must do, if it has taken up the matches before `first`.

        No two commits name a task alike, or finishing the older could remove the newer.
        """
        tournament = self.state
        if tournament.awaits_pairing:
            return [f"pair.{self.version}"]
        if tournament.status == "aborted":
            return [f"abort.{self.version}"] * bool(tournament.unfinished)
        upto = len(tournament.slots)
        return [f"open.{first}.{upto}"] if tournament.unfinished and first < upto else []

    def resume(self, recovery: Recovery) -> Iterator[Effect | Send]:
        """Take up every unfinished match again, and keep each result whose match has lost it.

        What is left of such a match is aborted, since its players have gone on.
        """
        tournament = self.state
        yield from (StartTask("tournaments", each) for each in self.tasks())
        reports = {m: found for m in tournament.slots if (found := tournament.fixture(m).report)}
        heads = recovery.heads(list(reports))
        erased = recovery.with_results([each for each in reports if each not in heads])
        for match, report in reports.items():
            if heads.get(match) == report.head or match in erased:
                continue
            if match in heads:
                yield Send(match, "superseded", AbortMatch("Its tournament has its result."))
            if report.head:
                yield Send(stream_of(self.id), f"lost.{match}", commands.RecordLostLog(match))

    def _create(self, command: commands.CreateTournament, moment: Moment) -> list[Event] | Refusal:
        games, periods = self.library.games(), self.library.periods
        if (game := games.get(command.game)) is None:
            return Refusal("unknown_game", f"game: {unknown('game', command.game, games)}")
        try:
            setup = lay(game, self.library.shipped_pack(game), command.options, 2)
        except FaultsError as error:
            return Refusal("invalid_setup", str(error))
        if 1000 * (command.sit_seconds or 0) >= periods.open:
            cause = f"an open match expires after {periods.open // 1000} seconds here"
            return Refusal("invalid_setup", f"sit_seconds: it must be less, since {cause}")
        if command.starts_at and command.starts_at <= moment.now:
            return Refusal("invalid_setup", "starts_at: it must be ahead, in epoch milliseconds")
        terms = events.Terms(
            game.name,
            command.format,
            command.rounds,
            command.best_of,
            msgspec.json.decode(msgspec.json.encode(setup.options)),
            command.clock or game.clocks[0],
            command.pool,
            command.title,
            command.starts_at,
            1000 * command.sit_seconds if command.sit_seconds else periods.sit,
            fixed_seats=game.progression is not None,
        )
        secret = moment.secret(SECRET_BYTES)
        created = events.TournamentCreated(terms, commitment(secret), secret.hex())
        self.state.fold(self.state, created)
        return [created]

    def audiences(self) -> Sequence[Audience]:
        return ["public", "spectator"]

    def reply(self, id: str | None, viewer: Viewer, error: Refusal | None = None) -> Reply:
        return Reply(
            id=id,
            ok=error is None,
            error=error,
            version=self.version,
            head=self.head or None,
            tournament=self.id,
            status=self.state.status if self.version else None,
        )

    def show(self, reply: Reply, now: int) -> None:
        if not self.version:
            return
        if self._shown[0] != self.head:
            self._shown = (self.head, Raw(msgspec.json.encode(view(self.state))))
        reply.view = self._shown[1]

    def show_all(self, replies: Sequence[Any], now: int) -> None:
        if not (self._was_minor and is_large(self.state)):
            super().show_all(replies, now)

    def shows_after(self, command: Command, is_asked: bool) -> bool:
        if isinstance(command, commands.OWN_COMMANDS):
            return is_asked or not is_large(self.state)
        return is_asked or not isinstance(command, commands.MATCHMAKERS_COMMANDS)

    def timer(self) -> Timer | None:
        starts_at = self.version and self.state.status == "open" and self.state.terms.starts_at
        return Timer("idle", starts_at) if starts_at else None

    def wake(self, kind: TimerKind, queued: int, moment: Moment) -> Command:
        if len(self.state.players) < 2:
            return commands.AbortTournament("Too few players had entered.")
        return commands.StartTournament()
