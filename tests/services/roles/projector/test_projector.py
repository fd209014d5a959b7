import json

import pytest

from tests.support.logs import verdict_on
from tests.support.projections import read_models
from tests.support.servers import turnlog
from tests.support.waiting import until
from turnlog.client import RefusedError
from turnlog.operations.rebuild import rebuild, size
from turnlog.roles.projector import Projector
from turnlog.roles.worker import Worker
from turnlog.store.archive import schema

RESIGN = {"type": "Resign"}


def resigned(service, match, players, loser, game="tiles", **fields):
    service.client.create(match, game, [{"player": name} for name in players], **fields)
    service.client.send(match, RESIGN, seat=loser)


def refusal(service, kind, **fields):
    with pytest.raises(RefusedError) as raised:
        service.client.query(kind, **fields)
    return raised.value.error.code


def test_a_projected_view_is_what_observe_gives_at_that_version(service):
    service.client.create("m", "tiles")
    for _, seen in zip(range(6), service.turns("m"), strict=False):
        service.projected()
        for seat in (None, 0, 1):
            expected = {"version": seen.version, "view": service.client.observe("m", seat).view}
            assert service.client.query("GetView", match="m", seat=seat) == expected
    assert refusal(service, "GetView", match="other") == "unknown_match"
    assert refusal(service, "GetView", match="m", seat=2) == "malformed"


def test_matches_are_listed_by_any_mix_of_filters_and_paged(service):
    odd = 'a"],\n:*'
    for number in range(7):
        resigned(service, f"done{number}", [odd, f"p{number}"], 0)
    service.client.create("live", "duel", [{"player": odd}, {}])
    service.projected()

    def listed(**filters):
        names, cursor = [], None
        while True:
            page = service.client.query("ListMatches", limit=3, cursor=cursor, **filters)
            names += [each["match"] for each in page["matches"]]
            if (cursor := page["next"]) is None:
                return names

    done = [f"done{number}" for number in reversed(range(7))]
    assert listed() == listed(player=odd) == ["live", *done]
    assert listed(status="finished", game="tiles", player=odd) == done
    assert listed(status="playing") == listed(game="duel") == ["live"]
    assert (listed(player="p3"), listed(player="a"), listed(status="open")) == (["done3"], [], [])


def test_ratings_follow_rated_results_game_by_game(service):
    for number in range(3):
        resigned(service, f"m{number}", ["strong", "weak"], 1)
    resigned(service, "seeded", ["strong", "weak"], 0, seed="s")
    resigned(service, "other", ["strong", "weak"], 0, game="duel")
    service.projected()
    tiles = service.client.query("GetRatings", game="tiles")["ratings"]
    assert [(each["player"], each["matches"]) for each in tiles] == [("strong", 3), ("weak", 3)]
    assert tiles[0]["mu"] > 25 > tiles[1]["mu"]
    [duel] = service.client.query("GetRatings", game="duel", player="strong")["ratings"]
    assert duel["mu"] < 25


def test_stats_count_each_ended_match_once(service):
    for number in range(3):
        resigned(service, f"m{number}", "ab", number % 2, game="duel")
    service.client.create("aborted", "duel")
    service.client.send("aborted", {"type": "AbortMatch"})
    service.projected()
    [stats] = service.client.query("GetStats", game="duel")["games"]
    assert (stats["matches"], stats["aborted"], stats["mean_commits"]) == (3, 1, 2)
    assert stats["endings"] == {"resigned": 3}
    assert [stats["seats"][seat]["won"] for seat in "01"] == [1, 2]
    assert sum(deck["played"] for deck in stats["decks"].values()) == 6


def test_only_an_ended_match_is_exported(service):
    service.client.create("live", "tiles")
    assert refusal(service, "ExportMatch", match="live") == "forbidden"
    head = service.quick_match("m").head
    assert verdict_on(service.client.export("m"), [head]).ok
    page = service.client.query("ExportMatch", match="m", limit=2, cursor=2)
    assert ([line["version"] for line in page["lines"]], page["next"]) == ([2, 3], 4)


def test_bad_queries_are_answered_or_buried_and_leave_the_stream(service):
    assert refusal(service, "Guess") == refusal(service, "ListMatches", limit=0) == "malformed"
    assert refusal(service, "GetStats", game="go") == "unknown_game"
    service.redis.xadd(service.keys.queries, {"body": "{"})
    assert until(lambda: service.bodies(service.keys.dead))[0]["start"] == "{"
    assert "tiles" in [game["name"] for game in service.client.query("ListGames")["games"]]
    until(lambda: not service.redis.xlen(service.keys.queries))


def test_a_query_that_a_dead_projector_had_taken_is_answered(bare):
    body = json.dumps({"id": "q", "reply_to": "me", "query": {"type": "GetStats"}})
    bare.redis.xadd(bare.keys.queries, {"body": body})
    bare.redis.xgroup_create(bare.keys.queries, "projectors", "0")
    bare.redis.xreadgroup("projectors", "dead", {bare.keys.queries: ">"})
    bare.run(Projector)
    assert bare.replies("me")[0] == {"id": "q", "ok": True, "data": {"games": []}}


def test_a_rebuild_mends_lost_projections_and_the_projector_carries_on(service):
    for number in range(5):
        resigned(service, f"m{number}", "ab", number % 2)
    service.projected()
    before = read_models(service)
    with service.store.archive.link.writing("damage") as connection:
        for table in (schema.rows, schema.tags, schema.counters, schema.ratings):
            assert connection.execute(table.delete()).rowcount
    done = turnlog("rebuild", *service.flags)
    assert (done.returncode, read_models(service)) == (0, before)
    assert "Rebuilding" in done.stderr
    resigned(service, "later", "ab", 0)
    rebuild(service.store, ["stats"])
    service.projected()
    assert service.client.query("GetStats")["games"][0]["matches"] == 6


def test_a_rebuilds_progress_adds_up_to_its_size(service):
    service.client.send_player("a", {"type": "RegisterPlayer", "name": "A"}).unwrap()
    resigned(service, "m", ["a", "b"], 0)
    service.client.send("m", {"type": "VoidMatch", "reason": "a test"}).unwrap()
    steps = []
    rebuild(service.store, ["matches"], steps.append)
    assert sum(steps) == size(service.store, ["matches"]) == 1


def test_a_match_that_cannot_be_folded_is_reported_listed_and_holds_up_no_other(bare):
    bare.run(Worker)
    for match in ("m", "m2", "m3", "m4", "m5", "m6"):
        resigned(bare, match, "ab", 0)
    key = bare.keys_of("m").log("m")
    bare.redis.lset(key, 1, bare.redis.lindex(key, 1).replace(b"CardsDrawn", b"CardsEaten"))
    bare.run(Projector)
    bare.projected()
    assert len(bare.client.query("ListMatches", status="finished")["matches"]) == 6
    assert bare.client.query("GetStats")["games"][0]["matches"] == 5
    assert refusal(bare, "GetView", match="m") == "internal"
    status = turnlog("status", *bare.flags)
    assert (status.returncode, "Not projected: m:" in status.stdout) == (1, True)
