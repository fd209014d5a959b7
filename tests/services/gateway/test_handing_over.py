"""A seat that the back end hands to another player or to a bot."""

import time

import jwt
import pytest

from tests.services.gateway.test_bans import last_words, signed, works
from tests.services.gateway.test_gateway import KEEP, KEY, bearer, code, heard, line
from tests.support.waiting import until
from turnlog.cli import run
from turnlog.roles.bots import Bots

PATH = "/api/matches/m"


def join(http, player):
    return http.post(f"{PATH}/join", json={"player_token": signed(player)})


def test_the_leavers_token_loses_the_seat_and_the_newcomer_takes_it_up(service, gateway):
    http, client = gateway(signing_key=KEY), service.client
    client.create("m", "tiles", [{"player": "ann"}, {"player": "bob"}], private=True)
    ann, bob = (join(http, each).json()["token"] for each in ("ann", "bob"))
    claims = {"aud": "turnlog:seat", "match": "m", "seat": 0, "exp": time.time() + 600}
    with line(http, PATH, {"token": ann}) as socket:
        heard(socket, "update")
        client.hand_over("m", 0, player="cy", reason="Gone.", actor="lobby")
        assert last_words(socket) == (1008, "forbidden")
    for token in (ann, jwt.encode(claims, KEY)):
        assert not works(http, token, PATH)
        for move in (KEEP | {"observe": True}, {"command": {"type": "Observe"}}):
            refused = http.post(f"{PATH}/commands", json=move, headers=bearer(token))
            assert (code(refused)[1], refused.json().get("view")) == ("forbidden", None)
    assert (join(http, "ann").status_code, client.observe("m").version) == (403, 2)

    cy = join(http, "cy").json()["token"]
    assert http.post(f"{PATH}/commands", json=KEEP, headers=bearer(cy)).json()["ok"]
    client.send("m", {"type": "Resign"}, seat=1).unwrap()
    service.projected()
    for route, verb in (("log", http.get), ("rematch", http.post), ("rematch/decline", http.post)):
        codes = [verb(f"{PATH}/{route}", headers=bearer(t)).status_code for t in (ann, bob, cy)]
        assert codes == [403, 200, 200]
    for player in ("ann", "cy"):
        [listed] = client.query("ListMatches", player=player, status="finished")["matches"]
        assert listed["left"] == [{"seat": 0, "player": "ann"}]
    assert [each["player"] for each in client.query("GetRatings")["ratings"]] == ["bob", "ann"]


@pytest.mark.full
def test_bots_take_seats_over_and_give_them_up(service):
    client = service.client
    client.create("m", "tiles", [{"player": "ann"}, {"bot": "random"}])
    refusal = client.send("m", {"type": "HandOverSeat", "seat": 0, "bot": "nobody"}).error
    assert refusal.code == "invalid_setup"
    with service.run(Bots):
        until(lambda: client.observe("m").waiting == [0])
        client.hand_over("m", 1, player="bob")
        assert run(["hand-over", "m", "--seat", "0", "--bot", "random", *service.flags]) == 0
        until(lambda: client.observe("m").waiting == [1])
        client.hand_over("m", 1, bot="greedy")
        assert until(lambda: client.observe("m").result).ranks
