"""The lists that are kept with a player."""

import json

import pytest

from tests.services.gateway.test_gateway import KEY, bearer
from tests.services.gateway.test_players import send
from tests.services.gateway.test_seating import signed
from tests.support.waiting import until
from turnlog.roles.archiver import Archiver
from turnlog.roles.projector.player_data import data_of
from turnlog_domain.players import lists, quota

BURN = {"game": "duel", "name": "Burn", "brings": {"deck": "40 Quillon\n# mine"}, "options": {}}


@pytest.fixture
def ann(service):
    def ann(kind, id=None, **fields):
        return service.client.send_player("ann", {"type": kind, **fields}, id=id)

    return ann


def test_a_list_reaches_its_players_other_device_and_nobody_else(gateway):
    http = gateway(signing_key=KEY)
    assert send(http, signed("ann"), {"type": "SaveList", **BURN}).json()["ok"]
    mine, theirs = (http.get("/api/me", headers=bearer(signed(each))) for each in ("ann", "bob"))
    assert mine.json()["view"]["lists"] == [BURN | {"version": 1}]
    assert "lists" not in theirs.json()["view"]
    assert http.get("/api/names?player=ann").json() == {"names": {}}


def test_one_device_does_not_overwrite_what_another_saved(ann):
    other = BURN | {"brings": {"deck": "other"}}
    assert ann("SaveList", "a", **BURN, replaces=0).version == 1
    assert ann("SaveList", "a", **BURN, replaces=0).ok
    assert ann("SaveList", "a", **other, replaces=0).error.code == "id_reused"
    assert ann("SaveList", **BURN, replaces=0).events == []
    assert ann("SaveList", **other, replaces=0).error.code == "stale"
    assert ann("SaveList", **other, replaces=1).view["lists"] == [other | {"version": 2}]
    assert ann("DeleteList", game="duel", name="Burn", replaces=1).error.code == "stale"
    assert "lists" not in ann("DeleteList", game="duel", name="Burn", replaces=2).view
    assert ann("DeleteList", game="duel", name="Burn").events == []


def test_lists_are_limited_in_number_size_and_rate(ann, monkeypatch):
    monkeypatch.setattr(lists, "MOST_LISTS", 2)
    monkeypatch.setattr(quota, "WRITES_A_DAY", 3)

    def refusal(**fields):
        error = ann("SaveList", **BURN | fields).error
        return error and error.message

    assert "game" in refusal(game="chess")
    assert "32 KiB" in refusal(brings={"deck": "x" * lists.MOST_BYTES})
    assert [refusal(name="1"), refusal(name="2")] == [None, None]
    assert "2 saved lists" in refusal(name="3")
    assert not refusal(name="2", brings={})
    assert "in a day" in refusal(name="2")
    assert ann("DeleteList", game="duel", name="2").ok


def test_lists_outlast_the_archive_are_exported_and_are_erased(service, ann):
    def exported():
        return service.client.query("ExportPlayer", player="ann", reason="her request")

    ann("SaveList", **BURN).unwrap()
    service.run(Archiver, archive_after_seconds=0)
    until(lambda: service.store.events.archived(["player/ann"]))
    assert exported()["notes"]["lists"] == [BURN | {"version": 1}]
    assert ann("Observe").view["lists"] == [BURN | {"version": 1}]
    assert "lists" not in ann("ErasePlayer").view
    left = json.dumps(exported())
    assert "ListSaved" in left
    assert not any(each in left for each in ("Quillon", "Burn"))


def test_the_desk_is_not_shown_the_lists_of_a_game_that_is_being_played(service, ann):
    for game in ("duel", "shields"):
        ann("SaveList", **BURN | {"game": game}).unwrap()
    service.client.create("m", "duel", [{"player": "ann"}, {}])
    service.projected()
    data = service.client.query("ExportPlayer", player="ann", reason="her request")
    assert [each["game"] for each in data["notes"]["lists"]] == ["shields"]
    assert (data["withheld_for"], len(data["log"])) == (["m"], 3)
    assert len(data_of(service.store, "ann").notes.lists) == 2
