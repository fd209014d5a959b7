"""What the host does for every kind of aggregate."""

from typing import NamedTuple

import pytest

from tests.support.stepping import START
from turnlog import catalog
from turnlog.host import snapshots
from turnlog.host.loader import Loader
from turnlog.store.operations.status import status_of
from turnlog_domain.games.tiles import Tiles

OBSERVE = {"type": "Observe"}


class Kind(NamedTuple):
    stream: str
    audience: str
    changes: list
    """Commands that are accepted in this order, and each make a commit."""
    refused: dict
    ending: dict | None


CREATE = {"type": "CreateMatch", "game": "tiles", "seats": [{}, {}], "join": True}
MATCH = [CREATE, {"type": "JoinMatch"}, {"type": "PauseMatch"}]
PLAYER = [{"type": "RegisterPlayer", "name": "A"}, {"type": "Seek", "game": "tiles"}]
PLAYER.append({"type": "CancelSeek", "game": "tiles"})
OVEN = [{"type": "Bake", "loaves": count} for count in (1, 2, 3)]
CUP = [{"type": "CreateTournament", "game": "tiles", "format": "knockout"}]
CUP[0]["starts_at"] = START + 3600_000
CUP += [{"type": "EnterTournament", "player": each} for each in "ab"]
KINDS = {
    "tournament": Kind(
        "tournament/t", "spectator", CUP, {"type": "StartTournament"}, {"type": "AbortTournament"}
    ),
    "match": Kind("m", "spectator", MATCH, {"type": "ResumeMatch"}, {"type": "AbortMatch"}),
    "player": Kind("player/名", "owner", PLAYER, {"type": "CancelSeek", "game": "duel"}, None),
    "oven": Kind("oven/o", "baker", OVEN, {"type": "Bake", "loaves": -1}, {"type": "PutOut"}),
}


@pytest.fixture(params=KINDS)
def kind(request):
    return KINDS[request.param]


@pytest.fixture
def host(install):
    return install()


def play(host, kind, count=3):
    return [host.ask(kind.stream, f"c{n}", each) for n, each in enumerate(kind.changes[:count])]


def outcome(reply):
    return [reply.get(name) for name in ("ok", "error", "version", "head", "events")]


def test_every_registered_kind_is_in_this_suite():
    assert catalog.KINDS.keys() == KINDS.keys()


@pytest.mark.parametrize("reloaded", [False, True])
def test_an_id_has_one_outcome(host, kind, reloaded):
    [first] = play(host, kind, 1)
    refusal = host.ask(kind.stream, "no", kind.refused)
    assert (first["ok"], first["version"], refusal["ok"]) == (True, 1, False)
    assert host.ask(kind.stream, "next", kind.changes[1])["version"] == 2
    if reloaded:
        host.forget()
    assert outcome(host.ask(kind.stream, "c0", kind.changes[0])) == outcome(first)
    assert outcome(host.ask(kind.stream, "no", kind.refused)) == outcome(refusal)
    for id in ("c0", "no"):
        assert host.ask(kind.stream, id, kind.changes[2])["error"]["code"] == "id_reused"


def test_it_loads_alike_from_its_log_and_from_a_snapshot(host, kind, monkeypatch):
    monkeypatch.setattr(snapshots, "EVERY", 2)
    play(host, kind)
    seen = host.ask(kind.stream, "o", OBSERVE | {"since": 0})
    assert {event["version"] for event in seen["events"]} == {1, 2, 3}
    second = host.redis.lindex(log := host.keys.log(kind.stream), 1)
    host.redis.lset(log, 1, "only the snapshot can get past this")
    host.forget()
    assert host.ask(kind.stream, "o", OBSERVE) == seen | {"events": []}
    host.redis.lset(log, 1, second)
    host.redis.hset(host.keys.snapshot(kind.stream), "data", "damaged")
    host.forget()
    assert host.ask(kind.stream, "o", OBSERVE | {"since": 0}) == seen


def test_a_decision_that_fails_midway_changes_nothing(host, kind, monkeypatch):
    play(host, kind, 1)
    before, of_the_kind = host.ask(kind.stream, "o", OBSERVE), type(loaded(host, kind))
    decide = of_the_kind.decide
    with monkeypatch.context() as patch:
        patch.setattr(of_the_kind, "decide", lambda *given: decide(*given) and 1 / 0)
        assert host.ask(kind.stream, "c1", kind.changes[1])["error"]["code"] == "internal"
    assert host.ask(kind.stream, "o", OBSERVE) == before
    assert host.ask(kind.stream, "c1", kind.changes[1])["version"] == 2


def test_a_seek_whose_level_cannot_be_worked_out_is_not_stored(host, monkeypatch):
    play(host, player := KINDS["player"], 1)
    with monkeypatch.context() as patch:
        patch.setattr(type(Tiles.progression), "thresholds", lambda *_: 1 / 0)
        assert not host.ask(player.stream, "s", player.changes[1])["ok"]
    assert host.ask(player.stream, "o", OBSERVE)["view"]["seeks"] == []
    assert loaded(host, player).version == 1


def test_a_follower_misses_nothing_when_creation_and_observe_share_a_batch(host, kind):
    host.listen(kind.stream, kind.audience)
    for id, command in enumerate([kind.changes[0], OBSERVE, kind.changes[1]]):
        host.post(kind.stream, str(id), command)
    host.pass_time(200)
    last = host.ask(kind.stream, "last", kind.changes[2])
    *_, one, other = host.updates()
    assert (one["prev"], other["prev"]) == (host.replies()[0]["head"], one["head"])
    assert (other["head"], "view" in other) == (last["head"], True)


def test_a_damaged_log_is_set_aside_and_fails_its_audit(host, kind):
    play(host, kind)
    lines, loader = host.store.events.lines(kind.stream, 0), Loader(host.store)
    assert loader.audit(kind.stream, lines) is None
    forged = [*lines[:2], lines[2].replace(b'"id":"c1"', b'"id":"c9"'), lines[3]]
    assert "commit 2" in loader.audit(kind.stream, forged)
    host.redis.rpop(host.keys.log(kind.stream))
    host.forget()
    assert host.ask(kind.stream, "o", OBSERVE)["error"]["code"] == "internal"
    assert [each.match for each in status_of(host.store).examples][:1] == [kind.stream]


def test_a_bad_envelope_is_answered_under_its_kinds_field(host, kind):
    reply = host.ask(kind.stream, "x", OBSERVE, unknown=1)
    field = loaded(host, kind).field
    assert (reply["error"]["code"], reply[field]) == ("malformed", loaded(host, kind).id)


@pytest.mark.parametrize("name", [name for name, each in KINDS.items() if each.ending])
def test_it_is_woken_when_its_timer_is_due(host, name):
    play(host, kind := KINDS[name], 2)
    host.pass_time(1000)
    assert not loaded(host, kind).ended
    host.redis.hdel(host.keys.state, "seen:worker", "seen:effects")  # So that it is no outage.
    host.skip(3601_000)
    host.pass_time(2000)
    assert loaded(host, kind).ended
    assert not host.redis.exists(host.keys.timers)


@pytest.mark.parametrize("name", [name for name, each in KINDS.items() if each.ending])
def test_once_archived_it_is_answered_for_by_the_query_side_as_before(host, name):
    play(host, kind := KINDS[name], 2)
    host.ask(kind.stream, "end", kind.ending)
    asked = [("o", OBSERVE | {"since": 0}), ("end", kind.ending), ("late", kind.changes[2])]
    before = [host.ask(kind.stream, *each) for each in asked]
    host.archive()
    assert not host.redis.exists(host.keys.log(kind.stream))
    assert [host.ask(kind.stream, *each) for each in asked] == before
    assert not host.worker.turns.cache.ended


def loaded(host, kind):
    return Loader(host.store).sound(kind.stream)
