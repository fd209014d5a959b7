"""Tokens from an OpenID Connect provider, and a site that requires sign-in."""

import json
import re
import time
from concurrent.futures import ThreadPoolExecutor

import jwt
import pytest

from tests.services.gateway.test_bans import last_words, signed, sit, works
from tests.services.gateway.test_gateway import KEEP, KEY, bearer, code, heard, line, seated
from tests.services.gateway.test_players import guest
from tests.support.oidc import Provider
from tests.support.openapi import document
from tests.support.waiting import until
from turnlog.errors import TurnlogError
from turnlog.gateway import oidc
from turnlog.gateway.app import Gateway
from turnlog.gateway.settings import GatewaySettings

REFUSED = (401, "unauthorized")


@pytest.fixture
def provider():
    with Provider() as running:
        yield running


def me(http, token):
    return http.get("/api/me", headers=bearer(token))


@pytest.mark.full
def test_a_providers_players_sit_down_under_their_subs_and_can_be_banned(service, gateway):
    with Provider("RS256") as provider:
        http = gateway(**provider.settings)
        subs = ["google-oauth2|1049 {a}/b", "samlp|" + "x" * 249]
        tokens = [provider.token(sub, groups=["g" * 3000]) for sub in subs]
        path, seats, _ = sit(http, *tokens)
        players = [seat["player"] for seat in http.get(path).json()["seats"]]
        assert players == [subs[0], me(http, tokens[1]).json()["player"]]
        assert re.fullmatch("turnlog-oidc:[0-9a-f]{40}", players[1])
        assert http.post(f"{path}/commands", json=KEEP, headers=bearer(seats[0])).json()["ok"]
        service.client.ban(subs[0], "Cheating.")
        until(lambda: not works(http, tokens[0]) and not works(http, seats[0], path))


def test_a_provider_can_make_no_guest_no_seat_and_nothing_for_another_site(gateway, provider):
    http = gateway(signing_key=KEY, **provider.settings)
    path, _ = seated(http)
    claims = jwt.decode(provider.token("ann"), options={"verify_signature": False})
    public = json.dumps(provider.pages()["/keys"]["keys"][0]["x"])
    with Provider() as another:
        foreign = another.token("ann", kid=provider.kid, iss=provider.issuer)
    for token, cause in [
        (provider.token(guest(http).json()["player"]), "`sub`"),
        (provider.token(oidc.player_for("x" * 65)), "`sub`"),
        (provider.token(""), "`sub`"),
        (provider.token(None), "`sub`"),
        (provider.token("ann", aud="another-studio"), "`aud`"),
        (provider.token("ann", iss="https://elsewhere.example/"), "`iss`"),
        (provider.token("ann", iss=None), "iss"),
        (provider.token("ann", exp=time.time() - 60), "`exp`"),
        (provider.token("ann", exp=None), "`exp`"),
        (foreign, "is not valid"),
        (jwt.encode(claims, public, "HS256", {"kid": provider.kid}), "is not valid"),
        (jwt.encode(claims, None, "none", {"kid": provider.kid}), "is not valid"),
    ]:
        assert code(refusal := me(http, token)) == REFUSED
        assert cause in refusal.json()["error"]["message"]
    seat = provider.token("ann", aud="turnlog:seat", match=path.rpartition("/")[2], seat=0)
    assert code(http.get(path, headers=bearer(seat))) == REFUSED
    assert works(http, signed("bob"))


@pytest.mark.full
def test_a_key_that_the_provider_withdraws_stops_working(gateway, provider, monkeypatch):
    monkeypatch.setattr(oidc, "REFRESH_SECONDS", 0.1)
    http, old, first = gateway(**provider.settings), provider.token("ann"), provider.kid
    assert works(http, old)
    provider.rotate()
    until(lambda: works(http, provider.token("ann")))
    del provider.keys[first]
    until(lambda: not works(http, old))


@pytest.mark.full
def test_unknown_keys_cost_one_fetch_which_holds_up_nobody_else(gateway, provider, monkeypatch):
    monkeypatch.setattr(oidc, "COOLDOWN_SECONDS", 3600)
    monkeypatch.setattr(oidc, "FETCH_SECONDS", 60)
    http, known = gateway(**provider.settings), provider.token("ann")
    assert works(http, known)
    provider.answering.clear()
    provider.rotate()
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(works, http, provider.token("bob"))
        until(lambda: provider.fetches == 2)
        assert (works(http, known), waiting.done()) == (True, False)
        provider.answering.set()
        assert waiting.result()
    assert {code(me(http, provider.token("eve", kid=f"k{n}"))) for n in range(10)} == {REFUSED}
    assert provider.fetches == 2


@pytest.mark.full
def test_while_the_provider_is_down_known_keys_work_and_it_is_left_alone(
    gateway, provider, monkeypatch
):
    monkeypatch.setattr(oidc, "COOLDOWN_SECONDS", 3600)
    http, known = gateway(**provider.settings), provider.token("ann")
    assert works(http, known)
    provider.is_down = True
    provider.rotate()
    assert {code(me(http, provider.token("bob"))) for _ in range(5)} == {(503, "unavailable")}
    assert (works(http, known), provider.fetches) == (True, 2)


@pytest.mark.parametrize(
    "settings",
    [
        {"oidc_issuer": "https://id.example"},
        {"oidc_issuer": "http://id.example", "oidc_audience": "a"},
    ],
)
def test_a_provider_needs_an_audience_and_tls(settings):
    with pytest.raises(TurnlogError, match="--oidc-issuer"):
        Gateway("redis://unused", "turnlog", GatewaySettings(**settings))


@pytest.mark.full
def test_where_sign_in_is_required_a_stranger_and_a_guest_get_nothing(gateway):
    lax, strict = gateway(signing_key=KEY), gateway(signing_key=KEY, require_sign_in=True)
    path, nameless = seated(lax)
    visitor, match = guest(lax).json()["token"], path.rpartition("/")[2]
    invitation = lax.post("/api/matches", json={"game": "tiles", "seats": [{}, {}]}).json()
    answered = set()
    for route, operations in document(True)["paths"].items():
        address = re.sub(r"{\w+}", "tiles", route.replace("{match}", match))
        for method in operations:
            for headers in ({}, bearer(visitor), bearer(nameless[0])):
                body = {"json": KEEP} if method == "post" else {}
                answer = strict.request(method, address, headers=headers, **body)
                assert answer.is_success or answer.is_client_error
                answered |= {route} if answer.is_success else set()
    assert answered == {
        "/api/keys",
        "/api/browser/site",
        "/api/browser/guests",
    }
    assert code(guest(strict)) == (403, "forbidden")
    joining = {"invitation": invitation["invitations"][0]}
    for refused in (
        strict.post("/api/matches", json={"game": "tiles", "seats": [{}, {}]}),
        strict.post(f"/api/matches/{invitation['match']}/join", json=joining),
    ):
        assert code(refused) == REFUSED
    for token in (None, visitor, nameless[0]):
        with line(strict, path, {"token": token}) as socket:
            assert last_words(socket) == (1008, "unauthorized")


@pytest.mark.full
def test_where_sign_in_is_required_a_players_token_lets_them_watch(service, gateway):
    http, cy = gateway(signing_key=KEY, require_sign_in=True), signed("cy")
    path, seats, _ = sit(http, signed("ann"), signed("bob"))
    assert all(works(http, cy, each) for each in ("/api/matches", "/api/ratings", "/api/games"))
    assert http.get(path, headers=bearer(cy)).json()["view"]["hand"] == []
    assert code(http.post(f"{path}/commands", json=KEEP, headers=bearer(cy))) == REFUSED
    assert http.post(f"{path}/commands", json=KEEP, headers=bearer(seats[0])).json()["ok"]
    with line(http, path, {"token": cy}) as socket:
        assert heard(socket, "update")["state"]["view"]["hand"] == []
        service.client.ban("cy", "Spying.")
        assert last_words(socket) == (1008, "forbidden")
