"""Ladders, banks and support, through the queue and the command line."""

import json

import pytest

from tests.support.servers import turnlog
from tests.support.waiting import until
from turnlog.cli import run
from turnlog.client import RefusedError
from turnlog.operations.rebuild import rebuild
from turnlog.roles.archiver import Archiver
from turnlog.roles.bots import Bots
from turnlog.roles.projector import Projector, listings
from turnlog.roles.worker import Worker

VOID = {"type": "VoidMatch", "reason": "collusion"}


def won(client, match, winner, loser, **fields):
    client.create(match, "tiles", [{"player": winner}, {"player": loser}], **fields)
    return client.send(match, {"type": "Resign"}, seat=1).unwrap()


def ladder(client, **fields):
    rows = client.query("GetRatings", **fields)["ratings"]
    return [(each["rank"], each["player"], each["mu"], each["matches"]) for each in rows]


def test_pools_rate_apart_and_a_ladder_is_paged_by_rank(service):
    client = service.client
    for number in range(4):
        won(client, f"m{number}", f"p{number}", f"p{number + 1}", pool="spring")
    won(client, "open", "p4", "p0")
    won(client, "friendly", "x", "y", rated=False)
    service.projected()
    assert [row[:2] for row in ladder(client)] == [(1, "p4"), (2, "p0")]
    whole, paged, cursor = ladder(client, pool="spring"), [], None
    for _ in range(3):
        page = client.query("GetRatings", game="tiles", pool="spring", limit=2, cursor=cursor)
        paged, cursor = paged + page["ratings"], page["next"]
    assert (cursor, [row[0] for row in whole]) == (None, [1, 2, 3, 4, 5])
    assert [each["player"] for each in paged] == [row[1] for row in whole]
    assert [ladder(client, pool="spring", player=row[1]) for row in whole] == [[r] for r in whole]
    with pytest.raises(RefusedError, match="`cursor`"):
        client.query("GetRatings", cursor="nonsense")


def test_matches_are_listed_by_label_with_any_other_filter(service, monkeypatch):
    client = service.client
    for number in range(6):
        labels = {"cup": "spring" if number < 4 else "autumn", "round": str(number % 2)}
        seats = [{"player": "a"}, {"player": "b" if number in (1, 4, 5) else "c"}]
        client.create(f"m{number}", "tiles", seats, labels=labels, private=number == 3)
    client.send("m1", {"type": "AbortMatch"})
    service.projected()

    def listed(**fields):
        found, cursor = [], None
        while True:
            page = client.query("ListMatches", limit=1, cursor=cursor, **fields)
            found, cursor = found + [each["match"] for each in page["matches"]], page["next"]
            if not cursor:
                return sorted(found)

    for most in (5000, 1):
        monkeypatch.setattr(listings, "MAX_SCANNED", most)
        assert listed(label={"cup": "spring"}) == ["m0", "m1", "m2", "m3"]
        assert listed(label={"cup": "spring", "round": "1"}, status="playing") == ["m3"]
        assert listed(label={"round": "1"}, private=False) == ["m1", "m5"]
        assert listed(label={"cup": "autumn"}, player="c") == []
        assert listed(label={"cup": "spring"}, player="b") == ["m1"]


@pytest.mark.parametrize("archived", [False, True])
def test_a_voided_match_is_as_if_never_played_and_its_log_stays(bare, archived):
    client, service, worker = bare.client, bare, bare.run(Worker)
    service.run(Projector)
    for pool in ("real", "control"):
        won(client, f"{pool}-1", "a", "b", pool=pool)
        if pool == "real":
            ended = won(client, "bad", "c", "a", pool=pool)
        won(client, f"{pool}-2", "a", "d", pool=pool)
    service.projected()
    log = client.export("bad")
    if archived:
        service.run(Archiver, archive_after_seconds=0)
        until(lambda: service.store.events.archived(["bad"]))
        worker.close()  # The next one finds it only in the archive.
        service.run(Worker)
    for _ in range(2):
        reply = client.send("bad", VOID, id="v", actor="desk").unwrap()
        assert (reply.head, reply.version, reply.status) == (ended.head, 2, "finished")
    assert client.send("bad", VOID).error.code == "stale"
    assert client.send("bad", VOID | {"reason": "other"}, id="v").error.code == "id_reused"
    until(lambda: ladder(client, pool="real") == ladder(client, pool="control"))
    service.projected()
    for _ in range(2):
        assert client.query("GetStats")["games"][0]["matches"] == 4
        assert ladder(client, pool="real") == ladder(client, pool="control")
        assert client.query("ListMatches", player="c")["matches"][0]["voided"]
        rebuild(service.store)
    assert client.export("bad") == log
    assert [each["match"] for each in service.bodies(service.keys.results)].count("bad") == 1


def test_a_match_that_was_archived_before_it_was_projected_can_be_voided(bare):
    with bare.run(Worker, Archiver, archive_after_seconds=0):
        won(bare.client, "m", "a", "b")
        until(lambda: bare.store.events.archived(["m"]))
    bare.run(Worker, Projector)
    bare.projected()
    assert bare.client.send("m", VOID, id="v").unwrap().version == 2


@pytest.mark.parametrize(
    ("command", "field"),
    [
        ({"type": "CreateMatch", "game": "tiles", "seats": [], "pool": "a{b}"}, "pool"),
        ({"type": "CreateMatch", "game": "tiles", "seats": [], "clock": {}}, "clock"),
        ({"type": "CreateMatch", "game": "tiles", "seats": [{}, {}], "rules": 99}, "rules"),
        ({"type": "AddTime", "to": 0, "seconds": -5}, "seconds"),
    ],
)
def test_a_bad_value_is_refused_by_name(service, command, field):
    service.client.create("m", "tiles")
    match = "new" if command["type"] == "CreateMatch" else "m"
    assert field in service.client.send(match, command).error.message


def test_a_bank_does_not_run_through_an_outage(stepped):
    stepped.send(
        "c", None, type="CreateMatch", game="tiles", seats=[{}, {}], clock={"bank_seconds": 60}
    )
    stepped.skip(40_000)
    stepped.pass_time(1000)
    assert stepped.send("k", 0, type="KeepHand")["banks"] == [60_000, 60_000]
    stepped.pass_time(2000)
    assert stepped.send("k", 1, type="KeepHand")["banks"] == [60_000, 58_000]
    assert stepped.store.events.log("m").verify().status == "incomplete"


def test_a_pause_just_after_an_outage_does_not_keep_the_time_that_it_took(stepped):
    stepped.send(
        "c", None, type="CreateMatch", game="tiles", seats=[{}, {}], clock={"move_seconds": 60}
    )
    stepped.skip(55_000)
    stepped.send("p", None, type="PauseMatch")
    deadlines = stepped.send("r", None, type="ResumeMatch")["deadlines"]
    assert deadlines == [stepped.clock.now() + 60_000] * 2


def test_a_paused_match_does_not_expire_until_long_after_it_has_resumed(stepped):
    library = stepped.roles[0].turns.loader.library
    library.periods = library.periods._replace(open=3000)
    stepped.send("c", None, type="CreateMatch", game="tiles", seats=[{}, {}], join=True)
    assert stepped.send("p", None, type="PauseMatch")["paused"]
    for command, status in (("ResumeMatch", "open"), ("Observe", "aborted")):
        stepped.pass_time(4000)
        assert stepped.send(command, None, type=command)["status"] == status


def test_bots_wait_for_a_pause_to_end(service):
    client = service.client
    client.create("m", "tiles", [{"bot": "random"}] * 2)
    client.send("m", {"type": "PauseMatch"}).unwrap()
    service.run(Bots)
    until(lambda: all(service.owners("bots")))
    assert client.send("m", {"type": "ResumeMatch"}).version == 3
    until(lambda: client.observe("m").result)


@pytest.mark.full
def test_a_complaint_is_handled_from_the_command_line(service, capsys):
    def desk(*words):
        return run([*words, *service.flags]), capsys.readouterr().out

    create = {"type": "CreateMatch", "game": "tiles", "seats": [{"player": "a"}, {"player": "b"}]}
    assert desk("send", "m", json.dumps(create | {"clock": {"bank_seconds": 300}}))[0] == 0
    assert desk("send", "m", '{"type": "KeepHand"}', "--seat", "0")[0] == 0
    assert desk("pause", "m", "--actor", "desk-7") == (0, "Done. m is paused, at version 3.\n")
    assert desk("void", "m", "--reason", "x")[0] == 1
    assert desk("add-time", "m", "--to", "1", "--seconds", "30")[0] == desk("resume", "m")[0] == 0
    assert desk("adjudicate", "m", "2", "1", "--reason", "left the hall")[0] == 0
    assert desk("abort", "m") == (1, "Refused (match_over): The match is over.\n")
    service.projected()
    assert json.loads(desk("query", '{"type": "GetRatings"}')[1])["ratings"][0]["player"] == "b"
    assert desk("void", "m", "--reason", "appeal upheld")[0] == 0
    shown = desk("show", "m")[1]
    for words in (
        "a (seat 0), as ",
        "s before the deadline",
        "The back end, as desk-7, sent PauseMatch",
        "b is given 30 more seconds",
        "sent VoidMatch, because: appeal upheld",
    ):
        assert words in shown
    assert service.commits("m")[2]["actor"] == "desk-7"
    assert turnlog("audit", "-", stdin=service.client.export("m")).returncode == 0
