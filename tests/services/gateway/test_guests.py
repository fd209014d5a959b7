"""Signing a browser in and out, and its guests' cookies."""

from tests.services.gateway.test_gateway import KEY, bearer, code
from tests.services.gateway.test_seating import signed


def sign_in(http, token, **headers):
    return http.post("/api/browser/sign-in", headers=bearer(token) | headers)


def new_guest(http):
    return http.post("/api/guests", json={"name": "Guest"}).json()


def held(http):
    return {each["player"] for each in http.get("/api/browser/guests").json()["guests"]}


def test_a_browser_holds_each_guest_until_that_guest_signs_out(gateway):
    http = gateway(signing_key=KEY)
    first, second = new_guest(http), new_guest(http)
    for token in (first["token"], second["token"], signed("ann")):
        sign_in(http, token)
    assert held(http) == {first["player"], second["player"]}
    http.post("/api/browser/sign-out", headers=bearer(first["token"]))
    assert held(http) == {second["player"]}


def test_a_cookie_gives_only_a_guest_of_this_site_and_only_on_its_own_route(gateway):
    http = gateway(signing_key=KEY)
    guest = new_guest(http)
    cookies = f"turnlog-guest-a={signed('ann')}; turnlog-guest-b={guest['token'][:-4]}"
    assert http.get("/api/browser/guests", headers={"Cookie": cookies}).json() == {"guests": []}
    good = {"Cookie": f"turnlog-guest-a={guest['token']}"}
    assert code(http.get("/api/me", headers=good)) == (401, "unauthorized")
    foreign = good | {"Origin": "http://localhost:1"}
    assert code(http.get("/api/browser/guests", headers=foreign)) == (403, "forbidden")


def test_the_cookie_is_secure_behind_a_proxy_that_does_tls(gateway):
    http = gateway(signing_key=KEY)
    token = new_guest(http)["token"]
    assert "Secure" not in sign_in(http, token).headers["set-cookie"]
    origin = str(http.base_url).rstrip("/").replace("http", "https")
    assert "Secure" in sign_in(http, token, Origin=origin).headers["set-cookie"]


def test_each_player_has_a_key_of_their_own_and_only_a_guest_gets_a_new_token(gateway):
    http = gateway(signing_key=KEY)
    token = signed("ann")
    ann, again, bob = (sign_in(http, each).json() for each in (token, token, signed("bob")))
    assert ann["key"] == again["key"] != bob["key"]
    assert ann["token"] == token
