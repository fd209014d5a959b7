"""Tournaments through a recovery. The archive copies each log by itself, so any may be behind."""

import secrets
from unittest import mock

import pytest

from tests.support.servers import Server
from tests.support.stepping import recover_from, snapshot_of, stepped_store
from tests.support.venue import CUP, Venue, audit
from turnlog.operations.erase import erase
from turnlog.roles.projector import Projector
from turnlog.store.operations.recorder import Recorder

FOUR = {"format": "knockout", "sit_seconds": 3000}
"""They have so long to sit down that no test would see a roll call."""


class Site(Venue):
    """Until the loss, the archive gets only what a test lets it have."""

    def __init__(self, store, admin):
        super().__init__(store)
        self.admin = admin
        self.roles = [each for each in self.roles if not isinstance(each, Projector)]

    def snapshot(self):
        return snapshot_of(self.store, self.admin)

    def record(self, but=()):
        after = self.store.changes.after

        def without_those(*asked):
            return [[each for each in page if each.name not in but] for page in after(*asked)]

        with mock.patch.object(self.store.changes, "after", without_those):
            Recorder(self.store).catch_up()

    def lose(self, snapshot):
        recover_from(snapshot, self.store, self.admin)
        Venue.__init__(self, self.store)

    def playing(self, count):
        def look():
            found = [each for each in self.view()["pairings"] if each["playing"]]
            return len(found) == count and found

        return self.until(look, 10)

    def verdict(self):
        def exported():
            view = self.view(status="finished")
            return not self.store.players.due("tournaments", [0], 1) and view

        self.until(exported)
        verdict = audit(self.export())
        assert verdict.ok, verdict.message
        return verdict.message


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """One whose keys a test may list and restore."""
    with Server(tmp_path_factory.mktemp("server"), "appendonly no") as running:
        yield running


@pytest.fixture
def site(server):
    with stepped_store(server.url, f"turnlog:{secrets.token_hex(4)}", 1) as store:
        yield Site(store, server.redis)


def test_an_ending_is_taken_in_though_the_tournament_had_lost_its_round(site):
    semi_finals = site.start("abcd", **FOUR)
    site.record()
    for each in semi_finals:
        site.play(each)
    site.play(final := site.view(round=2)["pairings"][0])
    site.record(but=[CUP])
    site.lose({})
    assert "matches (3)" in site.verdict()
    assert site.view()["standings"][0]["player"] == final["players"][0]


@pytest.mark.full
def test_a_lost_match_that_the_tournament_had_not_opened_is_replaced_at_once(site):
    semi_finals = site.start("abcd", **FOUR)
    site.record()
    for each in semi_finals:
        site.play(each)
    [lost] = site.view(round=2)["pairings"]
    site.record(but=[CUP])
    site.lose({})
    site.until(lambda: site.view(round=2)["pairings"][0]["match"] != lost["match"], 10)
    [final] = site.playing(1)
    assert final["players"] == lost["players"]
    site.play(final)
    assert site.verdict().endswith("word: 1")


@pytest.mark.full
@pytest.mark.parametrize("redis", ["empty", "older"])
def test_a_result_stands_though_its_match_has_lost_its_ending(site, redis):
    [final] = site.start("ab", **FOUR)
    site.record()
    older = site.snapshot()
    site.play(final)
    points = site.view(status="finished") and site.points()
    site.record(but=[final["match"]])
    site.lose(older if redis == "older" else {})
    assert site.verdict().endswith("word: 1")
    assert site.points() == points
    if redis == "older":
        assert site.ask(final["match"], "Observe")["status"] == "aborted"
        site.ask(final["match"], "VoidMatch", reason="cheated")
        site.until(lambda: not any(site.points().values()))


@pytest.mark.full
def test_a_match_that_a_snapshot_was_about_to_create_is_not_doubled(site):
    site.ask(CUP, "CreateTournament", game="tiles", **FOUR)
    for player in "ab":
        site.ask(CUP, "EnterTournament", player=player)
    matchmaker = site.roles.pop()
    site.ask(CUP, "StartTournament")
    older = site.snapshot()
    site.roles.append(matchmaker)
    [final] = site.view(round=1)["pairings"]
    site.record(but=[final["match"]])
    site.lose(older)
    site.pass_time(1000)
    assert site.playing(1) == [final]
    site.play(final)
    assert site.verdict().endswith("sealed it")
    assert site.store.events.count() == 1


@pytest.mark.full
def test_a_match_that_was_erased_is_not_taken_to_be_lost(site):
    [final] = site.start("ab", **FOUR)
    site.play(final)
    site.verdict()
    erase(site.store, final["match"])
    version = site.ask(CUP, "Observe")["version"]
    site.lose({})
    site.pass_time(1000)
    assert site.ask(CUP, "Observe")["version"] == version
