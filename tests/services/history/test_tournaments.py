"""Tournaments in the list, the webhooks, the archive and the exports, and through a recovery."""

import json

import duckdb
import pytest

from tests.golden.test_schemas import validator
from tests.services.history.test_recovery import recovered, restore, snapshot
from tests.support.cups import Cup
from tests.support.history import archive, void
from tests.support.receiver import Receiver
from tests.support.service import Service
from tests.support.waiting import until
from turnlog.cli import run
from turnlog.protocol import schema
from turnlog.roles.archiver import Archiver
from turnlog.roles.effects import Effects
from turnlog.roles.matchmaker import Matchmaker
from turnlog.roles.projector import Projector
from turnlog.roles.worker import Worker
from turnlog.store.archive import schema as tables
from turnlog.store.operations.repartition import Repartition

ROLES = (Worker, Effects, Projector, Matchmaker)
TIMER = "idle/tournament/timed"
THREE = ("ann", "bob", "cy")


def listed(service, **filters):
    service.projected()
    found, cursor = [], None
    while True:
        page = service.client.query("ListTournaments", limit=2, cursor=cursor, **filters)
        found += (each["tournament"] for each in page["tournaments"])
        if not (cursor := page["next"]):
            return found


def test_the_list_is_paged_and_filtered_and_is_the_same_after_a_rebuild(service):
    cups = [Cup(service.client, f"cup{n}", THREE[: n % 4]) for n in range(5)]
    service.client.create("cup1", "tiles")
    service.client.send("cup1", {"type": "AbortMatch"})
    service.projected()
    cups[1].send("AbortTournament")
    assert run(["erase", "cup1", *service.flags, "--data", str(service.folder)]) == 0

    def lists():
        filters = ({}, {"player": "bob"}, {"status": "aborted"}, {"game": "duel"})
        return [listed(service, **each) for each in filters]

    expected = [["cup4", "cup3", "cup2", "cup1", "cup0"], ["cup3", "cup2"], ["cup1"], []]
    assert lists() == expected
    with service.store.archive.link.writing("sweep") as connection:
        connection.execute(tables.tags.delete())
    assert listed(service) == []
    assert run(["rebuild", "tournaments", *service.flags]) == 0
    assert lists() == expected
    data = service.client.query("ExportPlayer", player="cy", reason="They asked.")
    assert [each["tournament"] for each in data["tournaments"]] == ["cup3"]


def test_each_round_is_told_once_and_followed_and_the_messages_fit_the_schema(bare):
    with Receiver() as receiver, bare.run(*ROLES, **receiver.settings):
        until(bare.store.archive.webhooks.progress)
        cup = Cup(bare.client, players=THREE, title="Spring")
        updates = bare.client.follow_tournament("cup")
        assert next(updates).view["status"] == "open"
        matches = cup.start().finish()
        assert [each.view for each in updates][-1] == cup.view
        void(bare, matches[0])
        until(lambda: sum(cup.points.values()) == 2)
        bare.projected()
        record = bare.store.archive.webhooks
        until(lambda: not (record.progress().behind() or record.owed()))
        rounds = [each["data"] for each in receiver.taken("tournament.round")]
        rounds.sort(key=lambda each: each["round"])
        assert [(each["round"], each["title"]) for each in rounds] == [
            (number, "Spring") for number in (1, 2, 3)
        ]
        assert [p["match"] for each in rounds for p in each["pairings"] if p["match"]] == matches
        assert len(receiver.taken("player.paired")) == 6
        command = {"type": "Observe", "since": 0}
        envelope = {"id": "1", "tournament": "cup", "reply_to": "me", "command": command}
        bare.post(envelope, "tournament/cup")
        document = schema.all_schemas()["tournaments"]
        validator(document, "envelope").validate(envelope)
        validator(document, "reply").validate(reply := bare.replies("me")[0])
        assert not validator(document, "reply").is_valid(reply | {"view": {"round": "1"}})


def test_the_command_line_runs_one_and_parquet_has_it_as_corrected(service, tmp_path, capsys):
    service.run(Matchmaker)

    def says(*words, status=0):
        assert run([*words, *service.flags]) == status
        return capsys.readouterr().out

    def exported():
        says("export", "--all", "--parquet", str(tmp_path / "out"))
        source = f"'{tmp_path}/out/tournaments.parquet/*.parquet'"
        columns = "tournament, standings[1].player, pairings[1].matches"
        return duckdb.sql(f"SELECT {columns} FROM {source}").fetchall()

    Cup(service.client, "open")
    cup = Cup(service.client, players=())
    terms = ["--game", "tiles", "--format", "swiss", "--starts-at", "2200-01-01T12:00:00+02:00"]
    assert "needs `rounds`" in says("tournament", "create", "later", *terms, status=1)
    says("tournament", "create", "later", *terms, "--rounds", "3", "--clock", '{"move_seconds":9}')
    later = json.loads(says("tournament", "show", "later", "--json"))
    assert (later["starts_at"], later["clock"]["move_seconds"]) == (7_258_154_400_000, 9)
    for player in THREE:
        says("tournament", "enter", "cup", player)
    for words in (["withdraw", "cup", "cy"], ["pause", "cup"], ["resume", "cup"], ["start", "cup"]):
        says("tournament", *words)
    matches = cup.finish()
    assert exported() == [("cup", "ann", matches)]
    archive(service, "tournament/cup")
    says("tournament", "adjudicate", "cup", "bob", "win", "--round", "1", "--reason", "Cheating.")
    assert exported() == [("cup", "bob", matches)]
    shown = says("tournament", "show", "cup")
    assert shown.index("bob") < shown.index("ann") < shown.index(matches[0])
    service.projected()
    assert says("tournament", "list", "--status", "finished") == (
        "cup: tiles, round_robin, 2 entered, finished, round 1 of 1\n"
    )


@pytest.mark.full
@pytest.mark.parametrize("redis", ["empty", "older"])
def test_after_a_recovery_an_ended_one_is_back_and_the_others_go_on(own, redis):
    with own.run(*ROLES):
        running = Cup(own.client, "running", THREE, sit_seconds=300).start()
        older = snapshot(own)
        running.play(first := running.playing()[0])
        running.sit(running.playing(but=[first["match"]])[0])
        timed = Cup(own.client, "timed", starts_at=2**51)
        (ended := Cup(own.client, "ended").start()).finish()
        with own.run(Archiver, archive_after_seconds=0):
            until(lambda: own.store.events.archived(["tournament/ended"]))
        assert own.store.events.archived(["tournament/running", "tournament/timed"]) == []
        before = (ended.view, listed(own))
    restore(own, older if redis == "older" else {})
    report, again = recovered(own)
    assert report["tournaments"] == 3
    ended.client = running.client = timed.client = again.client
    with again.run(*ROLES):
        assert (ended.view, listed(again)) == before
        until(lambda: again.redis.zscore(again.keys_of("tournament/timed").timers, TIMER))
        running.finish([first["match"], *report["lost"]])
        assert running.points == {"ann": 2, "bob": 1, "cy": 0}


@pytest.mark.full
def test_one_goes_on_after_a_repartition_in_the_middle_of_a_round(bare):
    with bare.run(*ROLES):
        cup = Cup(bare.client, players=(*THREE, "dee"), format="knockout").start()
        first, _ = cup.playing()
    with bare.run(Worker):
        cup.play(first)
    Repartition(bare.store, 7).run(lambda _: None)
    with Service(bare.url, bare.folder, namespace=bare.namespace, partitions=7) as again:
        again.run(*ROLES)
        cup.client = again.client
        assert len(cup.finish([first["match"]])) == 3
        assert cup.view["standings"][0]["player"] == "ann"
        assert listed(again, status="finished") == ["cup"]
