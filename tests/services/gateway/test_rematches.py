"""A rematch, to which every seat of an ended match comes without a link."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.services.gateway.test_gateway import KEY, bearer, code, create, seated
from tests.services.gateway.test_seating import SEATS, join, signed
from turnlog import catalog
from turnlog_domain.kernel.match.guests import GUEST_PREFIX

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
    assert again | {"commitment": ""} == old | {"commitment": "", "rate_guests": False}


def rematch_of(service, http, seats=SEATS, **terms):
    """Make the match `m` as a back end does, end it, and give the id of its rematch."""
    service.client.create("m", "tiles", seats, **terms)
    return end_and_ask(service, http, "m")


def end_and_ask(service, http, match):
    token = join(http, "ann", match).json()["token"]
    join(http, "bob", match)
    service.client.send(match, {"type": "Resign"}, seat=0).unwrap()
    return ask(http, f"/api/matches/{match}", token).json()["match"]


@pytest.mark.parametrize(("given", "joins", "level"), [({"level": 1}, True, 1), ({}, False, 5)])
def test_no_rematch_lets_a_seat_bring_what_the_first_match_did_not(
    service, gateway, given, joins, level
):
    http = gateway(signing_key=KEY)
    match = rematch_of(service, http, [SEATS[0], SEATS[1] | given], join=joins)
    for _ in ("the rematch", "its own rematch"):
        joining = {"player_token": signed("bob"), "brings": {"level": 10}}
        assert "the host has fixed" in http.post(f"/api/matches/{match}/join", json=joining).text
        ended, match = match, end_and_ask(service, http, match)
        events = service.client.observe(ended, seat=1, since=0).events
        assert [each["level"] for each in events if each["type"] == "DeckChosen"][-1] == level


@pytest.mark.parametrize(
    ("other", "terms", "rated"),
    [
        ("bob", {}, [True, True]),
        ("bob", {"seed": "s"}, [False, False]),
        ("bob", {"rated": False}, [False, False]),
        (None, {}, [False, False]),
        (GUEST_PREFIX + "1", {}, [True, False]),
    ],
)
def test_a_rematch_is_rated_only_if_the_first_was_and_it_has_no_guest(
    service, gateway, other, terms, rated
):
    new = rematch_of(service, gateway(signing_key=KEY), [SEATS[0], {"player": other}], **terms)
    for seat, player in enumerate(["ann", other or "bob"]):
        service.client.send(new, {"type": "JoinMatch", "player": player}, seat=seat).unwrap()
    service.client.send(new, {"type": "Resign"}, seat=0).unwrap()
    assert [service.log(match).bare_match().lifecycle.rated for match in ("m", new)] == rated


def test_a_rematch_has_the_first_matchs_pack_and_rules_and_aborts_unplayed(service, gateway):
    game = catalog.game_named("tiles")
    data = json.loads(catalog.shipped_pack(game).source) | {"usual_player_level": 2}
    service.store.packs.add("tiles", "low", pack := game.content_type.load(data))
    terms = {"pack": "low", "rules": 1, "clock": {"move_seconds": 90}, "abort_unplayed": True}
    new = rematch_of(service, gateway(signing_key=KEY), **terms)
    created = service.client.observe(new, since=0).events[0]
    assert (created["pack"], created["rules"], created["abort_unplayed"]) == (pack.hash, 1, True)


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


def test_an_offer_that_is_declined_or_cancelled_may_be_made_again_but_not_for_ever(gateway):
    http = gateway()
    path, [mine, theirs] = finished(http)
    for declines in (True, False, True):
        offer = ask(http, path, mine).json()
        new = f"/api/matches/{offer['match']}"
        seat = http.post(f"{new}/join", json={"invitation": offer["invitation"]}).json()
        assert is_offered(http, path, theirs)
        assert code(http.post(f"{path}/rematch/decline")) == (401, "unauthorized")
        if declines:
            http.post(f"{path}/rematch/decline", headers=bearer(theirs))
        else:
            http.post(f"{new}/cancel", headers=bearer(offer["host_token"]))
        assert not is_offered(http, path, theirs)
        assert code(ask(http, new, seat["token"])) == (403, "forbidden")
    assert "called off 3 times" in ask(http, path, mine).json()["error"]["message"]


def test_a_rematch_counts_against_its_address_however_often_it_is_asked_for(gateway):
    http = gateway(matches_per_address=1)
    path, tokens = finished(http)
    assert code(ask(http, path, tokens[0], pack="absent")) == (400, "invalid_setup")
    with ThreadPoolExecutor() as threads:
        assert {r.status_code for r in threads.map(lambda t: ask(http, path, t), tokens)} == {200}
    assert code(create(http)) == (429, "rate_limited")


def test_a_rematch_asks_for_the_rules_that_were_played_although_none_were_named(service, gateway):
    new = rematch_of(service, gateway(signing_key=KEY))
    first, again = (service.commits(match)[0] for match in ("m", new))
    assert "rules" not in first["command"]
    assert again["command"]["rules"] == first["events"][0]["rules"]


def test_a_rematch_counts_against_the_player_who_offers_it(service, gateway):
    http = gateway(signing_key=KEY, matches_per_player=1)
    service.client.create("m", "tiles", SEATS)
    end_and_ask(service, http, "m")
    for player, outcome in (("ann", 429), ("bob", 201)):
        http.headers.update(bearer(signed(player)))
        assert create(http).status_code == outcome
