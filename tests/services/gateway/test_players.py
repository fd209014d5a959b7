"""Players through the gateway."""

import json

from tests.services.gateway.test_gateway import KEY, bearer, code, heard, line
from tests.services.gateway.test_seating import signed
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
