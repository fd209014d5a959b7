"""One bad match is answered, set aside, counted and shown, and everything else goes on."""

import json

import msgspec
import pytest

from tests.support import slips
from tests.support.games import Liars, install
from tests.support.servers import turnlog
from tests.support.waiting import until
from turnlog.roles.bots import Bots
from turnlog.roles.effects import Effects
from turnlog.roles.worker import Worker
from turnlog.runtime import guard
from turnlog.store.operations.status import status_of

NAMED = [{"player": "a"}, {"player": "b"}]
UNDECIDABLE = slips.IN_A_COMMAND | slips.NEVER_RETURNING


def set_aside(service):
    return {(each.role, each.match) for each in status_of(service.store).examples}


def others_go_on(service):
    service.quick_match("other", NAMED)
    service.projected()
    assert len(service.client.query("GetRatings", game="tiles")["ratings"]) == 2
    assert "tiles" in [each["game"] for each in service.client.query("GetStats")["games"]]
    assert "tiles" in [each["name"] for each in service.client.query("ListGames")["games"]]


@pytest.mark.parametrize("slip", UNDECIDABLE)
def test_a_command_that_meets_a_slip_changes_nothing(service, monkeypatch, slip):
    install(monkeypatch, UNDECIDABLE[slip])
    if slip == "a rule spins":
        monkeypatch.setattr(guard, "GAME_SECONDS", 1)
    head = service.client.create("m", "liars").head
    reply = service.client.send("m", slips.TRIGGER, seat=0)
    assert (reply.error.code, reply.head, len(service.commits("m"))) == ("internal", head, 1)
    assert set_aside(service) == {("worker", "m")}
    others_go_on(service)
    assert service.client.send("m", {"type": "AbortMatch"}).ok
    assert service.log("m").verify().ok


@pytest.mark.parametrize("slip", slips.IN_SHOWING)
def test_a_slip_in_showing_fails_observing_but_not_the_move(service, monkeypatch, slip):
    install(monkeypatch, slips.IN_SHOWING[slip])
    service.client.create("m", "liars")
    assert service.client.send("m", slips.TRIGGER, seat=0, observe=True).ok
    assert service.client.send("m", {"type": "Observe"}, seat=1).error.code == "internal"
    assert ("worker", "m") in set_aside(service)
    others_go_on(service)


@pytest.mark.parametrize(
    ("slip", "role"),
    [
        ("one seat", None),
        ("a rank is missing", "ratings"),
        ("a statistic's name is no text", "projector"),
        ("the summary is no text", None),
    ],
)
def test_a_slip_around_play_spoils_no_other_games_figures(service, monkeypatch, slip, role):
    install(monkeypatch, game := slips.AROUND_PLAY[slip])
    service.client.create("m", "liars", NAMED[: game.seats[0]])
    service.finish("m")
    others_go_on(service)
    assert set_aside(service) == ({(role, "m")} if role else set())


@pytest.mark.full
def test_what_was_set_aside_is_shown_and_can_be_tried_again_once_mended(bare):
    with bare.run(Worker):
        bare.client.create("m", "tiles")
    key = bare.keys_of("m").log("m")
    sound = bare.redis.lindex(key, 1)
    bare.redis.lset(key, 1, sound.replace(b"CardsDrawn", b"CardsEaten"))
    bare.spawn("projector")
    bare.run(Worker)
    assert bare.client.send("m", {"type": "Observe"}).error.code == "internal"
    until(lambda: set_aside(bare) == {("worker", "m"), ("projector", "m")})
    shown = turnlog("status", "--json", *bare.flags)
    assert (shown.returncode, json.loads(shown.stdout)["set_aside"]["worker"]) == (1, 1)
    assert turnlog("retry", *bare.flags).returncode == 1
    assert bare.client.send("m", {"type": "Observe"}).error.code == "internal"
    bare.redis.lset(key, 1, sound)
    assert turnlog("retry", *bare.flags).returncode == 0
    assert bare.client.observe("m").view == bare.client.query("GetView", match="m")["view"]
    assert set_aside(bare) == set()


def test_nobody_forfeits_while_a_match_is_set_aside(bare, monkeypatch):
    install(monkeypatch, slips.IN_A_COMMAND["seen_by raises for a seat"])
    create = {"type": "CreateMatch", "game": "liars", "seats": [{}, {}]}
    bare.post({"id": "c", "match": "m", "command": create | {"clock": {"move_seconds": 1}}})
    bid = msgspec.to_builtins(slips.TRIGGER)
    bare.post({"id": "b", "match": "m", "seat": 0, "reply_to": "me", "command": bid})
    bare.run(Worker)  # The bid has been queued in time, however slow the machine is.
    assert bare.replies("me")[0]["error"]["code"] == "internal"
    bare.run(Effects)
    commits = until(lambda: bare.commits("m")[2:] and bare.commits("m"))
    assert [each["command"]["type"] for each in commits[1:3]] == ["RestartClocks"] * 2
    assert turnlog("retry", *bare.flags).returncode == 0
    assert until(lambda: bare.client.observe("m").result).reason == "timeout"


def test_a_bot_that_cannot_move_holds_up_no_other(service, monkeypatch):
    class Misguided(Liars):
        strategy = object()

    install(monkeypatch, Misguided())
    service.run(Bots)
    service.client.create("m", "liars", [{"bot": "greedy"}, {}])
    service.client.create("other", "tiles", [{"bot": "random"}] * 2)
    until(lambda: service.client.observe("other").result)
    until(lambda: set_aside(service) == {("bots", "m")})
