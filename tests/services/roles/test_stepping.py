"""The roles' seams: they can be driven turn by turn, with no thread, no sleep and no real time."""

import contextlib
import json
import secrets
import threading
import time
from random import Random

import pytest

from tests.support.stepping import ManualClock, bring_streams_to
from turnlog.roles.effects import Effects
from turnlog.roles.projector import Projector
from turnlog.roles.worker import Worker
from turnlog.runtime.settings import Settings
from turnlog.store.store import Store


class Stepped:
    def __init__(self, store):
        self.store, self.clock = store, store.clock
        random = Random(1)
        self.roles = [
            kind(store, self.clock, random, Settings()) for kind in (Worker, Effects, Projector)
        ]

    def pass_time(self, millis):
        """Give every loop a turn for each fifth of a second."""
        for _ in range(millis // 200):
            self.clock.time += 200
            bring_streams_to(self.clock.time, self.store._database)
            for role in self.roles:
                for loop in (role.keep_leases, *role.loops()):
                    loop()

    def send(self, name, seat, **command):
        body = json.dumps({"id": name, "match": "m", "seat": seat, "command": command})
        self.store.commands.submit([("m", body.encode())])
        self.pass_time(200)


def clocked_match(url):
    namespace = f"turnlog:{secrets.token_hex(4)}"
    with contextlib.closing(Store(url, namespace, clock=ManualClock(), partitions=2)) as store:
        stepped = Stepped(store)
        stepped.pass_time(200)
        seats = [{"player": "a"}, {"player": "b"}]
        stepped.send(
            "c", None, type="CreateMatch", game="tiles", seats=seats, clock={"move_seconds": 30}
        )
        stepped.send("k", 0, type="KeepHand")
        stepped.pass_time(29_000)
        assert len(store.events.log("m").commits) == 2
        stepped.pass_time(3000)
        return (
            store.events.log("m"),
            store.ratings.best("tiles", 9),
            store.read_models.rows("matches", ["m"]),
        )


def test_a_clocked_match_is_played_timed_out_and_projected_by_hand(server, monkeypatch):
    monkeypatch.setattr(time, "sleep", lambda seconds: seconds and pytest.fail("something slept"))
    monkeypatch.setattr(threading.Thread, "start", lambda _: None)
    log, ratings, [row] = clocked_match(server.url)
    created, _, timed_out = map(json.loads, log.commits)
    assert timed_out["command"] == {"type": "TimeOut"}
    assert 30_000 <= timed_out["queued"] - created["at"] <= 30_200
    assert log.verify().result.ranks == (1, 2)
    assert [each.player for each in ratings] == ["a", "b"]
    assert json.loads(row)["status"] == "finished"
    assert clocked_match(server.url)[0] == log
