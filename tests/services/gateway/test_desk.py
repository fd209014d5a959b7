"""What a support token can do, and what it cannot see."""

import json
from typing import get_args

import pytest
import structlog

from tests.support.backend import KEY, Backend
from tests.support.stepping import Stepped, stepped_store
from tests.support.waiting import until
from turnlog import catalog, cli
from turnlog.gateway.staff import DESK_COMMANDS
from turnlog.protocol import desk as asks
from turnlog.protocol.messages import AnyQuery
from turnlog_domain.kernel.match.codec import codec_of
from turnlog_domain.players.commands import COMMANDS

TERMS = {"private": True, "labels": {"cup": "spring"}, "clock": {"move_seconds": 600}}
SEATS = [{"player": "ann"}, {"player": "bob"}]


@pytest.fixture
def desk(gateway, service):
    service.client.send_player("ann", {"type": "RegisterPlayer", "name": "Ann"}).unwrap()
    service.client.create("m", "tiles", SEATS, **TERMS)
    service.client.send("m", {"type": "KeepHand"}, seat=0).unwrap()
    service.projected()
    return Backend(gateway(backend_key=KEY, requests_per_second=10_000), "sam", support=True)


def test_the_desk_finds_a_private_match_and_puts_it_right_under_its_own_name(desk, service, capsys):
    found = desk.ask("GetMatch", match="m")["data"]
    for search in ({"player": "bob"}, {"label": {"cup": "spring"}}):
        assert desk.ask("ListMatches", **search)["data"]["matches"] == [found]
    assert desk.ask("GetMatch", match="none")["error"]["code"] == "unknown_match"
    actions = {
        "PauseMatch": {},
        "AddTime": {"to": 1, "seconds": 5},
        "ResumeMatch": {},
        "AdjudicateMatch": {"ranks": [2, 1]},
        "VoidMatch": {},
    }
    for action, fields in actions.items():
        assert desk.send(action, reason=f"why {action}", **fields)["ok"]
    first = desk.ask("GetTimeline", match="m", limit=2)["data"]
    rest = desk.ask("GetTimeline", match="m", since=first["next"], limit=4)["data"]
    assert (first["entries"][1]["command"], rest["next"]) == ("KeepHand", None)
    logged = [(each["command"], each["actor"], each["reason"]) for each in rest["entries"]]
    assert logged == [(action, "sam", f"why {action}") for action in actions]
    capsys.readouterr()
    assert cli.run(["show", "m", "--json", *service.flags]) == 0
    shown = list(map(json.loads, capsys.readouterr().out.splitlines()))
    assert shown == first["entries"] + rest["entries"]


def test_the_desk_sees_no_seats_view_and_no_secret_by_any_command_or_query(desk, service):
    """A new query fails this test until someone has decided what support gets from it."""
    match, why = {"match": "m"}, {"reason": "a request"}
    allowed = {
        **{name: {} for name in ("ListGames", "ListMatches", "ListResults", "ListStuck")},
        **{name: {} for name in ("GetRatings", "GetStats", "ListSetAside", "ListVoids")},
        **dict.fromkeys(("GetView", "GetEvents", "GetMatch", "GetTimeline"), match),
        "GetNames": {"players": ["ann"]},
        "GetPlayer": {"player": "ann"},
        "RetrySetAside": why,
        "ListWebhooks": {},
        "ListTournaments": {},
        "ResendWebhooks": why,
        "ExportPlayer": why | {"player": "ann"},
    }
    refused = {"ExportMatch": match, "ListChanges": {}, "GetProjection": {"name": "a", "key": "b"}}
    refused["ExportTournament"] = {"tournament": "t"}
    assert {*allowed, *refused} == {each.__name__ for each in get_args(AnyQuery)}
    seen = {name: desk.ask(name, **fields)["data"] for name, fields in allowed.items()}
    seen["Observe"] = desk.send("Observe", since=0)
    spectator = service.client.observe("m", since=0)
    assert seen["Observe"]["view"] == seen["GetView"]["view"] == spectator.view
    assert seen["Observe"]["events"] == seen["GetEvents"]["events"] == spectator.events
    assert (seen["ExportPlayer"]["log"], seen["ExportPlayer"]["withheld_for"]) == ([], ["m"])
    del seen["ListGames"]
    for secret in (service.log("m").header["secret"], "KeepHand"):
        assert secret not in json.dumps(seen)

    answers = [desk.ask(name, **fields) for name, fields in refused.items()]
    answers.append(desk.ask("GetView", match="m", seat=0))
    for kind in codec_of(catalog.game_named("tiles")).commands:
        answers.append(desk.send(kind.__name__, match | {"seat": 0, "observe": True}))
        if kind.__name__ not in DESK_COMMANDS["match"]:
            answers.append(desk.send(kind.__name__))
    others = {"Observe", *(kind.__name__ for kind in COMMANDS)} - {*DESK_COMMANDS["player"]}
    answers += (desk.send(name, {"player": "ann"}) for name in others)
    assert {each["error"]["code"] for each in answers} == {"forbidden"}
    assert len(service.commits("m")) == 2


def test_an_export_is_whole_once_the_match_is_over_and_is_logged_under_its_actor(desk, service):
    assert desk.send("AbortMatch", reason="a bug")["ok"]
    service.projected()
    with structlog.testing.capture_logs() as logged:
        data = desk.ask("ExportPlayer", player="ann", reason="her request", actor="nobody")["data"]
    assert (data["name"], len(data["log"]), "withheld_for" in data) == ("Ann", 2, False)
    [line] = [each for each in logged if each["event"] == "a support action"]
    assert (line["actor"], line["reason"], line["player"]) == ("sam", "her request", "ann")
    absent = desk.ask("ExportPlayer", player="x", reason="r")
    assert "nothing is stored" in absent["error"]["message"]
    assert desk.ask("ExportPlayer", player="ann")["error"]["code"] == "malformed"


def test_a_players_standing_says_who_banned_them_and_why(desk):
    def standing(player):
        return desk.ask("GetPlayer", player=player)["data"]

    assert (standing("nobody")["banned"], standing("nobody")["sanctions"]) == (False, [])
    end = standing("ann")["now"] + 3_600_000
    assert desk.send("BanPlayer", {"player": "ann"}, reason="abuse", until=end)["ok"]
    assert [standing("ann")[each] for each in ("name", "banned", "until")] == ["Ann", True, end]
    assert desk.send("UnbanPlayer", {"player": "ann"}, reason="sorry")["ok"]
    after = standing("ann")
    assert (after["banned"], after["until"]) == (False, None)
    logged = [(each["command"], each["actor"], each["reason"]) for each in after["sanctions"]]
    assert logged == [("UnbanPlayer", "sam", "sorry"), ("BanPlayer", "sam", "abuse")]


def test_a_retry_clears_what_every_role_has_set_aside(desk, service):
    for role in ("worker", "projector", "ratings"):
        service.store.set_aside.add(role, "m", "a cause")
    listed = desk.ask("ListSetAside")["data"]
    assert listed["total"] == len(listed["matches"]) == 3
    assert {"role": "worker", "match": "m", "cause": "a cause"} in listed["matches"]
    before = service.store.archive.models.serving("matches")
    assert desk.ask("RetrySetAside", reason="mended")["data"] == {"tried": 3}
    until(lambda: not service.store.set_aside.all("projector"))
    assert desk.ask("ListSetAside")["data"] == {"total": 0, "matches": []}
    assert service.store.archive.models.serving("matches") != before


def test_a_match_is_stuck_if_it_is_paused_or_its_timer_is_overdue(server):
    with stepped_store(server.url, "turnlog:stuck", 2) as store:
        stepped = Stepped(store)
        for match, seconds in (("late", 5), ("paused", 5), ("fine", 60)):
            terms = {"game": "tiles", "seats": SEATS, "clock": {"move_seconds": seconds}}
            stepped.send("1", None, match, type="CreateMatch", **terms)
        stepped.send("1", None, "untimed", type="CreateMatch", game="tiles", seats=SEATS)
        stepped.pass_time(100)
        for match in ("paused", "untimed"):
            stepped.send("2", None, match, type="PauseMatch")
        stepped.pass_time(1000)
        stepped.skip(20_000)
        stuck = stepped.roles[2].queries.answer(asks.ListStuck())
        assert [sorted(m.match for m in each) for each in (stuck.overdue, stuck.paused)] == [
            ["late"],
            ["paused", "untimed"],
        ]
