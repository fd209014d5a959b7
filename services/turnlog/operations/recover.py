"""Bringing a Redis that is empty, or older than the archive, back into step with it.

Every step can be done again, and no role starts until the last has been done.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import takewhile

from turnlog.errors import TurnlogError
from turnlog.host.loader import Loader
from turnlog.operations.erase import forget
from turnlog.protocol.envelopes import envelope_for
from turnlog.runtime.settings import Settings
from turnlog.store.archive.changes import LatestChange
from turnlog.store.archive.logs import Tip
from turnlog.store.archive.results import Listed
from turnlog.store.operations.recorder import Recorder
from turnlog.store.operations.repartition import Repartition
from turnlog.store.operations.restoring import Restoring
from turnlog.store.players import Task
from turnlog.store.queues.results import ordinal
from turnlog.store.store import Store
from turnlog_domain.aggregates import DamagedError
from turnlog_domain.kernel.log.canonical import digest
from turnlog_domain.kernel.log.records import head_of
from turnlog_domain.players import commands
from turnlog_domain.players.hosted import HostedPlayer
from turnlog_domain.players.pairing import MATCH_PREFIX
from turnlog_domain.tournaments.fixtures import FIXTURE_PREFIX
from turnlog_domain.tournaments.hosted import HostedTournament
from turnlog_domain.tournaments.pairing import Fixture

RECENT_MS = 24 * 3600 * 1000
"""What changed this shortly before the archive's last change may have left work undone."""
PAGE = 1000


@dataclass
class Recovered:
    matches: int = 0
    """Those that have ended."""
    players: int = 0
    tournaments: int = 0
    lost: list[str] = field(default_factory=list)
    """Running matches that Redis has nothing of."""
    rolled_back: list[str] = field(default_factory=list)
    """Running matches that go on from an earlier commit than their last."""


def recover(store: Store, settings: Settings, advance: Callable[[int], object]) -> Recovered:
    store.leases.refuse_if_running()
    store.archive.link.adopt()
    restoring, report, archive = Restoring(store), Recovered(), store.archive
    partitions = int(archive.logs.facts("partitions").get("", len(store.partitions)))
    unsent = restoring.withhold_outboxes()
    restoring.keys_and_packs()
    restoring.forget_marks()
    since = max(archive.changes.last().values()) - 1000 * RECENT_MS
    recent: list[LatestChange] = []
    tournaments: list[str] = []
    for page in archive.changes.pages():
        _reconcile(store, [each for each in page if each.kind != "void"], report)
        restoring.restrictions([each.stream for each in page if each.kind == "player"])
        recent += (each for each in page if each.sequence >= since)
        tournaments += (each.stream for each in page if each.kind == "tournament")
        advance(len(page))
    store.resting.replace_with_marks(list(archive.changes.erased()))
    restoring.record_afresh()
    stranded = archive.match_index.summaries([m for m in report.lost if m.startswith(MATCH_PREFIX)])
    lost_players = [LatestChange("player", p, 0, 0, "") for s in stranded for p in s.players if p]
    _restore_results(store, settings, [*unsent, *(each.id for each in recent if not each.kind)])
    restoring.drop_unsent_results()
    restoring.outdate_snapshots()
    for match in report.lost:
        forget(store, match)
    _resume_work(store, [*recent, *lost_players], since // 1000)
    report.tournaments = sum(_resume_tournament(store, each) for each in tournaments)
    store.database.resume()
    if partitions != len(store.partitions):
        Repartition(store, partitions).run(advance)
    return report


def _reconcile(store: Store, changes: Sequence[LatestChange], report: Recovered) -> None:
    """Of each log, keep Redis's copy only if it holds all that the archive's does."""
    streams = [each.stream for each in changes]
    in_redis, archived = store.changes.standings(streams), store.archive.logs.tips(streams)
    ended = archived.keys() | store.archive.results.of(streams).keys()
    marks = []
    for change in changes:
        stream, ours = change.stream, in_redis[change.stream].tip
        holds_it = bool(ours.head) and _holds(store, change, ours)
        if stream in ended:
            report.matches += not change.kind
            report.players += change.kind == "player"
            lacks_void = not change.kind and archived.get(stream, Tip()).note and not ours.note
            marks += [stream] * bool(lacks_void or not holds_it)
        elif not holds_it:
            (report.rolled_back if ours.head else report.lost).append(stream)
    store.resting.replace_with_marks(marks)


def _holds(store: Store, change: LatestChange, ours: Tip) -> bool:
    if ours.version <= change.version:
        return ours.head == change.head
    return (
        head_of(store.events.lines(change.stream, change.version, change.version)[0]) == change.head
    )


def _restore_results(store: Store, settings: Settings, recent: Sequence[str]) -> None:
    """Give the archive the results that it lacks, and then the stream those that it lacks."""
    recorder, results = Recorder(store), store.archive.results
    results.add([], "0-0")
    recorder.catch_up()
    recorder.copy_all_results()
    had = last = ordinal(store.results.last())
    for start in range(0, len(recent), PAGE):
        tips = store.archive.logs.tips(recent[start : start + PAGE])
        recorder.complete_results([match for match, tip in tips.items() if tip.head], had[0] + 1)
    oldest = store.clock.now() - int(1000 * settings.results_seconds)
    for each in _all_results(store):
        if (entry := ordinal(each.entry)) > max(had, (oldest, 0)):
            last = max(entry, (last[0], last[1] + 1))
            store.results.restore("-".join(map(str, last)), each.body)
    results.add([], store.results.last())


def _all_results(store: Store) -> Iterator[Listed]:
    after = 0
    while page := store.archive.results.page(after, PAGE):
        yield from page
        after = page[-1].position


def _resume_work(store: Store, recent: Sequence[LatestChange], since_ms: int) -> None:
    """The matchmaker's tasks were in Redis. Its commands apply once, so it can do them again."""
    loader = Loader(store)
    for change in recent:
        try:
            if change.kind == "player":
                _release(store, loader, change.stream, since_ms)
            elif change.kind in ("", "void") and store.archive.results.of([change.id]):
                has_players = store.events.log(change.id).bare_match().lifecycle.collectors
                if has_players or change.id.startswith(MATCH_PREFIX):
                    store.players.add_tasks("settling", [Task(change.kind or "end", change.id)])
                if change.id.startswith(FIXTURE_PREFIX):
                    kind = "voided" if change.kind else "result"
                    store.players.add_tasks("tournaments", [Task(kind, change.id)])
        except (TurnlogError, ValueError):
            continue  # A damaged log is set aside by the role that next meets it.


def _resume_tournament(store: Store, stream: str) -> bool:
    """Bring back one that has work left, with its tasks and its timer. False if it is damaged."""
    try:
        tournament = Loader(store).sound(stream)
    except (TurnlogError, DamagedError):
        return False
    assert isinstance(tournament, HostedTournament)
    state = tournament.state
    opened = sum(1 for _ in takewhile(lambda m: state.fixture(m) != Fixture(m), state.slots))
    # Matches that players were told of are looked at now, so that a lost one is replaced at once.
    tasks = [*tournament.tasks(opened), *[f"watch.0.{opened}"] * bool(state.unfinished)]
    if tasks or not tournament.ended:
        store.resting.bring_back(stream)
        store.resting.put_off(stream, tournament.rests_from(store.clock.now()))
        store.players.add_tasks("tournaments", [Task(each, tournament.id) for each in tasks])
        store.commands.submit([(stream, envelope_for(stream, timer="idle"))])
    return True


def _release(store: Store, loader: Loader, stream: str, since_ms: int) -> None:
    """Free a player of lost pairings and matches, and take back rewards for lost endings."""
    hosted = loader.fetch(stream)
    assert isinstance(hosted.aggregate, HostedPlayer)
    player = hosted.aggregate.state
    bound = {match: found.terms.game for match, found in player.matches.items()}
    bound |= {seek.claimed: seek.terms.game for seek in player.seeks.values() if seek.claimed}
    for match, game in bound.items():
        if not (store.events.head(match) or store.players.pairing(match)):
            id, command = f"Lost.{digest(match)[:24]}", commands.SettleMatch(match, game)
            store.commands.submit([(stream, envelope_for(stream, id=id, command=command))])
    earned = [match for match, each in player.rewards.items() if each and each.at >= since_ms]
    for match in sorted(set(earned) - store.archive.results.of(earned).keys()):
        id, revocation = f"Unearned.{digest(match)[:24]}", commands.RevokeReward(match)
        store.commands.submit([(stream, envelope_for(stream, id=id, command=revocation))])
