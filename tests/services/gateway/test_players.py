"""Players through the gateway."""

import json
import time

import jwt
import pytest

from tests.services.gateway.test_gateway import KEY, bearer, code, heard, line
from tests.services.gateway.test_seating import signed
from tests.support.waiting import until
from turnlog.roles.matchmaker import Matchmaker

SEEK = {"type": "Seek", "game": "tiles"}


def guest(http, name="<b>Guest</b>"):
    return http.post("/api/guests", json={"name": name})


def send(http, token, command, **fields):
    return http.post("/api/me/commands", json={"command": command, **fields}, headers=bearer(token))


def test_a_guest_and_a_signed_in_player_find_each_other_and_sit_down(service, gateway):
    service.run(Matchmaker)
    http = gateway(signing_key=KEY)
    visitor = guest(http).json()
    with line(http, None) as socket:
        socket.send(json.dumps({"type": "follow_me", "token": visitor["token"]}))
        assert heard(socket, "update")["state"]["view"]["name"] == "<b>Guest</b>"
        for token in (visitor["token"], signed("ann")):
            assert send(http, token, SEEK, id="same").json()["ok"]
        while not (matches := heard(socket, "update")["state"]["view"]["matches"]):
            pass
    for token in (visitor["token"], signed("ann")):
        assert http.post(f"/api/matches/{matches[0]}/join", json={"player_token": token}).is_success
    assert http.get(f"/api/matches/{matches[0]}").json()["status"] == "playing"
    assert http.get("/api/me", headers=bearer(signed("ann"))).json()["player"] == "ann"
    named = http.get("/api/names", params={"player": [visitor["player"], "ann"]}).json()
    assert named == {"names": {visitor["player"]: "<b>Guest</b>"}}


def test_a_token_admits_its_player_only_to_the_pools_that_it_names(gateway):
    http = gateway(signing_key=KEY)

    def seek(pool, **claims):
        claims |= {"sub": "ann", "aud": "turnlog:player", "exp": time.time() + 600}
        return send(http, jwt.encode(claims, KEY), SEEK | {"pool": pool})

    assert seek("cup", pools=["cup"]).json()["ok"]
    assert seek(None).json()["ok"]
    assert seek("final").json()["ok"]
    assert code(seek("cup", pools=[])) == code(seek("final", pools=["cup"])) == (403, "forbidden")
    assert "`pools`" in seek("cup", pools="cup").json()["error"]["message"]


def test_sitting_down_to_a_friends_live_match_closes_the_players_seeks(service, gateway):
    http, token = gateway(signing_key=KEY), signed("ann")
    send(http, token, SEEK)
    for match, seconds, seeks in (("slow", 86_400, 1), ("live", 60, 0)):
        seats, clock = [{"player": "ann"}, {}], {"move_seconds": seconds}
        service.client.create(match, "tiles", seats, join=True, clock=clock)
        assert http.post(f"/api/matches/{match}/join", json={"player_token": token}).is_success
        assert len(own(http, token)["seeks"]) == seeks


def seeking_guest(http, address):
    token = guest(http).json()["token"]
    headers = bearer(token) | {"X-Forwarded-For": address}
    command = SEEK | {"origin": token[-20:]}  # The gateway must not believe it.
    assert http.post("/api/me/commands", json={"command": command}, headers=headers).json()["ok"]
    return token


def own(http, token):
    return http.get("/api/me", headers=bearer(token)).json()["view"]


@pytest.mark.full
def test_new_guests_of_a_no_show_do_not_get_their_opponents(service, gateway):
    service.run(Matchmaker, sit_seconds=600)
    http = gateway(trusted_proxies="127.0.0.1", requests_per_second=1000)
    absent, victim = seeking_guest(http, "192.0.2.9"), seeking_guest(http, "192.0.2.1")
    [match] = until(lambda: own(http, victim)["matches"])
    assert http.post(f"/api/matches/{match}/join", json={"player_token": victim}).is_success
    fresh = seeking_guest(http, "192.0.2.9")
    until(lambda: own(http, absent)["matches"])
    service.client.send(match, {"type": "CancelMatch"}).unwrap()  # As when the time is up.
    until(lambda: own(http, victim)["seeks"] and not own(http, absent)["matches"])
    third = seeking_guest(http, "192.0.2.2")
    [second] = until(lambda: own(http, third)["matches"])
    assert until(lambda: own(http, victim)["matches"]) == [second]
    assert own(http, fresh)["matches"] == []


@pytest.mark.full
def test_a_class_behind_one_address_gets_games_and_no_log_has_the_address(service, gateway):
    service.run(Matchmaker, sit_seconds=600)
    http = gateway(trusted_proxies="127.0.0.1", requests_per_second=1000, guests_per_address=40)
    pupils = [seeking_guest(http, "192.0.2.9") for _ in range(30)]
    for token in pupils:
        until(lambda token=token: own(http, token)["matches"])
    lone = seeking_guest(http, "192.0.2.9")
    [seek] = service.store.players.new_seeks(dict.fromkeys(service.store.partitions, 0))
    log = b"".join(service.store.events.lines(f"player/{seek.player}", 0))
    assert (b"192.0.2.9" in log, seek.origin.encode() in log) == (False, False)
    assert send(http, lone, {"type": "CancelSeek", "game": "tiles"}).json()["ok"]
    stream = f"player/{seek.player}"
    assert service.redis.hget(service.keys_of(stream).names, stream) == b"<b>Guest</b>"


def test_what_a_player_may_not_do_is_refused(gateway):
    http = gateway(signing_key=KEY, guests_per_address=2)
    assert code(guest(http, " ")) == (400, "malformed")
    token = guest(http).json()["token"]
    assert [guest(http).status_code for _ in range(2)] == [201, 429]
    assert code(http.get("/api/me")) == (401, "unauthorized")
    reward = {"type": "SettleMatch", "match": "m", "game": "tiles", "reward": {"experience": 999}}
    for command in (reward, SEEK | {"pool": "season"}):
        assert code(send(http, token, command)) == (403, "forbidden")
    closed = gateway(signing_key=KEY, guests_per_address=0)
    assert code(guest(closed)) == (403, "forbidden")
    assert code(closed.get("/api/me", headers=bearer(token))) == (401, "unauthorized")


def test_an_address_gains_no_writes_by_hoarding_guests(gateway):
    http = gateway(trusted_proxies="127.0.0.1", writes_per_address=3)

    def sent(token, command, address="192.0.2.9"):
        headers = bearer(token) | {"x-forwarded-for": address}
        return http.post("/api/me/commands", json={"command": command}, headers=headers).status_code

    guests = [http.post("/api/guests", json={"name": "G"}).json()["token"] for _ in range(3)]
    seek, naming = {"type": "Seek", "game": "tiles"}, {"type": "RegisterPlayer", "name": "New"}
    assert {sent(guests[0], naming | {"name": "G"}) for _ in range(4)} == {200}
    assert sent(guests[0], seek) == 200
    assert [sent(each, naming) for each in guests] == [200, 200, 429]
    assert sent(guests[0], seek | {"renew": True}) == 200
    assert sent(guests[0], {"type": "CancelSeek", "game": "tiles"}) == 200
    assert sent(guests[2], naming, "192.0.2.1") == 200
