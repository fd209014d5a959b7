"""Webhooks: what they say, and that none is lost."""

import itertools
import json
import secrets
from random import Random

import pytest

from tests.support.receiver import SECRET, Receiver
from tests.support.stepping import Stepped, stepped_store
from tests.support.waiting import until
from turnlog.cli import run
from turnlog.errors import TurnlogError
from turnlog.launch.gauges import StatusGauges
from turnlog.operations.erase import erase
from turnlog.operations.rebuild import rebuild
from turnlog.protocol.desk import ListWebhooks, ResendWebhooks, WebhookCounts
from turnlog.protocol.envelopes import envelope_for
from turnlog.roles.effects import Effects
from turnlog.roles.matchmaker import Matchmaker
from turnlog.roles.projector import Projector
from turnlog.roles.projector.webhooks import CALLS_AT_ONCE, delivering, finding
from turnlog.roles.worker import Worker
from turnlog.runtime.settings import Settings
from turnlog.store.archive import webhooks as record
from turnlog.store.operations.status import status_of
from turnlog.store.queues.broker import ListBroker

SEATS = [{"player": "ann"}, {"player": "bob"}]
HOUR = 3_600_000


@pytest.fixture
def receiver():
    with Receiver() as running:
        yield running


class Site(Stepped):
    """The webhooks' loops turn only when a test says so."""

    def __init__(self, store, receiver):
        super().__init__(store)
        self.receiver, self.ids = receiver, map(str, itertools.count())
        self.restart()

    def restart(self):
        """Whatever the last process held in memory is gone."""
        self.skip(1)
        role = Projector(self.store, self.clock, Random(1), Settings(**self.receiver.settings))
        role.share = self.roles[2].share
        self.hooks, self.ask = role.webhooks, role.queries.answer

    def do(self, type, seat=None, match="m", **fields):
        reply = self.send(next(self.ids), seat, match, type=type, **fields)
        assert reply["ok"], reply
        return reply

    def create(self, match="m", **terms):
        return self.do("CreateMatch", None, match, **{"game": "tiles", "seats": SEATS} | terms)

    def find(self):
        self.pass_time(400)
        while not self.hooks.finding.turn().seconds:
            pass

    def call(self):
        self.hooks.delivering.dispatch()
        while not self.hooks.delivering.act().seconds:
            pass

    def tell(self):
        """The `data` of the calls that are made now."""
        before = len(self.receiver.calls)
        self.find()
        self.call()
        self.hooks.delivering.settle()
        return [each["data"] for each in self.receiver.calls[before:]]

    def counts(self):
        return status_of(self.store).webhooks


@pytest.fixture
def site(server, receiver):
    with stepped_store(server.url, f"turnlog:{secrets.token_hex(4)}", 2) as store:
        yield Site(store, receiver)


def turns_in(told):
    return sorted((each["version"], each["player"], each["deadline"]) for each in told)


def test_a_private_match_tells_of_its_turns_its_ending_and_its_void_and_of_nothing_else(site):
    reply = site.create(private=True, labels={"cup": "spring"}, clock={"move_seconds": 60})
    assert sorted(site.tell(), key=lambda each: each["seat"]) == [
        {"match": "m", "game": "tiles", "player": player, "seat": seat, "version": 1}
        | {"deadline": reply["deadlines"][seat], "labels": {"cup": "spring"}}
        for seat, player in enumerate(["ann", "bob"])
    ]
    site.do("KeepHand", 0)
    assert site.tell() == []
    later = site.do("AddTime", to=1, seconds=5)["deadlines"][1]
    site.do("PauseMatch")
    resumed = site.do("ResumeMatch")["deadlines"][1]
    first = site.do("KeepHand", 1)
    [seat] = first["waiting"]
    begins = (6, SEATS[seat]["player"], first["deadlines"][seat])
    site.do("Resign", 1 - seat)
    site.do("VoidMatch", reason="a bug")
    told = site.tell()
    assert turns_in(t for t in told if "seat" in t) == [
        (3, "bob", later),
        (5, "bob", resumed),
        begins,
    ]
    [ended], [voided] = map(site.receiver.taken, ("match.ended", "match.voided"))
    [result] = site.store.results.after("0-0", 9)
    assert ended["data"] == json.loads(result.body)
    assert voided["data"] == ended["data"] | {"reason": "a bug", "actor": None}
    assert ended["timestamp"].startswith("2100-01-01T00:00")
    assert (site.counts(), site.store.archive.webhooks.told(["m"])) == (WebhookCounts(), {})


def test_no_turn_is_told_for_a_bot_or_for_an_unnamed_seat_until_a_player_takes_it_over(site):
    site.create(seats=[{"player": "ann", "bot": "random"}, {}])
    assert site.tell() == []
    command = {"type": "HandOverSeat", "seat": 1, "player": "cat", "reason": "a stand-in"}
    site.store.commands.submit([("m", envelope_for("m", id="over", command=command))])
    assert turns_in(site.tell()) == [(2, "cat", None)]


def test_history_is_not_told_at_first_nor_after_a_rebuild_or_a_restart(site):
    site.create("old")
    site.do("Resign", 0, "old")
    site.create()
    site.restart()
    site.do("AbortMatch")
    assert [(each["match"], each["status"]) for each in site.tell()] == [("m", "aborted")]
    site.create("running")
    assert len(site.tell()) == 2
    rebuild(site.store)
    site.restart()
    site.do("KeepHand", 0, "running")
    assert site.tell() == []


@pytest.mark.parametrize("crash", ["when found", "when claimed", "when called"])
def test_a_crash_loses_nothing_and_a_repeat_has_the_same_id(site, crash):
    site.create(seats=[{"player": "ann"}, {}])
    site.find()
    if crash == "when claimed":
        site.hooks.delivering.dispatch()
        assert ListBroker(site.store.database, delivering.QUEUE).take()
    if crash == "when called":
        site.call()
    site.restart()
    site.skip(delivering.CLAIM_MS)
    assert len(site.tell()) == 1
    first, *repeats = site.receiver.calls
    assert repeats == [first] * (crash == "when called")
    assert site.counts().owed == 0


def test_a_receiver_that_is_away_is_tried_ever_less_often_for_over_two_days(site):
    site.receiver.status = 307
    site.create(seats=[{"player": "ann"}, {}])
    site.find()
    waits = []
    while site.call() or site.hooks.delivering.settle():
        [owed] = site.store.archive.webhooks.oldest(1)
        waits += [owed.due - site.clock.now()] if owed.due else []
        site.clock.time += waits[-1]
    assert waits[:12] == sorted(waits[:12])
    assert (waits[0] < 1200, max(waits) < 1.2 * HOUR, sum(waits) > 48 * HOUR) == (True,) * 3
    assert {(each["id"], each["path"]) for each in site.receiver.calls} == {(owed.id, "/in")}
    assert (owed.due, owed.cause) == (None, "status 307")
    assert any("1 webhooks were given up" in each for each in status_of(site.store).problems)
    gauges = {each.name: each.samples for each in StatusGauges(site.store).collect()}
    assert gauges["turnlog_webhooks_given_up"][0].value == 1
    site.receiver.status = 200
    assert site.ask(ListWebhooks()).webhooks == [owed]
    assert site.ask(ResendWebhooks(reason="mended")).tried == 1
    site.call()
    assert [each["id"] for each in site.receiver.taken()] == [owed.id]


def test_a_full_table_holds_news_back_and_loses_none(site, monkeypatch):
    monkeypatch.setattr(finding, "MAX_OWED", 2)
    site.receiver.status = 500
    site.create()
    site.tell()
    site.do("AbortMatch")
    site.tell()
    assert (site.counts().owed, site.counts().unread) == (2, 1)
    site.receiver.status = 200
    site.skip(10_000)
    assert len(site.tell() + site.tell()) == len(site.receiver.taken()) == 3


def test_only_so_many_that_were_given_up_on_are_kept_and_an_erasure_takes_its_own(
    site, monkeypatch
):
    monkeypatch.setattr(record, "MAX_GIVEN_UP", 3)
    monkeypatch.setattr(delivering, "MAX_ATTEMPTS", 1)
    site.receiver.status = 500
    for match in ("older", "m"):
        site.create(match, seats=[{"player": "ann"}, {}])
        site.do("AbortMatch", None, match)
        site.tell()
    assert [each.about for each in site.ask(ListWebhooks()).webhooks] == ["older", "m", "m"]
    erase(site.store, "m")
    assert [each.about for each in site.ask(ListWebhooks()).webhooks] == ["older"]


def test_a_receiver_that_hangs_delays_nothing_else_and_then_hears_of_a_pairing(
    bare, receiver, capsys
):
    receiver.answering.clear()
    bare.run(Worker, Effects, Projector, Matchmaker, **receiver.settings)
    for number in range(CALLS_AT_ONCE):
        bare.client.create(f"m{number}", "tiles", SEATS)
    until(lambda: len(receiver.calls) == CALLS_AT_ONCE)
    for player in ("cat", "dan"):
        bare.client.send_player(player, {"type": "Seek", "game": "tiles"}).unwrap()
    bare.client.create("timed", "tiles", clock={"move_seconds": 1})
    until(lambda: bare.client.query("ListResults")["results"])
    assert run(["webhooks", *bare.flags]) == 0
    assert "match.turn m0: owed" in capsys.readouterr().out
    assert len(receiver.calls) == CALLS_AT_ONCE
    receiver.answering.set()
    until(lambda: len(receiver.taken("player.paired")) == 2)
    for each in receiver.taken("player.paired"):
        data = each["data"]
        assert bare.client.observe(data["match"]).seats[data["seat"]]["player"] == data["player"]


@pytest.mark.parametrize(
    ("url", "secret", "cause"),
    [
        ("studio.example/in", SECRET, "takes an http"),
        ("http://127.0.0.1:x/", SECRET, "takes an http"),
        ("http://127.0.0.1/", None, "needs --webhook-secret"),
        ("http://127.0.0.1/", "whsec_c2hvcnQ=", "at least 16 bytes"),
        ("http://127.0.0.1/", "whsec_" + "A" * 25, "base64"),
    ],
)
def test_a_bad_setting_stops_the_projector_with_its_cause(site, url, secret, cause):
    with pytest.raises(TurnlogError, match=cause):
        Projector(site.store, site.clock, Random(), Settings(webhook=url, webhook_secret=secret))
