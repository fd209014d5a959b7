"""The gateway while the archive is away or Redis is silent, and after a match has been erased."""

import asyncio
import time

import pytest

from tests.services.gateway.test_gateway import KEEP, KEY, bearer, code, heard, line, move, seated
from tests.services.gateway.test_rematches import RESIGN, ask, finished
from tests.services.gateway.test_seating import signed
from tests.support.waiting import until
from turnlog.operations.erase import erase
from turnlog.roles.archiver import Archiver
from turnlog.store.errors import AsyncBoundary
from turnlog.store.gateway_state import GatewayState


@pytest.fixture(autouse=True)
def no_cache(monkeypatch):
    """A worker would otherwise answer from its memory for what has only just left Redis."""
    monkeypatch.setattr("turnlog.host.cache.Cache.get", lambda *_: {})


def archive(service, *streams):
    with service.run(Archiver, archive_after_seconds=0):
        until(lambda: len(service.store.events.archived(streams)) == len(streams))


def test_play_goes_on_without_the_archive_and_what_needs_it_answers_503(service, gateway):
    if service.settings.archive:
        pytest.skip("only a SQLite file can be moved away")
    http, ann = gateway(signing_key=KEY, requests_per_second=10_000), bearer(signed("ann"))
    old, [token, _] = finished(http)
    naming = {"command": {"type": "RegisterPlayer", "name": "Ann"}}
    http.post("/api/me/commands", json=naming, headers=ann)
    archive(service, old.rpartition("/")[2], "player/ann")
    (service.folder / "archive").rename(service.folder / "away")

    assert http.get("/api/games").is_success
    guest = http.post("/api/guests", json={"name": "Gus"}).json()
    created = http.post("/api/matches", json={"game": "tiles", "seats": [{}, {}]}).json()
    path = f"/api/matches/{created['match']}"
    tokens = [
        http.post(f"{path}/join", json={"invitation": each, "player_token": who}).json()["token"]
        for each, who in zip(created["invitations"], [guest["token"], None], strict=True)
    ]
    with line(http, path, {"token": tokens[0]}) as opened:
        assert heard(opened, "update")["names"][0] == "Gus (guest)"
        move(opened, "KeepHand")
        assert heard(opened, "reply")["reply"]["ok"]
    for command in (KEEP, RESIGN):
        assert http.post(f"{path}/commands", json=command, headers=bearer(tokens[1])).json()["ok"]
    assert http.get(f"{path}/log").is_success
    assert ask(http, path, tokens[0]).is_success
    assert http.get("/healthz").is_success

    for refused in [
        *map(
            http.get, ["/api/matches", "/api/ratings", "/api/names?player=ann", old, f"{old}/log"]
        ),
        http.post(f"{old}/commands", json=KEEP, headers=bearer(token)),
        ask(http, old, token),
        http.get("/api/me", headers=ann),
        http.post("/api/me/commands", json=naming, headers=ann),
    ]:
        assert code(refused) == (503, "unavailable"), refused.url
        assert "/" not in refused.text
    with line(http, old) as opened:
        assert heard(opened, "error")["error"]["code"] == "unavailable"

    (service.folder / "away").rename(service.folder / "archive")
    until(lambda: http.get(f"{old}/log").is_success and http.get("/api/me", headers=ann).is_success)


def test_a_stranger_cannot_tell_whether_a_private_match_has_been_archived(service, gateway):
    if service.settings.archive:
        pytest.skip("only a SQLite file can be moved away")
    http = gateway(signing_key=KEY)
    for match in ("live", "old"):
        service.client.create(match, "tiles", private=True)
    service.client.send("old", {"type": "AbortMatch"}).unwrap()
    archive(service, "old")

    def seen(match):
        path = f"/api/matches/{match}"
        joining = http.post(f"{path}/join", json={"player_token": signed("eve")})
        with line(http, path) as opened:
            error = heard(opened, "error")
        answers = (http.get(path), http.get(f"{path}/log"), joining)
        return [each.status_code for each in answers], [each.text for each in answers], error

    assert seen("live") == seen("old")
    assert seen("live")[0] == [403] * 3
    (service.folder / "archive").rename(service.folder / "away")
    assert seen("live") == seen("old")
    assert seen("live")[0] == [503] * 3


@pytest.mark.parametrize("is_archived", [False, True])
def test_an_erased_match_is_not_found(service, gateway, is_archived):
    http = gateway()
    path, [token, _] = finished(http)
    match = path.rpartition("/")[2]
    service.projected()
    if is_archived:
        archive(service, match)
    assert http.get(path).is_success
    assert http.get(f"{path}/log").is_success
    erase(service.store, match)
    for refused in [
        http.get(path),
        http.get(f"{path}/log"),
        http.post(f"{path}/commands", json=KEEP, headers=bearer(token)),
        ask(http, path, token),
    ]:
        assert code(refused) == (404, "unknown_match"), refused.url
    with line(http, path) as opened:
        assert heard(opened, "error")["error"]["code"] == "unknown_match"
    assert http.get("/api/matches").json()["matches"] == []


def test_a_server_that_does_not_answer_is_a_503_and_not_a_hang(gateway, monkeypatch):
    http = gateway()

    async def frozen(*_, **__):
        await asyncio.Event().wait()

    with monkeypatch.context() as patch:
        patch.setattr("turnlog.store.gateway_state.SILENT_SECONDS", 0.1)
        patch.setattr(AsyncBoundary, "execute_command", frozen)
        assert code(http.get("/api/keys")) == (503, "unavailable")
        refused = http.post("/api/matches", json={"game": "tiles", "seats": [{}, {}]})
        assert code(refused) == (503, "unavailable")
    assert http.get("/api/keys").is_success


def test_an_update_tells_the_installations_time_and_not_this_machines(service, gateway):
    http, ahead = gateway(), 3600 * 1000
    path, _ = seated(http)
    # This is what the roles store once the server's clock has been stepped back.
    service.redis.hset(service.keys.meta, "time", service.store.clock.now() + ahead)

    def told():
        with line(http, path) as opened:
            return heard(opened, "update")["now"]

    until(lambda: abs(told() - 1000 * time.time() - ahead) < 60_000)


def test_the_time_goes_on_while_no_role_stores_it(bare, monkeypatch):
    async def read():
        async with GatewayState(bare.url, bare.namespace) as state:
            bare.redis.hset(bare.keys.meta, "time", 5000)
            await state.keep_time()
            real = time.monotonic
            monkeypatch.setattr(time, "monotonic", lambda: real() + 3600)
            for _ in range(20):
                await state.keep_time()
            return state.now()

    assert 3_605_000 <= asyncio.run(read()) < 3_665_000
