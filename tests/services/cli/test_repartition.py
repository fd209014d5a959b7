import contextlib
import itertools
import json

import pytest

from tests.support.projections import read_models
from tests.support.servers import turnlog
from tests.support.service import Service
from tests.support.waiting import until
from turnlog.cli import run
from turnlog.operations.rebuild import rebuild
from turnlog.roles.archiver import Archiver
from turnlog.roles.effects import Effects
from turnlog.roles.projector import Projector
from turnlog.roles.worker import Worker
from turnlog.store.server.database import Database
from turnlog_domain.players.aggregate import stream_of

KEEP, RESIGN = {"type": "KeepHand"}, {"type": "Resign"}
SEATS = [{"player": "a"}, {"player": "b"}]
NUMBERS = range(6)
PLAYERS = [f"resting{number}" for number in NUMBERS]


def answers(client):
    kinds = {"ListMatches": {"player": "a", "limit": 500}, "GetStats": {}, "GetRatings": {}}
    return [client.query(kind, **fields) for kind, fields in kinds.items()]


@pytest.fixture
def stocked(bare):
    """Archived, ended, clocked and running matches, with the last changes not yet projected.

    The players have left Redis too.
    """
    client = bare.client
    with bare.run(Worker):
        for player in PLAYERS:
            client.send_player(player, {"type": "RegisterPlayer", "name": player}).unwrap()
        for kind, number in itertools.product(("archived", "ended"), NUMBERS):
            client.create(f"{kind}{number}", "tiles", SEATS)
            client.send(f"{kind}{number}", RESIGN, seat=number % 2)
            if kind == "archived" and number == NUMBERS[-1]:
                with bare.run(Archiver, Projector, archive_after_seconds=0):
                    until(lambda: not any(bare.redis.exists(k.resting) for k in bare.partitions))
        bare.outcomes = {}
        for match in (f"running{number}" for number in NUMBERS):
            client.create(match, "tiles", SEATS)
            bare.outcomes[match] = [client.send(match, KEEP, seat=0, id=name) for name in "yn"]
            client.create(f"clocked-{match}", "tiles", clock={"move_seconds": 1})
    for match in bare.outcomes:
        bare.post({"id": "q", "match": match, "seat": 1, "reply_to": "me", "command": KEEP}, match)
    return bare


def the_archived_are_found(service):
    client, matches = service.client, [f"archived{number}" for number in NUMBERS]
    streams = [*matches, *map(stream_of, PLAYERS)]
    assert service.store.events.archived(streams) == streams
    for match in matches:
        assert client.observe(match).result.reason == "resigned"
        again = {"type": "CreateMatch", "game": "tiles", "seats": SEATS}
        assert client.send(match, again).error.code == "match_exists"
    for player in PLAYERS:
        assert client.send_player(player, {"type": "Observe"}).unwrap().view["name"] == player
        assert client.send_player(player, {"type": "ErasePlayer"}).unwrap().version == 2


def all_is_there(stocked, count):
    with Service(stocked.url, stocked.folder, namespace=stocked.namespace) as after:
        assert len(after.partitions) == count
        after.run(Worker, Effects, Projector)
        assert {(r["ok"], r["version"]) for r in after.replies("me", len(NUMBERS))} == {(True, 3)}
        the_archived_are_found(after)
        client = stocked.client  # It still holds the old count.
        for match, outcomes in stocked.outcomes.items():
            for first in outcomes:
                again = client.send(match, KEEP, seat=0, id=first.id)
                assert (again.error, again.head) == (first.error, first.head)
            assert until(lambda m=match: client.observe(f"clocked-{m}").result).reason == "timeout"
            client.send(match, RESIGN, seat=0).unwrap()
        after.projected()
        listed, stats, _ = before = answers(client)
        assert (len(listed["matches"]), stats["games"][0]["matches"]) == (18, 24)
        live = read_models(after)
        rebuild(after.store)
        assert answers(client) == before
        assert read_models(after) == live
        assert (
            json.loads(turnlog("audit", "--all", "--json", *after.flags).stdout)["verified"] == 24
        )


@pytest.mark.parametrize(
    "counts", [[9, 2], *(pytest.param([n], marks=pytest.mark.full) for n in (7, 1))]
)
def test_everything_moves_and_an_old_client_follows(stocked, counts):
    for count in counts:
        assert turnlog("repartition", count, *stocked.flags).returncode == 0
    all_is_there(stocked, counts[-1])


@pytest.mark.full
def test_it_can_be_killed_at_any_point_and_no_role_starts_meanwhile(stocked, monkeypatch):
    """Each try gets one write further than the last."""
    run_all, left = Database.run_all, [0]

    def then_die(self, calls):
        answers = run_all(self, calls)
        left[0] -= 1
        if not left[0]:
            raise KeyboardInterrupt
        return answers

    with monkeypatch.context() as patch:
        patch.setattr(Database, "run_all", then_die)
        for left[0] in itertools.count(1):
            tries = left[0]
            with contextlib.suppress(SystemExit):
                assert run(["repartition", "3", *stocked.flags]) == 0
                break
            if tries == 5:
                refused = turnlog("worker", *stocked.flags)
                assert (refused.returncode, "half moved" in refused.stderr) == (2, True)
    assert tries > 10
    all_is_there(stocked, 3)


def test_it_refuses_while_a_role_runs(service):
    until(lambda: all(service.owners()))
    refused = turnlog("repartition", 2, *service.flags)
    assert (refused.returncode, "these are running: worker" in refused.stderr) == (2, True)
    assert service.quick_match("m").status == "finished"
