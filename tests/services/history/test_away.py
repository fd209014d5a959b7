"""While the archive is away, play goes on. What needs it is refused, and then catches up."""

import threading

from tests.support.history import CREATE, OBSERVE, answers, archive, refusal, register, won
from tests.support.waiting import until
from turnlog.roles.effects import Effects
from turnlog.roles.matchmaker import Matchmaker
from turnlog.roles.projector import Projector
from turnlog.roles.worker import Worker
from turnlog.store.archive import link
from turnlog.store.archive.sql import Sql
from turnlog.store.operations.status import status_of


def paired(service, *players):
    for player in players:
        service.client.send_player(player, {"type": "Seek", "game": "tiles"}).unwrap()
    return until(lambda: service.client.send_player(players[0], OBSERVE).view["matches"])


def test_play_and_pairing_go_on_and_the_rest_is_refused_without_an_address(bare, away):
    with bare.run(Worker):
        won(bare, "old")
        register(bare, "cat", "Cat")
        archive(bare, "old", "player/cat")
    with away():
        bare.run(Worker, Effects, Projector, Matchmaker)
        client = bare.client
        assert won(bare, "new").status == "finished"
        assert paired(bare, "dan", "eve")
        assert client.query("GetView", match="new")
        refused = [
            client.send("old", OBSERVE).error,
            client.send("old", CREATE).error,
            client.send_player("cat", {"type": "RegisterPlayer", "name": "X"}).error,
            client.send("hers", CREATE | {"seats": [{"player": "cat"}, {}]}).error,
            refusal(bare, "ListMatches"),
        ]
        for error in refused:
            assert (error.code, error.message.endswith("which is away.")) == ("internal", True)
        assert "is away: the test says so" in status_of(bare.store).problems[0]
    found = answers(bare, "cat")
    assert [each["match"] for each in found["ListResults"]["results"]] == ["old", "new"]
    assert found["names"] == {"cat": "Cat"}
    assert client.send("hers", CREATE | {"seats": [{"player": "cat"}, {}]}).ok
    assert not any(status_of(bare.store).set_aside.values())


def test_a_frozen_archive_holds_up_no_move_and_no_pairing(bare, monkeypatch):
    with bare.run(Worker):
        register(bare, "cat", "Cat")
        archive(bare, "player/cat")
    thaw = threading.Event()
    monkeypatch.setattr(link, "PROMPT_SECONDS", 0.2)
    monkeypatch.setattr(Sql, "_check", lambda *_: thaw.wait())
    try:
        bare.run(Worker, Effects, Projector, Matchmaker)
        assert won(bare, "m").status == "finished"
        assert paired(bare, "dan", "eve")
        assert bare.client.send_player("cat", OBSERVE).error.code == "internal"
    finally:
        thaw.set()
    assert len(answers(bare)["ListResults"]["results"]) == 1
