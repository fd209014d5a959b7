import json

import pytest

from tests.support.games import Fragile, install
from tests.support.servers import Server
from tests.support.service import Service
from tests.support.waiting import until
from turnlog.roles.projector import Projector
from turnlog.roles.worker import Worker

GOOD = {"id": "x", "match": "m", "seat": 0, "reply_to": "me", "command": {"type": "KeepHand"}}


def raw(**changes):
    return json.dumps(GOOD | changes).encode()


ANSWERED = {
    "wrong type": (raw(seat="0"), "malformed", "seat"),
    "unknown field": (raw(colour=1), "malformed", "colour"),
    "unknown field in the command": (raw(command={"type": "KeepHand", "x": 1}), "malformed", "`x`"),
    "unknown command": (raw(command={"type": "Fly"}), "malformed", "Fly"),
    "no command": (raw(command=None), "malformed", "command"),
    "huge number": (raw(expect=2**64), "malformed", "64 bits"),
    "huge number in the command": (
        raw(command={"type": "PlaceCard", "card": "a", "cell": [10**30, 0]}),
        "malformed",
        "cell",
    ),
    "nesting": (raw(command=json.loads("[" * 50 + "]" * 50)), "malformed", "nested"),
    "endless number": (raw(expect="X").replace(b'"X"', b"9" * 5000), "malformed", "range"),
    "half an emoji": (
        raw(command={"type": "JoinMatch", "player": "Al\ud83d"}),
        "malformed",
        "JSON",
    ),
    "NaN before reply_to": (
        json.dumps({"command": None} | GOOD | {"command": [float("nan")]}).encode(),
        "malformed",
        "JSON",
    ),
    "oversized": (raw(padding="x" * 70_000), "too_large", "65536"),
    "negative seat": (raw(seat=-1), "malformed", "seat"),
    "absent seat": (raw(seat=2), "malformed", "seat"),
    "a timer's id": (raw(id="@effect:1"), "malformed", "id"),
    "an id with a newline": (raw(id="x\n"), "malformed", "id"),
    "wrong partition": (raw(match="m1"), "wrong_partition", ":{3}:commands"),
}
DEAD = {
    "broken": b'{"id": "x", "reply_to": "me"',
    "empty": b"",
    "not text": b"\xff\xfe\x00",
    "not an object": b"[1]",
    "bottomless": raw(command="X").replace(b'"X"', b"[" * 20_000 + b"]" * 20_000),
    "bad reply_to": raw(reply_to="no spaces"),
    "nowhere to answer": b'{"id": "x", "match": "m", "seat": 0, "command": {"type": "Fly"}}',
}


def test_bad_commands_get_their_codes_and_change_nothing(service):
    service.client.create("m", "tiles")
    for body, _, _ in ANSWERED.values():
        service.post(body)
    for (name, (_, code, cause)), reply in zip(
        ANSWERED.items(), service.replies("me", len(ANSWERED)), strict=True
    ):
        assert (name, reply["ok"], reply["error"]["code"]) == (name, False, code)
        assert cause in reply["error"]["message"], name
    assert service.client.send("m", GOOD["command"], seat=0, id="x").version == 2


def test_what_cannot_be_answered_goes_to_the_dead_letters(service):
    service.client.create("m", "tiles")
    for body in DEAD.values():
        service.post(body)
    service.post(b"x", field="other")
    assert service.client.send("m", GOOD["command"], seat=0).version == 2
    dead = until(lambda: len(found := service.bodies(service.keys.dead)) > len(DEAD) and found)
    assert [letter["start"] for letter in dead] == [
        body[:256].decode(errors="replace") for body in (*DEAD.values(), b"")
    ]
    assert "`body`" in dead[-1]["reason"]
    assert all(letter["reason"] for letter in dead)


@pytest.mark.parametrize(
    "body",
    [
        b'{"id":"x","player":"p","command":{"type":"RegisterPlayer","name":"Zebedee","age":1}}',
        b'{"command":{"name":"Zebedee","type":"RegisterPlayer"},"id":"x","player":"p"',
        b'{"id":"x","player":"p","command":{"type":"Register","nick":"Zebedee"}}',
        b'{"id":"x","match":"m","command":{"type":"RegisterPlayer","name":"Zebedee"}}',
    ],
)
def test_a_dead_letter_never_holds_a_players_name(service, body):
    service.post(body)
    [letter] = until(lambda: service.bodies(service.keys.dead))
    assert letter["reason"]
    assert "Zebedee" not in json.dumps(letter)


def test_a_rule_that_raises_fails_that_one_command(bare, monkeypatch, capsys):
    install(monkeypatch, Fragile())
    create = {"type": "CreateMatch", "game": "liars", "seats": [{}, {}]}
    bids = [(0, 1, 2), (1, 1, 6), (1, 2, 2)]
    bare.post({"id": "c", "match": "m", "command": create})
    for seat, count, face in bids:
        bid = {"type": "Bid", "count": count, "face": face}
        bare.post({"id": "b", "match": "m", "seat": seat, "reply_to": "me", "command": bid})
    bare.run(Worker)
    first, failed, next_ = bare.replies("me", 3)
    assert (first["version"], failed["error"]["code"], next_["version"]) == (2, "internal", 3)
    assert "hidden" not in json.dumps(failed) + "".join(capsys.readouterr())
    assert bare.log("m").verify().status == "incomplete"


@pytest.mark.parametrize("damage", [b"{", b'{"version": 2}'])
def test_a_match_that_cannot_be_loaded_can_be_exported_and_aborted(bare, damage):
    with bare.run(Worker):
        bare.client.create("m", "tiles")
        for seat in (0, 1):
            bare.client.send("m", GOOD["command"], seat=seat)
    bare.redis.lset(bare.keys_of("m").log("m"), 2, damage)
    bare.run(Worker)
    assert bare.client.send("m", {"type": "Observe"}).error.code == "internal"
    assert bare.log("m").commits[1] == damage
    for _ in range(2):
        aborted = bare.client.send("m", {"type": "AbortMatch"}, id="abort")
        assert (aborted.status, aborted.version) == ("aborted", 4)
    assert until(lambda: bare.bodies(bare.keys.results))[0]["status"] == "aborted"


def test_a_reply_key_that_is_no_stream_fails_no_other_sender(bare):
    bare.redis.set(bare.keys.replies("bad"), "text")
    for name in ("me", "bad", "you"):
        bare.post(GOOD | {"reply_to": name})
    bare.run(Worker)
    assert [bare.replies(name)[0]["error"]["code"] for name in ("me", "you")] == [
        "unknown_match"
    ] * 2
    assert bare.client.create("m", "tiles").ok


def test_a_log_in_a_newer_format_holds_up_neither_the_worker_nor_the_projector(bare):
    with bare.run(Worker):
        bare.client.create("m", "tiles")
    key = bare.keys_of("m").log("m")
    bare.redis.lset(key, 0, bare.redis.lindex(key, 0).replace(b'"format":1', b'"format":2'))
    bare.run(Worker, Projector)
    assert "format 2" in bare.client.send("m", {"type": "Observe"}).error.message
    bare.projected()


def test_a_full_server_is_still_drained(tmp_path):
    with Server(tmp_path / "server") as server, Service(server.url, tmp_path) as service:
        service.post(GOOD)
        server.redis.config_set("maxmemory", 1)
        service.run(Worker)
        assert service.replies("me")
        assert not service.redis.xlen(service.keys_of("m").commands)


def with_points(value):
    """As Lua, GDScript and spreadsheets write it."""
    return json.loads(json.dumps(value), parse_int=float)


def test_a_whole_number_may_have_a_point_and_is_logged_as_an_integer(service):
    create = {"type": "CreateMatch", "game": "tiles", "seats": [{"level": 3}, {}]}
    create |= {"options": {"walls": 0, "abilities": False}, "clock": {"move_seconds": 600}}
    now = service.client.send("m", with_points(create)).unwrap()
    while now.waiting:
        seat = now.waiting[0]
        move = with_points(service.client.observe("m", seat).legal[-1])
        now = service.client.send("m", move, seat=float(seat), expect=float(now.version)).unwrap()
    for line in service.log("m").commits:
        json.loads(line, parse_float=pytest.fail)
    assert service.client.query("ListMatches", limit=1.0)["next"] is None
    for number in (1.5, 1e30):
        refused = service.client.send("m", {"type": "PlaceCard", "card": "a", "cell": [number, 0]})
        assert "got `float` - at `$.command.cell[0]`" in refused.error.message


@pytest.mark.parametrize("name", ["o{}", "\x01\x01{}"])
def test_no_refusal_is_over_16_kb(service, name):
    options = {name.format(number): 1 for number in range(2500)}
    create = {"type": "CreateMatch", "game": "tiles", "seats": [options, {}]}
    service.post({"id": "c", "match": "m", "reply_to": "me", "command": create})
    [reply] = service.replies("me")
    assert (reply["error"]["code"], len(json.dumps(reply)) < 16_000) == ("invalid_setup", True)


@pytest.mark.parametrize("key", ["log", "outcomes"])
def test_a_key_of_the_wrong_type_fails_only_its_own_match(service, key):
    service.redis.set(getattr(service.keys_of("m"), key)("m"), "text")
    create = {"type": "CreateMatch", "game": "tiles", "seats": [{}, {}]}
    assert service.client.send("m", create).error.code == "internal"
    assert all(service.client.send(f"m{number}", create).ok for number in range(8))
