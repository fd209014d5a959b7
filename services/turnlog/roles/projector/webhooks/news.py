"""What a change to an aggregate has to tell. A new kind of change needs one more reader."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from msgspec import Struct, structs

from turnlog.errors import TurnlogError
from turnlog.protocol.webhooks import Board, Paired, Round, Turn, Voided
from turnlog.roles.projector.retracing import Retracer
from turnlog.store.archive.changes import LatestChange
from turnlog.store.archive.webhooks import Told
from turnlog.store.logs.event_store import EventStore
from turnlog_domain.aggregates import Recorded
from turnlog_domain.kernel.match.aggregate import BareMatch
from turnlog_domain.matches.messages import result_of
from turnlog_domain.players.pairing import MATCH_PREFIX
from turnlog_domain.tournaments.aggregate import Tournament
from turnlog_domain.tournaments.events import RoundOpened
from turnlog_domain.tournaments.fixtures import FIXTURE_PREFIX
from turnlog_domain.tournaments.view import pairings


class News(NamedTuple):
    at: int
    data: Struct


class Read(NamedTuple):
    news: list[News]
    told: Told | None
    """How far the log has now been told, or None if nothing more will come of it."""


class Readers:
    def __init__(self, events: EventStore, cache_size: int) -> None:
        self._events = events
        self._retracer = Retracer(events, cache_size)
        self.by_kind: dict[str, Callable[[LatestChange, Told], Read]] = {
            "": self._match,
            "void": self._void,
            "tournament": self._tournament,
        }

    def _match(self, change: LatestChange, told: Told) -> Read:
        """A match is folded without its game, so no secret of the game can get into its news."""
        news, turns = list[News](), dict[int, int | None]()
        for count, match in enumerate(
            self._retracer.steps(change.id, told.version, change.version)
        ):
            lifecycle, before, turns = match.lifecycle, turns, _turns(match)
            # After a recovery, a match may have a new commit under a version that has been told.
            if count and (lifecycle.version > told.version or lifecycle.at > told.at):
                news += (News(lifecycle.at, data) for data in _of_commit(match, before, turns))
        if lifecycle.head != change.head:
            raise TurnlogError("its log does not hold its head")
        return Read(news, None if lifecycle.outcome else Told(lifecycle.version, lifecycle.at))

    def _void(self, change: LatestChange, told: Told) -> Read:
        result = result_of(self._events.log(change.id).bare_match())
        void = self._events.voids([change.id])[change.id]
        data = Voided(**structs.asdict(result), reason=void.reason, actor=void.actor)
        return Read([News(void.at, data)], None)

    def _tournament(self, change: LatestChange, told: Told) -> Read:
        """The log is folded only when a round has opened. An ended one may yet be corrected."""
        lines = self._events.lines(change.stream, told.version, change.version) if told.at else []
        recent = list(map(Tournament.commit_in, lines))
        if recent and recent[0].at == told.at and not any(map(_rounds_opened, recent[1:])):
            return Read([], Told(recent[-1].version, recent[-1].at))
        news, state, last = list[News](), Tournament(change.id), told
        for line in self._events.whole(change.stream)[1 : change.version + 1]:
            state.apply([commit := Tournament.commit_in(line)])
            last = Told(commit.version, commit.at)
            if last.version > told.version or last.at > told.at:
                news += (News(commit.at, _round(state, each)) for each in _rounds_opened(commit))
        return Read(news, last)


def _rounds_opened(commit: Recorded) -> list[int]:
    return [event.round for event in commit.events if isinstance(event, RoundOpened)]


def _round(state: Tournament, round: int) -> Round:
    boards, terms = [Board(p.players, p.match) for p in pairings(state, round)], state.terms
    return Round(state.id, terms.game, terms.title, round, state.last_round, state.version, boards)


def _turns(match: BareMatch) -> dict[int, int | None]:
    """The seats that may act now, each with its deadline."""
    lifecycle = match.lifecycle
    return {} if lifecycle.paused else {s: lifecycle.deadlines[s] for s in lifecycle.waiting}


def _of_commit(
    match: BareMatch, before: dict[int, int | None], turns: dict[int, int | None]
) -> Iterator[Struct]:
    lifecycle, name, game = match.lifecycle, match.header.match, match.header.game
    version = lifecycle.version
    for seat, player in enumerate(lifecycle.players):
        if player is None or seat in lifecycle.bots:
            continue
        if version == 1 and name.startswith((MATCH_PREFIX, FIXTURE_PREFIX)):
            yield Paired(name, game, player, seat, lifecycle.players, lifecycle.pool)
        is_asked = lifecycle.changed[seat] == version or seat not in before
        if seat in turns and (is_asked or before[seat] != turns[seat]):
            yield Turn(name, game, player, seat, version, turns[seat], lifecycle.labels)
    if lifecycle.outcome:
        yield result_of(match)
