import hashlib
import json
import zlib

import pytest

from tests.support.waiting import until
from turnlog.host.handler import MAX_HISTORY
from turnlog.roles.projector import Projector
from turnlog.roles.worker import Worker
from turnlog.store.server.keys import partition_of

KEEP = {"type": "KeepHand"}


@pytest.fixture
def client(service):
    service.client.create("m", "tiles", options={"abilities": False})
    return service.client


def code(reply):
    return reply.error and reply.error.code


def test_a_partition_is_the_crc_of_the_match_id():
    assert zlib.crc32(b"m1") == 3226732335
    assert partition_of("m1", 16) == 3226732335 % 16


def test_meta_fixes_the_partitions_and_the_format(bare):
    meta = bare.redis.hmget(f"{bare.namespace}:meta", "partitions", "format", "layout")
    assert meta == [b"4", b"1", b"2"]


def test_a_reply_has_the_documented_fields(service):
    create = {"type": "CreateMatch", "game": "tiles", "seats": [{}, {}]}
    service.post({"id": "c", "match": "m", "reply_to": "me", "command": create})
    service.post(
        {"id": "k", "match": "m", "seat": 0, "reply_to": "me", "observe": True, "command": KEEP}
    )
    created, kept = service.replies("me", 2)
    assert [event["type"] for event in created["events"][:4]] == [
        "MatchCreated",
        "SeatJoined",
        "SeatJoined",
        "MatchStarted",
    ]
    assert kept | {"head": "", "view": {}} == {
        "id": "k",
        "match": "m",
        "seat": 0,
        "ok": True,
        "version": 2,
        "head": "",
        "status": "playing",
        "waiting": [1],
        "deadlines": [None, None],
        "result": None,
        "events": [{"type": "HandKept", "seat": 0}],
        "view": {},
        "legal": [],
        "game": "tiles",
        "seats": [{}, {}],
    }
    assert 0 < service.redis.ttl(service.keys.replies("me")) <= 3600


def test_a_repeated_command_gets_its_first_outcome_and_changes_nothing(client):
    first = client.send("m", {"type": "TakeNewHand"}, seat=0, id="x")
    client.send("m", KEEP, seat=1)
    again = client.send("m", {"type": "TakeNewHand"}, seat=0, id="x")
    assert (again.ok, again.version, again.head, again.events) == (
        True,
        2,
        first.head,
        first.events,
    )
    assert client.observe("m").version == 3


def test_a_repeated_refusal_stands_even_once_the_command_would_be_legal(service, client):
    mover = client.observe("m").view["to_move"]
    card = client.observe("m", mover).view["hand"][0]["id"]
    place = {"type": "PlaceCard", "card": card, "cell": [0, 0]}
    first = client.send("m", place, seat=mover, id="x")
    assert (code(first), first.error.rule) == ("illegal_move", "T4")
    for seat in (0, 1):
        client.send("m", KEEP, seat=seat)
    again = client.send("m", place, seat=mover, id="x")
    assert (again.error, again.version, again.head) == (first.error, 1, first.head)
    assert client.send("m", place, seat=mover, id="y").ok


def test_an_id_is_scoped_to_its_seat_and_takes_one_command(client):
    assert client.send("m", KEEP, seat=0, id="x").ok
    assert code(client.send("m", {"type": "Resign"}, seat=0, id="x")) == "id_reused"
    assert client.send("m", KEEP, seat=1, id="x").version == 3


def test_an_id_that_met_no_match_is_not_remembered(service):
    assert code(service.client.send("m", KEEP, seat=0, id="x")) == "unknown_match"
    service.client.create("m", "tiles")
    assert service.client.send("m", KEEP, seat=0, id="x").ok


def test_a_command_is_stale_only_if_its_own_question_has_changed(client):
    assert client.send("m", KEEP, seat=0, expect=1).ok
    assert code(client.send("m", KEEP, seat=0, expect=1)) == "stale"
    assert client.send("m", KEEP, seat=1, expect=1).ok


@pytest.mark.parametrize(
    ("command", "seat", "expected"),
    [
        ({"type": "CreateMatch", "game": "tiles", "seats": [{}, {}]}, None, "match_exists"),
        ({"type": "AbortMatch"}, 0, "forbidden"),
        (KEEP, None, "forbidden"),
        ({"type": "JoinMatch"}, 0, "seat_taken"),
        ({"type": "TimeOut"}, None, "malformed"),
    ],
)
def test_refusals_have_their_codes(client, command, seat, expected):
    assert code(client.send("m", command, seat=seat)) == expected


@pytest.mark.parametrize(
    ("fields", "expected", "cause"),
    [
        ({"game": "tile"}, "unknown_game", "did you mean 'tiles'"),
        ({"seats": [{}]}, "invalid_setup", "seats"),
        ({"options": {"mode": "9x9"}}, "invalid_setup", "options.mode"),
        ({"seats": [{"bot": "clever"}, {}]}, "invalid_setup", "seats[0].bot"),
        ({"seats": [{"player": "p"}, {"player": "p"}]}, "invalid_setup", "one seat only"),
        ({"pack": "absent"}, "invalid_setup", "pack"),
        ({"clock": {"move_seconds": 0}}, "malformed", "move_seconds"),
    ],
)
def test_a_bad_setup_is_refused_with_its_cause(service, fields, expected, cause):
    reply = service.client.send(
        "m", {"type": "CreateMatch", "game": "tiles", "seats": [{}, {}]} | fields
    )
    assert code(reply) == expected
    assert cause in reply.error.message
    assert service.client.create("m", "tiles").version == 1


def test_resigning_ends_the_match_and_opens_the_secret(service, client):
    commitment = client.observe("m", since=0).events[0]["commitment"]
    reply = client.send("m", {"type": "Resign"}, seat=0)
    assert (reply.status, reply.result.ranks, reply.result.reason) == (
        "finished",
        [2, 1],
        "resigned",
    )
    assert hashlib.sha256(bytes.fromhex(reply.events[-1]["secret"])).hexdigest() == commitment
    assert code(client.send("m", KEEP, seat=1)) == "match_over"


def test_an_aborted_match_has_one_unrated_result(service):
    seats = [{"player": "a"}, {"player": "b"}]
    service.client.create("m", "tiles", seats, labels={"round": "1"})
    head = service.client.send("m", {"type": "AbortMatch"}).head
    [entry] = until(lambda: service.bodies(service.keys.results))
    assert entry | {"at": 0} == {
        "match": "m",
        "game": "tiles",
        "status": "aborted",
        "players": ["a", "b"],
        "labels": {"round": "1"},
        "result": {"ranks": None, "scores": None, "reason": "aborted"},
        "head": head,
        "rated": False,
        "version": 2,
        "at": 0,
    }


def test_a_seed_repeats_a_match_under_any_id(service):
    for match in ("a", "b"):
        service.quick_match(match, seed="s")
    one, other = ([commit["events"] for commit in service.commits(match)] for match in "ab")
    assert one == other


def test_joining_keeps_decks_and_entropy_hidden_until_the_end(service):
    client = service.client
    assert client.create("m", "tiles", join=True).status == "open"
    assert code(client.send("m", KEEP, seat=0)) == "not_started"
    joined = client.send(
        "m", {"type": "JoinMatch", "player": "名前", "entropy": "mine", "level": 9}, seat=1
    )
    assert joined.events == [{"type": "SeatJoined", "seat": 1, "player": "名前"}]
    assert client.send("m", {"type": "JoinMatch", "entropy": "yours"}).status == "playing"
    assert "mine" not in json.dumps(service.bodies(service.keys_of("m").feed))
    assert client.send("m", {"type": "AbortMatch"}).events[-1]["entropy"] == ["yours", "mine"]


def test_entropy_changes_the_dice(service):
    for match in ("a", "b"):
        service.client.create(match, "tiles", join=True, seed="same")
        for seat in (0, 1):
            service.client.send(match, {"type": "JoinMatch", "entropy": match}, seat=seat)
    assert (
        service.client.observe("a", 0).view["hand"] != service.client.observe("b", 0).view["hand"]
    )


def test_twenty_joins_at_once_seat_exactly_four_and_nobody_twice(service):
    service.client.create("m", "clans", [{}] * 4, join=True)
    for number in range(20):
        join = {"type": "JoinMatch", "player": f"p{number // 2}"}
        service.post({"id": f"j{number}", "match": "m", "reply_to": "me", "command": join})
    replies = service.replies("me", 20)
    assert [reply["events"][0]["player"] for reply in replies if reply["ok"]] == [
        "p0",
        "p1",
        "p2",
        "p3",
    ]
    assert {reply["error"]["code"] for reply in replies if not reply["ok"]} == {"seat_taken"}


def test_the_feed_links_every_commit_and_shows_what_a_spectator_sees(service):
    service.quick_match("m")
    feed = service.bodies(service.keys_of("m").feed)
    assert [entry["head"] for entry in feed] == [commit["head"] for commit in service.commits("m")]
    assert [entry["prev"] for entry in feed[1:]] == [entry["head"] for entry in feed[:-1]]
    told = [event | {"version": entry["version"]} for entry in feed for event in entry["events"]]
    assert told == service.client.observe("m", since=0).events
    assert not any(
        event["cards"] for event in told if event["type"] in ("CardsDrawn", "DeckShuffled")
    )


def test_handled_commands_leave_their_stream(service):
    service.quick_match("m")
    assert service.redis.xlen(service.keys_of("m").commands) == 0


def test_a_long_history_is_left_to_the_query_side(bare):
    bare.run(Worker)
    bare.client.create("m", "clans", options={"turns": None})
    *_, (_, last) = zip(range(MAX_HISTORY + 5), bare.turns("m"), strict=False)
    bare.post(
        {"id": "o", "match": "m", "reply_to": "me", "command": {"type": "Observe", "since": 0}}
    )
    assert bare.quick_match("other").status == "finished"
    assert bare.bodies(bare.keys.replies("me")) == []
    bare.run(Projector)
    [reply] = bare.replies("me")
    assert {event["version"] for event in reply["events"]} >= {1, last.version}
    until(lambda: not bare.store.passed_on["history"].length())
