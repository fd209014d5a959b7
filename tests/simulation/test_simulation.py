"""The simulation passes on the real code, repeats by seed, and catches planted bugs."""

from unittest.mock import ANY

import pytest

from tests.simulation.archive import LATE_WRITE
from tests.simulation.run import simulate, two_servers
from turnlog.host.handler import Handler
from turnlog.host.showing import with_versions
from turnlog.operations import recover
from turnlog.roles.matchmaker.tournaments import TournamentProcesses
from turnlog.roles.projector import queries
from turnlog.roles.share import Share
from turnlog.roles.worker import turn
from turnlog.store.archive import read_models
from turnlog.store.archive.link import Link
from turnlog.store.logs.commits import Commits
from turnlog.store.logs.outbox import Outbox
from turnlog.store.queues.query_queue import QueryQueue
from turnlog.store.server.database import Database
from turnlog.store.server.replication import Replication
from turnlog.store.server.scripts import Transaction
from turnlog_domain.aggregates import Outages, Send
from turnlog_domain.kernel.match import aggregate
from turnlog_domain.kernel.match.commands import AbortMatch
from turnlog_domain.matches import timers
from turnlog_domain.tournaments.fixtures import creation


@pytest.fixture(scope="module")
def servers(tmp_path_factory):
    with two_servers(tmp_path_factory.mktemp("simulation")) as pair:
        yield pair


def test_every_promise_holds(servers):
    _, _, faults, _ = simulate(2, servers, 300, 8, 0.1)
    assert faults.total() > 0


@pytest.mark.full
def test_play_goes_on_after_redis_is_restored(servers):
    _, _, faults, returns = simulate(2, servers, 200, 4, 0.3, [("restore",)])
    assert faults["restore"]
    assert returns


@pytest.mark.full
@pytest.mark.parametrize("seed", [1, 2])
def test_a_seed_repeats_its_run(servers, seed):
    digest, _, faults, _ = simulate(seed, servers, 300, 8, 0.1)
    assert faults.total() > 0
    assert simulate(seed, servers, 300, 8, 0.1)[0] == digest != simulate(seed + 2, servers, 9, 2)[0]


@pytest.mark.full
@pytest.mark.parametrize("only", [None, [("kill", "matchmaker"), ("kill", "worker")]])
def test_tournaments_keep_their_promises(servers, only):
    _, _, faults, _ = simulate(4, servers, 200, 2, 0.1, only, cups=2)
    assert faults.total() > 0


@pytest.mark.full
@pytest.mark.parametrize("loss", ["restore", "empty"])
def test_tournaments_keep_their_promises_when_redis_loses_data(servers, loss):
    """While a projector is dead, the archive has less of some logs than of others."""
    kinds = [(loss,), *[("kill", "projector")] * 3]
    _, _, faults, _ = simulate(2, servers, 300, 2, 0.1, kinds, cups=3)
    assert faults[loss]


@pytest.mark.full
def test_a_match_that_is_made_again_after_a_crash_is_caught(servers, monkeypatch):
    create, tried = TournamentProcesses._create, set()

    def under_new_ids(self, id, first, upto):
        if (id, first) in tried:
            tournament = self._load(id)
            matches = tournament.unfinished_among(first, upto)
            for each in [Send(f"{m}-again", "c", creation(tournament, m)) for m in matches]:
                yield [each]
                yield [Send(each.stream, "a", AbortMatch())]
        tried.add((id, first))
        yield from create(self, id, first, upto)

    monkeypatch.setattr(TournamentProcesses, "_create", under_new_ids)
    with pytest.raises(AssertionError, match="were doubled"):
        [
            tried.clear()
            or simulate(n, servers, 200, 2, 0.5, [("lose an answer", "matchmaker")], 3)
            for n in range(2, 20, 2)
        ]


def without_guard(monkeypatch, part):
    require = Transaction.require

    def unless_it_is_that(self, expected, command, key, *arguments):
        if part not in key:
            require(self, expected, command, key, *arguments)

    monkeypatch.setattr(Transaction, "require", unless_it_is_that)


def reply_before_the_commit(monkeypatch):
    commit = Commits.commit

    def hasty(self, units):
        return commit(self, (self._outbox.send(unit.messages) or unit for unit in units))

    monkeypatch.setattr(Commits, "commit", hasty)


def no_checkpoint_check(monkeypatch):
    stored = read_models.checkpoints
    monkeypatch.setattr(read_models, "checkpoints", lambda *a: dict.fromkeys(stored(*a), ANY))


def seat_0_for_all(monkeypatch):
    shown_to = aggregate._shown_to
    monkeypatch.setattr(
        aggregate, "_shown_to", lambda to, events: dict.fromkeys(to, shown_to(to, events)[0])
    )


def seat_0_for_readers(monkeypatch):
    view = queries._view
    monkeypatch.setattr(queries, "_view", lambda match, seat: view(match, 0))


def history_of_seat_0(monkeypatch):
    monkeypatch.setattr(queries, "with_versions", lambda commits, _: with_versions(commits, 0))


def answer_twice(monkeypatch):
    send = Outbox.send
    monkeypatch.setattr(Outbox, "send", lambda *arguments: send(*arguments) or send(*arguments))


def no_outages(monkeypatch):
    wake = timers.wake
    monkeypatch.setattr(timers, "wake", lambda *a: wake(*a[:3], Outages(), a[4]))


def believe_the_server(database, stopwatch=True):
    database.clock._offset = database.clock.dictated() - 1000 * database.clock.elapsed()


def replacing(owner, name):
    return lambda patch: patch.setattr(owner, name, lambda *_: None)


# Each has how it is planted, the fault that brings it out soonest, and the breach that is found.
BUGS = {
    "no lease check": (
        lambda patch: without_guard(patch, ":lease:"),
        ("expire a lease",),
        "without its lease",
    ),
    "no checkpoint check": (
        no_checkpoint_check,
        (LATE_WRITE, "projector"),
        "from a rebuild",
    ),
    "a reply before its commit": (
        reply_before_the_commit,
        ("expire a lease",),
        "not as its reply said|was lost|a sender was told",
    ),
    "ids are forgotten": (
        replacing(Handler, "_recall"),
        ("repeat",),
        "a sender was told|applied twice|not as its reply said",
    ),
    "no wait for the replica": (
        replacing(Replication, "_wait"),
        ("fail over",),
        "not as its reply said|was lost|a sender was told|a role halted: Redis is older",
    ),
    "an update shows another seat's events": (seat_0_for_all, ("repeat",), "leaked an event"),
    "a query shows another seat's view": (seat_0_for_readers, ("repeat",), "the wrong view"),
    "a query shows a seat's events": (history_of_seat_0, ("repeat",), "the wrong events"),
    "a query is answered twice": (answer_twice, ("repeat",), "was answered 2 times"),
    "abandoned queries are left": (
        replacing(QueryQueue, "take_abandoned"),
        ("lose an answer", "projector"),
        "never answered",
    ),
    "the server's clock is believed": (
        lambda patch: patch.setattr(Database, "keep_time", believe_the_server),
        ("step the server clock",),
        "expired|was forfeited|never ended",
    ),
    "ids are believed": (
        lambda patch: patch.setattr(turn, "STEP_MS", 2**70),
        ("send an id of its own",),
        "expired|was forfeited|never ended|a sender was told",
    ),
    "clocks run through an outage": (no_outages, ("fill the server",), "was forfeited"),
    "a gateway's outage is not noticed": (
        lambda patch: patch.setattr(Share, "gateway_away", 0),
        ("take the gateway away",),
        "was forfeited",
    ),
    "an older Redis is not noticed": (
        replacing(Link, "verify"),
        ("restore",),
        "was played on|did not halt",
    ),
    "a recovery keeps an older log": (
        lambda patch: patch.setattr(recover, "_holds", lambda *_: True),
        ("restore",),
        "not as the archive had it|was not named",
    ),
}


@pytest.mark.full
@pytest.mark.parametrize("bug", BUGS)
def test_a_planted_bug_is_caught(servers, monkeypatch, bug):
    plant, fault, breach = BUGS[bug]
    plant(monkeypatch)
    seeds = range(1 if "replica" in bug else 2, 20, 2)
    # These faults last for seconds. At the usual rate they would leave no time for play between.
    rate = 0.03 if fault[0] in ("fill the server", "take the gateway away", LATE_WRITE) else 0.3
    with pytest.raises(AssertionError, match=breach):
        [simulate(seed, servers, 300, 8, rate, [fault]) for seed in seeds]
