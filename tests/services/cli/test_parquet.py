"""`turnlog export --all --parquet`."""

import json
import re
import signal
import subprocess
import sys

import duckdb
import pytest
from pyarrow import parquet

from tests.support.games import ROOT, SHIPPED, Liars, install
from tests.support.waiting import until
from turnlog import catalog
from turnlog.cli import run
from turnlog.roles.archiver import Archiver
from turnlog.roles.worker import Worker
from turnlog.store.archive.schema import chunks
from turnlog.tools.parquet.folder import open_folder

RESIGN, VOID = {"type": "Resign"}, {"type": "VoidMatch", "reason": "a fixed match"}


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def export(bare, out, capsys):
    """Runs the export, checks its exit status, and returns what it said."""

    def call(status=0):
        capsys.readouterr()
        assert run(["export", "--all", "--parquet", str(out), *bare.flags]) == status
        return capsys.readouterr()

    return call


def resigned(service, *matches, game="tiles", **fields):
    for match in matches:
        service.client.create(match, game, **fields)
        service.client.send(match, RESIGN, seat=0).unwrap()


def archive_all(service):
    with service.run(Archiver, archive_after_seconds=0):
        until(lambda: not any(service.redis.exists(keys.resting) for keys in service.partitions))


def rows(out, table):
    return parquet.read_table(out / f"{table}.parquet").to_pylist()


def files(out):
    return {path: path.read_bytes() for path in out.rglob("*") if path.is_file()}


def holds_exactly(out, service, matches):
    assert sorted(row["match"] for row in rows(out, "matches")) == sorted(matches)
    found = sorted(rows(out, "events"), key=lambda row: (row["match"], row["number"]))
    assert [(e["match"], e["version"], e["type"], json.loads(e["data"])) for e in found] == [
        (match, commit["version"], event["type"], event)
        for match in sorted(matches)
        for commit in service.commits(match)
        for event in commit["events"]
    ]


def test_ended_matches_come_from_redis_and_the_archive_and_running_ones_stay_out(
    service, export, out
):
    for game in SHIPPED:
        resigned(service, game, game=game)
    archive_all(service)
    service.quick_match("whole")
    service.client.create("running", "tiles")
    service.client.create("unjoined", "duel", join=True)
    service.client.send("unjoined", {"type": "AbortMatch"}).unwrap()
    assert "Exporting" in export().err
    holds_exactly(out, service, [*SHIPPED, "whole", "unjoined"])


def test_the_columns_say_how_a_match_was_hosted_and_how_it_ended(service, export, out):
    seats, labels = [{"player": "名前"}, {"player": '=1+"1"'}], {"cup": "spring"}
    hosting = {"pool": "s1", "private": True, "labels": labels, "clock": {"move_seconds": 600}}
    service.client.create("m", "tiles", seats, **hosting)
    last = service.client.send("m", RESIGN, seat=1, actor="app")
    export()
    [row], commits = rows(out, "matches"), service.commits("m")
    expected = {"game": "tiles", "status": "finished", "reason": "resigned", "head": last.head}
    expected |= {"version": 2, "rated": True, "pool": "s1", "private": True, "voided": False}
    assert {name: row[name] for name in expected} == expected
    assert (json.loads(row["labels"]), json.loads(row["clock"])["move_seconds"]) == (labels, 600)
    times = [round(1000 * row[name].timestamp()) for name in ("created_at", "ended_at")]
    assert times == [commit["at"] for commit in commits]
    assert [(s["player"], s["rank"], s["won"], s["score"]) for s in row["seats"]] == [
        ("名前", 1, True, last.result.scores[0]),
        ('=1+"1"', 2, False, last.result.scores[1]),
    ]
    ending = [
        (e["type"], e["command"], e["sender"], e["actor"], e["seat"]) for e in rows(out, "events")
    ]
    assert ending[-2:] == [
        ("SeatResigned", "Resign", 1, "app", 1),
        ("MatchEnded", "Resign", 1, "app", None),
    ]


def test_a_second_run_adds_only_what_is_new_also_after_a_repartition(bare, export, out):
    with bare.run(Worker):
        resigned(bare, "a", "b", "c")
        bare.client.create("later", "tiles")
        export()
        first = files(out)
        assert export().out.startswith("0 matches and 0 events added")
        assert files(out) == first
        bare.client.send("later", RESIGN, seat=0)
    assert run(["repartition", "3", *bare.flags]) == 0
    assert export().out.startswith("1 match and")
    assert first.items() < files(out).items()
    assert sorted(row["match"] for row in rows(out, "matches")) == ["a", "b", "c", "later"]


def test_a_void_is_marked_whether_it_comes_before_or_after_the_export(service, export, out):
    resigned(service, "before", "after", "never")
    service.client.send("before", VOID).unwrap()
    export()
    expected = {row["match"]: row for row in rows(out, "matches")}
    assert [name for name, row in expected.items() if row["voided"]] == ["before"]
    service.client.send("after", VOID).unwrap()
    assert "1 newly voided" in export().out
    expected["after"] |= {"voided": True, "void_reason": "a fixed match"}
    assert rows(out, "matches") == list(expected.values())
    assert "0 newly voided" in export().out


KILLED = """
import itertools, os, signal, sys
from turnlog.cli import run
from turnlog.tools.parquet import export

export.PART_BYTES, renames = 1, itertools.count(1)

def die_at_rename(event, arguments):
    if event == "os.rename" and str(arguments[1]).endswith(".parquet"):
        if next(renames) == int(sys.argv[1]):
            os.kill(os.getpid(), signal.SIGKILL)

sys.addaudithook(die_at_rename)
run(sys.argv[2:])
"""


@pytest.mark.full
@pytest.mark.parametrize(("rename", "with_events"), [(3, 1), (4, 2)])
def test_a_killed_export_leaves_whole_files_and_the_next_doubles_nothing(
    service, export, out, rename, with_events
):
    resigned(service, "a", "b", "c")
    arguments = [str(rename), "export", "--all", "--parquet", out, *service.flags]
    killed = subprocess.run([sys.executable, "-c", KILLED, *arguments], capture_output=True)
    assert killed.returncode == -signal.SIGKILL
    assert len(rows(out, "matches")) == 1
    assert len({row["match"] for row in rows(out, "events")}) == with_events
    export()
    holds_exactly(out, service, "abc")
    assert len(files(out)) == 4


def test_small_pages_and_parts_lose_nothing(service, export, out, monkeypatch):
    monkeypatch.setattr("turnlog.tools.parquet.export.PAGE", 1)
    monkeypatch.setattr("turnlog.tools.parquet.export.PART_BYTES", 1)
    resigned(service, *"abcdefghi")
    export()
    holds_exactly(out, service, "abcdefghi")
    assert len(files(out)) == 2 * 9


def test_a_match_that_cannot_be_read_is_named_and_tried_again(service, export, out):
    resigned(service, "archived")
    archive_all(service)
    resigned(service, "stored")
    link, its = service.store.archive.link, chunks.c.stream == "archived"
    with link.writing("damage") as connection:
        lost = connection.execute(chunks.delete().where(its).returning(chunks)).mappings().all()
    assert "archived is left out: its log is damaged in the archive" in export(status=2).err
    holds_exactly(out, service, ["stored"])
    with link.writing("damage") as connection:
        connection.execute(chunks.insert(), lost)
    export()
    holds_exactly(out, service, ["archived", "stored"])


def test_another_match_with_an_exported_id_is_not_passed_over_in_silence(service, export, out):
    resigned(service, "m")
    with open_folder(out) as folder:
        folder.add([{"match": "m", "head": "of another installation", "voided": False}], [])
    assert "m is left out: the folder holds another match with this id" in export(status=2).err


def test_a_match_whose_game_is_gone_lacks_only_what_needs_rules(service, export, out, monkeypatch):
    install(monkeypatch, Liars())
    resigned(service, "m", game="liars")
    service.projected()
    monkeypatch.delitem(catalog.games(), "liars")
    export()
    holds_exactly(out, service, ["m"])
    [row] = rows(out, "matches")
    assert [(seat["rank"], seat["cards"]) for seat in row["seats"]] == [(2, None), (1, None)]


def relabel(path, metadata):
    parquet.write_table(parquet.read_table(path).replace_schema_metadata(metadata), path)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda path: relabel(path, {"turnlog.format": "2"}), "has format 2"),
        (lambda path: relabel(path, {}), "is not a part of an export"),
        (lambda path: path.write_text("hello"), "is damaged"),
        (lambda path: path.unlink(), "is missing"),
    ],
)
def test_a_folder_that_is_not_as_it_was_written_is_refused_untouched(export, out, spoil, cause):
    export()
    spoil(path := out / "events.parquet/000001.parquet")
    before = files(out)
    assert f"{path} {cause}" in export(status=2).err
    assert files(out) == before


def test_a_folder_in_use_and_a_file_are_refused(export, out):
    out.touch()
    assert f"cannot write to {out}: it is not a folder" in export(status=2).err
    out.unlink()
    with open_folder(out):
        assert "another export is writing" in export(status=2).err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("", "give either"),
        ("--all", "give either"),
        ("m --parquet out", "give either"),
        ("m --all --parquet out", "give either"),
        ("--all --parquet out --unsafe-live", "only ended ones"),
        ("--all --parquet out", "the extra `parquet`"),
    ],
)
def test_wrong_flags_and_a_missing_extra_are_named(arguments, cause, capsys, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    assert run(["export", *arguments.split()]) == 2
    assert cause in capsys.readouterr().err


def answers_to_the_docs(out, monkeypatch):
    monkeypatch.chdir(out)
    views, *queries = re.findall(r"```sql\n(.*?)```", (ROOT / "docs/events.md").read_text(), re.S)
    with duckdb.connect() as database:
        database.execute(views)
        return [database.execute(query).fetchall() for query in queries]


def test_the_queries_in_the_docs_run_on_an_empty_export(export, out, monkeypatch):
    export()
    assert answers_to_the_docs(out, monkeypatch) == [[], [], []]


def test_the_queries_in_the_docs_agree_with_the_statistics(service, export, out, monkeypatch):
    for seed in "abc":
        service.client.create(seed, "tiles", seed=seed)
        service.finish(seed)
    service.client.create("left", "tiles", seed="left")
    kept = service.client.send("left", {"type": "KeepHand"}, seat=0)
    service.client.send("left", RESIGN, seat=1)
    resigned(service, "voided")
    service.client.send("voided", VOID).unwrap()
    service.projected()
    export()
    first, cards, abandoned = answers_to_the_docs(out, monkeypatch)
    [stats] = service.client.query("GetStats")["games"]

    def rate(score):
        return score["played"], pytest.approx(score["won"] / score["played"])

    assert first == [("tiles", *rate(stats["order"]["first"]))]
    assert len(cards) > 1
    assert sorted(cards) == [("tiles", name, *rate(each)) for name, each in stats["cards"].items()]
    assert abandoned == [("tiles", "resigned", kept.events[-1]["type"], 1, 3)]
