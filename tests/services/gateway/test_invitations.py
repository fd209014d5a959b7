"""Reading an invitation before it is used."""

import pytest

from tests.services.gateway.test_gateway import code
from tests.support.waiting import until


def test_an_invitation_shows_a_private_match_until_it_is_used(service, gateway):
    http = gateway()
    wanted = {"game": "clans", "seats": [{}, {}], "private": True}
    created, other = (http.post("/api/matches", json=wanted).json() for _ in range(2))
    path = f"/api/matches/{created['match']}"
    first, second = ({"invitation": each} for each in created["invitations"])
    invited = http.post(f"{path}/invitation", json=first).json()
    assert invited["created"]["commitment"] == created["commitment"]
    [summary] = until(lambda: service.client.query("ListMatches", limit=2)["matches"][1:])
    assert invited["expires"] == pytest.approx(summary["created"] + 3_600_000, abs=60_000)
    strange = {"invitation": other["invitations"][0]}
    assert code(http.post(f"{path}/invitation", json=strange)) == (403, "forbidden")
    for used in (first, second):
        assert http.post(f"{path}/invitation", json=used).is_success
        assert http.post(f"{path}/join", json=used).json()["resumed"] is False
        assert code(http.post(f"{path}/invitation", json=used)) == (409, "seat_taken")
