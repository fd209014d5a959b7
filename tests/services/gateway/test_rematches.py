"""A rematch, to which every seat of an ended match comes without a link."""

from concurrent.futures import ThreadPoolExecutor

from tests.services.gateway.test_gateway import KEY, bearer, code, create, seated
from tests.services.gateway.test_seating import SEATS, join

RESIGN = {"command": {"type": "Resign"}}


def ask(http, path, token, **query):
    return http.post(f"{path}/rematch", params=query, headers=bearer(token))


def is_offered(http, path, token):
    return http.get(f"{path}/rematch", headers=bearer(token)).json()["offered"]


def finished(http, **fields):
    path, tokens = seated(http, **fields)
    http.post(f"{path}/commands", json=RESIGN, headers=bearer(tokens[0]))
    return path, tokens


def test_seats_that_ask_at_once_come_to_one_match_on_the_same_terms(service, gateway):
    http = gateway()
    terms = {"clock": {"move_seconds": 90}, "private": True, "rated": False}
    path, tokens = finished(http, options={"mode": "4x5"}, **terms)
    assert not is_offered(http, path, tokens[1])
    with ThreadPoolExecutor() as threads:
        answers = list(threads.map(lambda token: ask(http, path, token).json(), tokens))
    [new] = {each["match"] for each in answers}
    for seat, answer in enumerate(answers):
        assert is_offered(http, path, tokens[1])
        joining = {"invitation": answer["invitation"]}
        assert http.post(f"/api/matches/{new}/join", json=joining).json()["seat"] == seat
    assert not is_offered(http, path, tokens[1])
    old, again = (
        service.client.observe(match, since=0).events[0] for match in (path.split("/")[-1], new)
    )
    assert again["commitment"] != old["commitment"]
    assert again | {"commitment": ""} == old | {"commitment": ""}


def test_a_named_players_seat_is_kept_outside_the_back_ends_pool(service, gateway):
    http, path = gateway(signing_key=KEY), "/api/matches/m"
    service.client.create("m", "tiles", SEATS, pool="cup")
    token = join(http, "ann").json()["token"]
    service.client.send("m", {"type": "Resign"}, seat=0)
    new = ask(http, path, token).json()["match"]
    assert code(join(http, "eve", new)) == (403, "forbidden")
    assert join(http, "bob", new).json()["seat"] == 1
    assert "pool" not in service.client.observe(new, since=0).events[0]


def test_only_a_seat_of_a_finished_match_may_ask(gateway):
    http = gateway()
    (running, [token, _]), (ended, _) = seated(http), finished(http)
    assert code(ask(http, running, token)) == code(ask(http, ended, token)) == (403, "forbidden")
    assert code(http.get(f"{ended}/rematch", headers=bearer(token))) == (403, "forbidden")


def test_an_offer_that_is_declined_cannot_be_made_again_or_lead_to_another(gateway):
    http = gateway()
    path, [mine, theirs] = finished(http)
    offer = ask(http, path, mine).json()
    new = f"/api/matches/{offer['match']}"
    seat = http.post(f"{new}/join", json={"invitation": offer["invitation"]}).json()
    http.post(f"{new}/cancel", headers=bearer(ask(http, path, theirs).json()["host_token"]))
    assert ask(http, path, mine).json()["error"]["message"] == "The rematch was called off."
    assert code(ask(http, new, seat["token"])) == (403, "forbidden")


def test_a_rematch_counts_against_its_address_however_often_it_is_asked_for(gateway):
    http = gateway(matches_per_address=1)
    path, tokens = finished(http)
    assert code(ask(http, path, tokens[0], pack="absent")) == (400, "invalid_setup")
    with ThreadPoolExecutor() as threads:
        assert {r.status_code for r in threads.map(lambda t: ask(http, path, t), tokens)} == {200}
    assert code(create(http)) == (429, "rate_limited")
