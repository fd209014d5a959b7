"""Each commit says which door it came by, and under which token."""

import json

from jwt.utils import base64url_decode, base64url_encode

from tests.services.gateway.test_bans import signed, sit
from tests.services.gateway.test_gateway import KEEP, KEY, bearer, code, heard, line, move
from tests.support import backend
from tests.support.oidc import Provider
from turnlog.cli import run
from turnlog.protocol.doors import fingerprint

P256_ORDER = 0xFFFFFFFF00000000FFFFFFFFFFFFFFFFBCE6FAADA7179E84F3B9CAC2FC632551


def test_one_seats_commands_by_each_door_can_be_told_apart(service, gateway, capsys):
    http, ann, bob = gateway(signing_key=KEY, backend_key=backend.KEY), signed("ann"), signed("bob")
    path, seats, _ = sit(http, ann, bob)
    match, lobby = path.rpartition("/")[2], backend.Backend(http, "lobby")
    forged = {"via": "g:0123456789ab"}
    assert (
        code(http.post(f"{path}/commands", json=KEEP | forged, headers=bearer(seats[0])))[0] == 400
    )
    assert (
        lobby.send("KeepHand", {"match": match, "seat": 0} | forged)["error"]["code"] == "malformed"
    )
    with line(http, path, {"token": seats[0]}) as socket:
        move(socket, "KeepHand")
        assert heard(socket, "reply")["reply"]["ok"]
    assert lobby.send("KeepHand", {"match": match, "seat": 1})["ok"]
    service.client.send(match, {"type": "Resign"}, seat=0).unwrap()
    assert lobby.send("VoidMatch", {"match": match}, reason="Disputed.")["ok"]

    staffs = fingerprint(match, lobby.headers["Authorization"].split()[1])
    visitors = [f"g:{fingerprint(match, token)}" for token in (ann, ann, bob, seats[0])]
    sent = [each for each in service.commits(match) if not each["id"].startswith("@")]
    assert [each.get("via") for each in sent] == [*visitors, f"b:{staffs}", None]
    assert service.log(match).verify().ok

    capsys.readouterr()
    assert run(["show", match, *service.flags]) == 0
    shown = capsys.readouterr().out
    assert f"[gateway, token {visitors[0][2:]}] A visitor sent CreateMatch" in shown
    assert f"[backend, token {staffs}] bob (seat 1), as lobby, sent KeepHand" in shown
    assert "[queue] ann (seat 0) sent Resign" in shown
    assert f"[backend, token {staffs}] The back end, as lobby, sent VoidMatch" in shown
    assert run(["show", match, "--json", "--token", seats[0], *service.flags]) == 0
    entry = json.loads(capsys.readouterr().out)
    assert (entry["door"], entry["command"]) == ("gateway", "KeepHand")
    assert run(["show", match, "--token", seats[1], *service.flags]) == 2


def test_a_fingerprint_differs_between_logs_and_not_between_spellings_of_a_token():
    with Provider() as provider:
        token, another = provider.token("ann"), provider.token("ann")
    signed_part, _, signature = token.rpartition(".")
    raw = base64url_decode(signature)
    mirrored = raw[:32] + (P256_ORDER - int.from_bytes(raw[32:])).to_bytes(32)
    spellings = (token, f"{token}==", f"{signed_part}.{base64url_encode(mirrored).decode()}")
    assert {fingerprint("m", each) for each in spellings} == {fingerprint("m", token)}
    assert fingerprint("m", token) not in (fingerprint("n", token), fingerprint("m", another))
