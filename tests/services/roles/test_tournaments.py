"""Tournaments through Redis."""

import json
from random import Random

import pytest

from tests.support.venue import CUP, audit
from turnlog.errors import TurnlogError
from turnlog.roles.archiver import Archiver
from turnlog.runtime.settings import Settings
from turnlog_domain.kernel.match.draws import LEAST_MOVES


def test_no_shows_lose_unrated_but_not_for_an_outage(venue):
    half, empty = venue.start("abcd", format="swiss", rounds=1, sit_seconds=3)
    venue.ask(half["match"], "JoinMatch", 1)
    venue.skip(60_000)
    venue.pass_time(2000)
    assert venue.ask(empty["match"], "Observe")["status"] == "open"
    venue.view(status="finished")
    assert venue.points() == dict.fromkeys("abcd", 0) | {half["players"][1]: 1}
    results = [json.loads(each.body) for each in venue.store.results.after("0-0", 9)]
    assert [each["rated"] for each in results] == [False, False]
    assert audit(venue.export()).message.endswith("no known key has sealed it")
    assert venue.store.events.count() == 2


def test_a_void_corrects_a_tournament_that_has_been_archived(venue):
    [pairing] = venue.start("ab", format="round_robin")
    venue.play(pairing)
    venue.view(status="finished")
    archiver = Archiver(venue.store, venue.clock, Random(), Settings(archive_after_seconds=0))
    venue.until(lambda: [*map(archiver.sweep, (0, 1))] and not [*venue.store.events.live()])
    venue.roles[0].turns.cache.ended.clear()
    venue.ask(pairing["match"], "VoidMatch", reason="cheated")
    venue.until(lambda: venue.points() == {"a": 0, "b": 0})
    verdict = audit(venue.export(), venue.store.seal_keys.public())
    assert (verdict.proof, verdict.message[-7:]) == ("seal", "word: 1")


def test_an_abort_ends_the_matches_too(venue):
    [pairing] = venue.start("ab", format="knockout")
    with pytest.raises(TurnlogError, match="holds its secret"):
        venue.export()
    venue.ask(CUP, "AbortTournament")
    venue.until(lambda: not venue.view(status="aborted")["pairings"][0]["playing"])
    assert venue.ask(pairing["match"], "Observe")["status"] == "aborted"
    assert audit(venue.export()).ok


def test_it_starts_at_its_time_and_shows_no_secret(venue):
    terms = {"game": "tiles", "format": "knockout", "starts_at": venue.clock.now() + 1500}
    venue.ask(CUP, "CreateTournament", **terms)
    for player in "ab":
        venue.ask(CUP, "EnterTournament", player=player)
    assert venue.view()["status"] == "open"
    venue.view(round=1)
    secret = json.loads(venue.store.events.whole(CUP)[1])["events"][0]["secret"]
    assert secret not in str(venue.ask(CUP, "Observe", since=0))


def test_a_knockout_in_which_every_match_is_an_agreed_draw_has_one_winner(venue):
    venue.start("ab", format="knockout")
    drawn = []
    while (view := venue.view())["status"] != "finished":
        [pairing] = view["pairings"]
        if (match := pairing["match"]) in drawn:
            venue.pass_time(200)
            continue
        for player in pairing["players"]:
            venue.ask(match, "JoinMatch", player=player)
        moves = [0, 0]
        while min(moves) < LEAST_MOVES:
            seat = venue.until(lambda match=match: venue.ask(match, "Observe")["waiting"])[0]
            venue.ask(match, seat=seat, **venue.ask(match, "Observe", seat)["legal"][0])
            moves[seat] += 1
        venue.ask(match, "OfferDraw", 0)
        assert venue.ask(match, "AcceptDraw", 1)["result"]["ranks"] == [1, 1]
        drawn.append(match)
    assert (len(drawn), [each["rank"] for each in view["standings"]]) == (3, [1, 2])
    assert audit(venue.export()).ok
