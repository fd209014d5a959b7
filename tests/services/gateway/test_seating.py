"""Seats for signed-in players, private matches, and cancelling."""

import time

import jwt

from tests.services.gateway.test_gateway import KEEP, KEY, bearer, code, create, heard, line

SEATS = [{"player": "ann"}, {"player": "bob"}]


def signed(player):
    return jwt.encode({"sub": player, "aud": "turnlog:player", "exp": time.time() + 600}, KEY)


def join(http, player, match="m"):
    return http.post(f"/api/matches/{match}/join", json={"player_token": signed(player)})


def test_a_players_token_gets_their_seat_however_the_match_was_made(service, gateway):
    http = gateway(signing_key=KEY)
    for match, joined in (("kept", True), ("held", False)):
        service.client.create(match, "tiles", SEATS, join=joined)
        seats = [join(http, name, match).json() for name in ("bob", "bob", "ann", "bob")]
        assert [each["seat"] for each in seats] == [1, 1, 0, 1]
        assert code(join(http, "eve", match)) == (403, "forbidden")
        moved = http.post(
            f"/api/matches/{match}/commands", json=KEEP, headers=bearer(seats[0]["token"])
        )
        assert moved.json()["waiting"] == [0]
    assert code(http.post("/api/matches/kept/join", json={})) == (400, "malformed")


def test_a_private_match_is_shown_only_to_its_seats_also_after_the_end(service, gateway):
    http, path = gateway(signing_key=KEY), "/api/matches/m"
    service.client.create("m", "tiles", SEATS, private=True)
    for _ in ("running", "ended"):
        service.projected()
        token = join(http, "ann").json()["token"]
        assert code(http.get(path)) == code(http.get(f"{path}/log")) == (403, "forbidden")
        for views in (True, False):
            with line(http, path, {"views": views}) as socket:
                assert heard(socket, "error")["error"]["code"] == "forbidden"
        assert http.get(path, headers=bearer(token)).json()["private"]
        asked = [("", {}), ("?player=ann", {}), ("?player=ann", bearer(signed("eve")))]
        asked.append(("?player=ann", bearer(signed("ann"))))
        lists = [http.get(f"/api/matches{query}", headers=given).json() for query, given in asked]
        assert [len(each["matches"]) for each in lists] == [0, 0, 0, 1]
        service.client.send("m", {"type": "Resign"}, seat=0)
    assert http.get(f"{path}/log", headers=bearer(token)).status_code == 200


def test_a_host_cancels_an_open_match_and_gets_its_allowance_back(gateway):
    http = gateway(matches_per_address=1)

    def cancel(created, token=None):
        headers = bearer(token or created["host_token"])
        return http.post(f"/api/matches/{created['match']}/cancel", headers=headers)

    first = create(http).json()
    assert code(create(http)) == (429, "rate_limited")
    assert code(cancel(first, first["invitations"][0])) == (401, "unauthorized")
    assert cancel(first).json()["result"]["reason"] == "cancelled"
    started = create(http, seats=[{"bot": "random"}] * 2).json()
    assert code(cancel(started, first["host_token"])) == code(cancel(started)) == (403, "forbidden")
