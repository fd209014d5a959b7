"""Tournaments through the gateway: for players, for spectators and for the support desk."""

import json

import pytest

from tests.services.gateway.test_bans import last_words, signed
from tests.services.gateway.test_gateway import KEY, bearer, code, heard, line
from tests.services.gateway.test_players import guest
from tests.support import backend
from tests.support.cups import Cup
from tests.support.venue import audit
from tests.support.waiting import until
from turnlog.client import RefusedError
from turnlog.gateway import access
from turnlog.gateway.routes import tournaments
from turnlog.operations.erase import erase
from turnlog.roles.matchmaker import Matchmaker

FORBIDDEN = (403, "forbidden")


def send(http, token, type="EnterTournament", to="cup", id=None, **fields):
    body = {"command": {"type": type, **fields}, "id": id}
    return http.post(f"/api/tournaments/{to}/commands", json=body, headers=bearer(token))


def follow(socket, tournament="cup", **fields):
    socket.send(json.dumps({"type": "follow_tournament", "tournament": tournament, **fields}))


def seen(socket, fits):
    while not fits(view := heard(socket, "update")["state"]["view"]):
        pass
    return view


def test_a_player_enters_and_withdraws_only_as_themselves_and_only_in_their_pools(service, gateway):
    http = gateway(signing_key=KEY, writes_per_address=4)
    cup, _ = Cup(service.client, players=()), Cup(service.client, "gold", (), pool="gold")
    ann, visitor = signed("ann"), guest(http).json()
    first = send(http, ann, id="same").json()
    assert (first["ok"], first["tournament"]) == (True, "cup")
    assert send(http, visitor["token"], id="same").json()["ok"]
    assert code(send(http, ann, player="bob")) == FORBIDDEN
    assert code(send(http, ann, "WithdrawFromTournament", player=visitor["player"])) == FORBIDDEN
    assert code(send(http, ann, "StartTournament")) == FORBIDDEN
    assert code(send(http, ann, to="nothing")) == (404, "unknown_match")
    assert send(http, ann, "WithdrawFromTournament").json()["ok"]
    assert list(cup.points) == [visitor["player"]]
    for token in (visitor["token"], signed("bob", pools=["silver"])):
        assert code(send(http, token, to="gold")) == FORBIDDEN
    assert send(http, signed("cy", pools=["gold"]), to="gold").json()["ok"]
    assert send(http, ann).json()["ok"]
    assert code(send(http, signed("dee"))) == (429, "rate_limited")
    service.projected()
    listed = http.get("/api/tournaments", params={"player": "cy"}).json()["tournaments"]
    assert [(each["tournament"], each["players"]) for each in listed] == [("gold", 1)]


@pytest.mark.full
def test_anyone_can_download_an_ended_one_and_verify_it(service, gateway, monkeypatch):
    service.run(Matchmaker)
    http, cup, path = gateway(), Cup(service.client, players="abc"), "/api/tournaments/cup/log"
    assert code(http.get("/api/tournaments/nothing/log")) == (404, "unknown_match")
    assert code(http.get(path)) == FORBIDDEN
    with pytest.raises(RefusedError, match="holds its secret"):
        service.client.query("ExportTournament", tournament="cup")
    matches = cup.start().finish()
    verdict = audit(http.get(path).content.splitlines(), service.store.seal_keys.public())
    assert (verdict.proof, verdict.message[:15]) == ("seal", "its matches (3)")
    first = service.client.query("ExportTournament", tournament="cup", limit=2)
    last = service.client.query("ExportTournament", tournament="cup", cursor=first["next"])
    assert (first["matches"], last["lines"][0]["version"], last["matches"]) == ([], 2, matches)
    until(lambda: not service.store.players.is_unsettled(matches[0]))
    erase(service.store, matches[0])
    assert "lacks 1 of the matches" in audit(http.get(path).content.splitlines()).message
    monkeypatch.setattr(tournaments, "EXPORT_LIMIT", 1000)
    assert code(http.get(path)) == (413, "too_large")


def test_sockets_share_a_tournament_to_its_end_and_never_see_its_secret(service, gateway):
    service.run(Matchmaker)
    http, cup = gateway(), Cup(service.client)
    secret = json.loads(service.store.events.whole("tournament/cup")[1])["events"][0]["secret"]
    with line(http, None) as stays, line(http, None) as lost:
        with line(http, None) as leaves:
            for socket in (leaves, stays):
                follow(socket)
                assert heard(socket, "update")["state"]["view"]["status"] == "open"
        cup.start()
        view = seen(stays, lambda view: view["round"] == 1)
        assert secret not in json.dumps(view) + http.get("/api/tournaments/cup").text
        cup.finish()
        view = seen(stays, lambda view: view["status"] == "finished")
        assert view == cup.view == http.get("/api/tournaments/cup").json()["view"]
        follow(lost, "nothing")
        assert last_words(lost) == (1008, "unknown_match")


def test_a_banned_player_is_shut_out_and_a_stranger_where_sign_in_is_required(
    service, gateway, monkeypatch
):
    monkeypatch.setattr(access, "REFRESH_SECONDS", 0.05)
    http, ann = gateway(signing_key=KEY, require_sign_in=True), signed("ann")
    Cup(service.client, players=())
    for path in ("/api/tournaments", "/api/tournaments/cup"):
        assert http.get(path).status_code == 401
        assert http.get(path, headers=bearer(ann)).is_success
    assert http.get("/api/tournaments/cup/log").status_code == 401
    with line(http, None) as stranger, line(http, None) as socket:
        follow(stranger)
        assert last_words(stranger) == (1008, "unauthorized")
        follow(socket, token=ann)
        heard(socket, "update")
        service.client.ban("ann", "Cheating.")
        assert last_words(socket) == (1008, "forbidden")
    assert code(send(http, ann)) == FORBIDDEN


@pytest.mark.full
def test_a_large_view_is_paid_for_and_still_pushed(service, gateway):
    names = [f"{number:064}" for number in range(200)]
    cup, http = Cup(service.client, players=names, format="knockout"), gateway()
    with line(http, None) as socket:
        follow(socket)
        heard(socket, "update")
        cup.send("EnterTournament", player="late")
        assert len(heard(socket, "update")["state"]["view"]["standings"]) == 201
    http = gateway(requests_per_second=1)
    looks = [http.get("/api/tournaments/cup").status_code for _ in range(8)]
    assert (looks[0], 429 in looks) == (200, True)


def test_the_desk_runs_a_tournament_but_cannot_report_a_result(service, gateway):
    desk = backend.Backend(gateway(backend_key=backend.KEY), "sam", support=True)
    cup = {"tournament": "cup"}
    assert desk.send("CreateTournament", cup, game="tiles", format="knockout")["ok"]
    assert desk.send("EnterTournament", cup, player="ann")["view"]["standings"][0]["rank"] == 1
    assert desk.send("RecordResult", cup)["error"]["code"] == "forbidden"
    assert desk.send("AbortTournament", cup, reason="A test.")["status"] == "aborted"
    until(lambda: desk.ask("ListTournaments", status="aborted")["data"]["tournaments"])
    assert json.loads(service.store.events.whole("tournament/cup")[-1])["actor"] == "sam"
