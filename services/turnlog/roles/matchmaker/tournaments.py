"""What the matchmaker does for a tournament: pairing, creating matches, and taking results in."""

from collections.abc import Generator, Sequence
from typing import TypeVar, cast

from cachetools import LRUCache

from turnlog.errors import TurnlogError
from turnlog.host.hosted import Broken
from turnlog.host.loader import Loader
from turnlog.roles.matchmaker.process_manager import Process
from turnlog.roles.matchmaker.processes import LONGEST_BETWEEN_LOOKS_MS
from turnlog.store.errors import ArchiveAwayError
from turnlog.store.operations.paging import pages
from turnlog.store.players import Later, Task
from turnlog.store.store import Store
from turnlog_domain.aggregates import Send
from turnlog_domain.kernel import Refusal, known
from turnlog_domain.kernel.log.records import head_of
from turnlog_domain.kernel.match.commands import AbortMatch, CancelMatch, Observe
from turnlog_domain.kernel.match.lifecycle import Lifecycle
from turnlog_domain.matches.hosted import HostedMatch
from turnlog_domain.tournaments import fixtures
from turnlog_domain.tournaments.aggregate import Tournament, stream_of
from turnlog_domain.tournaments.commands import OpenMatches, PairRound, RecordResult, Report
from turnlog_domain.tournaments.hosted import HostedTournament
from turnlog_domain.tournaments.swiss import Field

T = TypeVar("T")

PAGE = 50
"""Matches that one step sends commands for, so that other matches' moves can come between."""
MAX_CACHED = 64

Steps = Generator[Sequence[Send], list[Refusal | None], T]


class TournamentProcesses:
    """A task is for a match if it is `result` or `voided`, and otherwise for a tournament."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._loader = Loader(store)
        self._cached = LRUCache[str, Tournament](MAX_CACHED)
        self._archive_away_at = 0

    def start(self, task: Task) -> Process:
        name, id = task
        match name.split("."):
            case ["result" | "voided"]:
                yield [self._result(id)]
            case ["pair", version]:
                yield from self._pair(id, int(version))
            case ["open", first, upto]:
                yield from self._create(id, int(first), int(upto))
                opening = OpenMatches(int(first), int(upto))
                yield [Send(stream_of(id), f"{name}.{self._load(id).version}", opening)]
                sit_ms = self._load(id).terms.sit_ms
                return Later(f"watch.{first}.{upto}", self._store.clock.now() + sit_ms)
            case ["abort", _]:
                yield from self._abort(id)
                return Later(f"watch.0.{len(self._load(id).slots)}", 0)
            case ["watch", first, upto]:
                looks: list[int] = []
                for page in pages(self._load(id).unfinished_among(int(first), int(upto)), PAGE):
                    looks += yield from self._watch(id, page)
                return Later(name, min(looks)) if looks else None
        return None

    def _pair(self, id: str, version: int) -> Steps[None]:
        """If the tournament has changed since this version, that commit has left its own task."""
        if (tournament := self._load(id)).version == version and tournament.awaits_pairing:
            command = PairRound(version, tuple(Field(tournament).best()))
            [refusal] = yield [Send(stream_of(id), f"pair.{tournament.head[:24]}", command)]
            if refusal and refusal.code == "forbidden":
                raise TurnlogError(f"its pairing was refused: {refusal.message}")

    def _create(self, id: str, first: int, upto: int | None) -> Steps[None]:
        """Create a span of the matches. After a recovery, some may have ended or been lost."""
        tournament = self._load(id)
        matches = tournament.unfinished_among(first, upto)
        creations = [Send(m, "fixture", fixtures.creation(tournament, m)) for m in matches]
        for page in pages(creations, PAGE):
            for refusal in (yield page):
                if refusal and refusal.code in ("unknown_game", "invalid_setup"):
                    raise TurnlogError(f"a match cannot be created: {refusal.message}")
            found = self._store.changes.standings([each.stream for each in page]).items()
            yield [self._ending(id, m) for m, each in found if each.is_resting or not each.tip.head]

    def _abort(self, id: str) -> Steps[None]:
        """Each match is created first, so that none can come into being after its abort."""
        yield from self._create(id, 0, None)
        for page in pages(self._load(id).unfinished_among(), PAGE):
            yield [Send(each, "abort", AbortMatch("The tournament was aborted.")) for each in page]

    def _watch(self, id: str, matches: Sequence[str]) -> Steps[list[int]]:
        """Call the roll, and take in results that no task will bring. Gives when to look again."""
        running, unseated, sends = {}, [], []
        for hosted in self._loader.load(matches):
            name, found = hosted.stream, cast(HostedMatch, hosted.aggregate).match
            if found and not found.lifecycle.outcome:
                running[name] = found.lifecycle
                is_held_up = found.lifecycle.paused or isinstance(hosted.state, Broken)
                unseated += [name] * (not (found.lifecycle.started or is_held_up))
            else:
                sends.append(self._ending(id, name))
        # A worker that answers has recorded any outage, so only then can a deadline be known.
        yield [*sends, *(Send(each, "roll", Observe()) for each in unseated)]
        tournament, now = self._load(id), self._store.clock.now()
        if unseated and tournament.terms.fixed_seats:
            self._look_for_archive(id)
        due = {each: self._deadline(tournament, each, running[each]) for each in unseated}
        pauses = (max(tournament.terms.sit_ms, now - each.created) for each in running.values())
        looks = [now + min(each, LONGEST_BETWEEN_LOOKS_MS) for each in pauses]
        yield [Send(each, "absent", CancelMatch()) for each in unseated if due[each] <= now]
        return looks + [each for each in due.values() if each > now]

    def _deadline(self, tournament: Tournament, match: str, lifecycle: Lifecycle) -> int:
        """The time to sit down starts again after an outage, of the match or of the tournament."""
        store = self._store
        partitions = {store.partition_of(match), store.partition_of(tournament.id)}
        back = max(store.leases.outages(each).last for each in partitions)
        told = tournament.fixture(match).opened or store.clock.now()
        since = max(told, back, lifecycle.resumed, store.clock.leap.end, self._archive_away_at)
        return since + tournament.terms.sit_ms

    def _look_for_archive(self, id: str) -> None:
        """A resting player's deck is in the archive, so they cannot sit down while that is away."""
        archive = self._store.archive
        try:
            if archive.link.exists():
                archive.link.promptly(lambda: archive.logs.tips([stream_of(id)]))
        except ArchiveAwayError:
            self._archive_away_at = self._store.clock.now()

    def _ending(self, id: str, match: str) -> Send:
        """The command that records a match which is not running: its result, or else its loss."""
        has_log = self._store.events.head(match)
        return self._result(match) if has_log else _recording(id, match, fixtures.LOST)

    def _result(self, match: str) -> Send:
        """The command that records a match's result. It needs none of the game's rules."""
        hosted = cast(HostedMatch, self._loader.fetch(match).aggregate)
        if not hosted.ended:
            raise TurnlogError("its ending has been lost, or its log is damaged")
        lifecycle = known(hosted.match).lifecycle
        last = hosted.commit_in(self._store.events.whole(match)[-1])
        report = fixtures.report_of(lifecycle, last, voided=hosted.void is not None)
        # Nothing may follow from an ending or a void that a failover could still undo.
        self._store.replication.confirm([self._store.partition_of(match)])
        return _recording(known(fixtures.tournament_of(match, lifecycle)), match, report)

    def _load(self, id: str) -> Tournament:
        """The tournament as it stands. Processes share it, so it may change at any `yield`."""
        stream, cached = stream_of(id), self._cached.pop(id, None)
        lines = self._store.events.lines(stream, cached.version) if cached else []
        if cached and lines and head_of(lines[0]) == cached.head:
            cached.apply(map(cached.commit_in, lines[1:]))
        else:
            cached = cast(HostedTournament, self._loader.sound(stream)).state
        if not cached.version:
            raise TurnlogError("the tournament has been lost")
        self._cached[id] = cached
        return cached


def _recording(tournament: str, match: str, report: Report) -> Send:
    id = f"{'voided' if report.voided else 'result'}.{match[:64]}"
    return Send(stream_of(tournament), id, RecordResult(match, report))
