"""Bans and revoked tokens, on every copy of the gateway."""

import json
import time

import jwt
import pytest
from websockets.exceptions import ConnectionClosed

from tests.services.gateway.test_gateway import KEEP, KEY, bearer, code, heard, line, move
from tests.services.gateway.test_players import SEEK, guest, send
from tests.support.service import Service
from tests.support.waiting import until
from turnlog.cli import run
from turnlog.client import RefusedError
from turnlog.gateway import access
from turnlog.roles.worker import Worker
from turnlog.store.operations.repartition import Repartition
from turnlog.store.restrictions import Restrictions

BANNED, REVOKED = (403, "forbidden"), (401, "unauthorized")


@pytest.fixture(autouse=True)
def eager(monkeypatch):
    monkeypatch.setattr(access, "REFRESH_SECONDS", 0.05)


def signed(player, **claims):
    usual = {"sub": player, "aud": "turnlog:player", "exp": time.time() + 600}
    return jwt.encode(usual | claims, KEY)


def sit(http, *tokens):
    """A match that the first player made, and each seat's token."""
    seats = {"game": "tiles", "seats": [{}, {}]}
    created = http.post("/api/matches", json=seats, headers=bearer(tokens[0])).json()
    path, pairs = (
        f"/api/matches/{created['match']}",
        zip(created["invitations"], tokens, strict=True),
    )
    joins = (http.post(f"{path}/join", json={"invitation": i, "player_token": t}) for i, t in pairs)
    return path, [join.json()["token"] for join in joins], created["host_token"]


def works(http, token, path="/api/me"):
    return http.get(path, headers=bearer(token)).is_success


def last_words(socket):
    error = heard(socket, "error")["error"]
    with pytest.raises(ConnectionClosed) as closed:
        heard(socket, "nothing")
    return closed.value.rcvd.code, error["code"]


def test_a_ban_shuts_every_door_on_every_copy_until_it_is_lifted(service, gateway):
    http, other = gateway(signing_key=KEY), gateway(signing_key=KEY)
    ann, bob = signed("ann"), signed("bob")
    path, seats, host_token = sit(http, ann, bob)
    assert jwt.decode(seats[0], KEY, ["HS256"], audience="turnlog:seat")["sub"] == "ann"
    send(http, ann, SEEK)
    with (
        line(other, path, {"token": seats[0]}) as hers,
        line(other, path, {"token": seats[1]}) as his,
        line(http, None) as own,
    ):
        own.send(json.dumps({"type": "follow_me", "token": ann}))
        assert all(heard(each, "update") for each in (hers, his, own))
        service.client.ban("ann", "Cheating.", actor="desk-7")
        assert last_words(hers) == last_words(own) == (1008, "forbidden")
        move(his, "KeepHand")
        assert heard(his, "reply")["reply"]["ok"]
    for refused in (
        http.get("/api/me", headers=bearer(ann)),
        send(http, signed("ann", iat=time.time()), SEEK),
        http.post("/api/matches", json={"game": "tiles", "seats": [{}, {}]}, headers=bearer(ann)),
        http.post(f"{path}/join", json={"player_token": ann}),
        http.post(f"{path}/cancel", headers=bearer(host_token)),
        http.post(f"{path}/rematch", headers=bearer(seats[0])),
        other.post(f"{path}/commands", json=KEEP, headers=bearer(seats[0])),
        gateway(signing_key=KEY).get(path, headers=bearer(seats[0])),
    ):
        assert code(refused) == BANNED
    view = service.client.send_player("ann", {"type": "Observe"}).view
    assert (view["seeks"], view["ban"]) == ([], {"reason": "Cheating.", "until": None})
    service.client.unban("ann")
    until(lambda: works(http, ann) and works(other, seats[0], path))
    assert not any(service.redis.exists(keys.bans) for keys in service.partitions)


@pytest.mark.full
def test_a_ban_runs_out_by_itself_and_outlasts_an_erasure(service, gateway):
    http, visitor = gateway(), service.client
    made = guest(http).json()
    with pytest.raises(RefusedError, match="epoch milliseconds"):
        visitor.ban(made["player"], "Seconds, by mistake.", until=int(time.time()) + 60)
    assert run(["ban", made["player"], "--reason", "Spam.", "--days", "2", *service.flags]) == 0
    visitor.send_player(made["player"], {"type": "ErasePlayer"}).unwrap()
    until(lambda: not works(http, made["token"]))
    refusal = http.get("/api/me", headers=bearer(made["token"])).json()["error"]["message"]
    assert "banned until 2" in refusal
    assert http.post("/api/browser/sign-out", headers=bearer(made["token"])).is_success
    visitor.ban(made["player"], "Shorter.", until=round(1000 * time.time()) + 1000)
    until(lambda: works(http, made["token"]))


def test_revoking_ends_old_tokens_and_all_that_they_bought_but_no_new_one(service, gateway):
    http = gateway(signing_key=KEY)
    dated, undated = signed("ann", iat=int(time.time())), signed("ann")
    path, seats, _ = sit(http, dated, signed("bob"))
    with line(http, path, {"token": seats[0]}) as socket:
        heard(socket, "update")
        assert run(["revoke-tokens", "ann", *service.flags]) == 0
        assert last_words(socket) == (1008, "unauthorized")
    assert code(http.get("/api/me", headers=bearer(dated))) == REVOKED
    assert code(http.get(path, headers=bearer(seats[0]))) == REVOKED
    assert "`iat`" in http.get("/api/me", headers=bearer(undated)).json()["error"]["message"]
    assert works(http, seats[1], path)
    again = http.post(f"{path}/join", json={"player_token": signed("ann", iat=time.time() + 1)})
    assert works(http, again.json()["token"], path)


@pytest.mark.full
def test_a_token_that_is_bought_before_a_gateway_hears_of_a_revocation_is_revoked_too(
    service, gateway, monkeypatch
):
    async def nothing_new(restrictions):
        return False

    with monkeypatch.context() as behind:
        # Before the gateway starts, or a refresh that is under way could still hear.
        behind.setattr(Restrictions, "refresh", nothing_new)
        http, stolen = gateway(signing_key=KEY), signed("ann", iat=time.time() - 1)
        visitor = guest(http).json()
        for player in ("ann", visitor["player"]):
            service.client.revoke_tokens(player)
        path, seats, _ = sit(http, stolen, visitor["token"])
        renewed = http.post("/api/browser/sign-in", headers=bearer(visitor["token"])).json()
    until(lambda: not any(works(http, each, path) for each in seats))
    assert not works(http, renewed["token"])


def test_a_seat_token_that_names_nobody_works_until_its_seats_player_is_banned(service, gateway):
    http, path = gateway(signing_key=KEY), "/api/matches/old"
    service.client.create("old", "tiles", [{"player": "ann"}, {}])
    claims = {"aud": "turnlog:seat", "match": "old", "exp": time.time() + 600}
    hers, nameless = (jwt.encode(claims | {"seat": seat}, KEY) for seat in (0, 1))
    with line(http, path, {"token": hers}) as socket:
        assert heard(socket, "update")["state"]["seat"] == 0
        service.client.ban("ann", "Cheating.")
        assert last_words(socket) == (1008, "forbidden")
    assert (works(http, hers, path), works(http, nameless, path)) == (False, True)


@pytest.mark.full
def test_a_gateway_that_runs_through_a_repartition_still_hears_of_bans(bare, gateway_alone):
    players = [f"p{number}" for number in range(8)]
    with bare.run(Worker):
        for player in players[:4]:
            bare.client.ban(player, "Before.")
    http = gateway_alone(signing_key=KEY)
    Repartition(bare.store, 7).run(lambda count: None)
    same = {"namespace": bare.namespace, "archive": bare.settings.archive}
    with Service(bare.url, bare.folder, **same) as moved, moved.run(Worker):
        for player in players[4:]:
            moved.client.ban(player, "After.")
        until(lambda: not any(works(http, signed(player)) for player in players))
        assert works(http, signed("ann"))


@pytest.mark.full
def test_a_player_cannot_lift_a_ban_and_redis_keeps_one_entry_for_them(service, gateway):
    http, keys = gateway(signing_key=KEY), service.keys_of("player/ann")
    for kind in ("BanPlayer", "UnbanPlayer", "RevokeTokens"):
        assert code(send(http, signed("ann"), {"type": kind, "reason": "Mine."})) == BANNED
    for number in range(3):
        service.client.ban("ann", f"Offence {number}.")
        service.client.revoke_tokens("ann")
    assert service.redis.zcard(keys.bans) == service.redis.zcard(keys.revocations) == 1
