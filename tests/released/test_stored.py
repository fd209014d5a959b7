"""What a release stored opens whole."""

import itertools
import json

import pytest
from pyarrow import parquet

from tests.released.opening import within
from tests.support.projections import read_models
from tests.support.servers import turnlog
from tests.support.waiting import until
from turnlog.operations.rebuild import rebuild
from turnlog.roles.archiver import Archiver
from turnlog.roles.effects import Effects


def test_the_fixture_has_every_kind_of_match(expected):
    kinds = {(each["game"], each["status"]) for each in expected["matches"]}
    assert len(kinds) == 5 * len(["open", "playing", "finished", "aborted"]) + 1
    assert ("tiles", "resolving") in kinds


@pytest.mark.parametrize("rebuilt", [False, True])
def test_every_match_and_query_answers_as_it_did(upgraded, expected, unpacked, rebuilt):
    client = upgraded.client
    if rebuilt:
        rebuild(upgraded.store)
    found = {
        "matches": client.query("ListMatches", limit=500)["matches"],
        "ratings": client.query("GetRatings")["ratings"],
        "stats": client.query("GetStats")["games"],
    }
    for row in expected["ratings"]:
        row |= {name: pytest.approx(row[name]) for name in ("mu", "sigma", "rating")}
    for name, answer in found.items():
        assert within(answer, expected[name]) == expected[name]
    for match, views in expected["views"].items():
        for seat, view in zip((None, 0, 1), views, strict=True):
            seen = client.observe(match, seat)
            assert (seen.head, within(seen.view, view)) == (expected["heads"][match], view)
            assert client.query("GetView", match=match, seat=seat)["view"] == seen.view
    for player, game in itertools.product(("p1", "名前", None), ("duel", None)):
        listed = client.query("ListMatches", player=player, game=game, limit=500)["matches"]
        wanted = [m for m in expected["matches"] if player in (None, *m["players"])]
        assert [m["match"] for m in listed] == [
            m["match"] for m in wanted if game in (None, m["game"])
        ]
    for match, last in expected["last"].items():
        head = last.pop("head")
        assert client.send(match, **last).head == head
    for file in (unpacked / "logs").iterdir():
        assert client.export(file.stem) == file.read_bytes()


@pytest.mark.full
def test_its_matches_are_finished_rebuilt_archived_and_audited(upgraded, expected):
    client, running = upgraded.client, [m for m in expected["matches"] if not m["result"]]
    upgraded.run(Effects)
    client.create("new", "tiles", pack="house")
    assert upgraded.log("new").header["pack"] == upgraded.log("tiles-house").header["pack"]
    for match in ("new", *(each["match"] for each in running)):
        if client.observe(match).status == "open":
            client.send(match, {"type": "JoinMatch"}, seat=1).unwrap()
        if client.observe(match).paused:
            client.send(match, {"type": "ResumeMatch"}).unwrap()
        ended = upgraded.finish(match)
        assert (ended.status, ended.result.reason != "timeout") == ("finished", True)
        assert upgraded.log(match).verify([expected["heads"].get(match, ended.head)]).ok
    upgraded.projected()
    live = read_models(upgraded)
    upgraded.run(Archiver, archive_after_seconds=0)
    matches = ["new", *expected["heads"]]
    until(lambda: upgraded.store.events.archived(matches) == matches)
    rebuild(upgraded.store)
    assert read_models(upgraded) == live
    report = json.loads(turnlog("audit", "--all", "--json", *upgraded.flags).stdout)
    assert (report["ok"], report["verified"]) == (True, len(expected["matches"]) + 1)
    ended = len(expected["matches"]) - len(running)
    assert report["unsealed"] == (0 if "public_keys" in expected else ended)


@pytest.mark.full
def test_its_logs_archive_files_and_pack_are_read(unpacked):
    files = [*(unpacked / "logs").iterdir(), *unpacked.glob("data/archive/*/*")]
    assert turnlog("audit", *files).stdout.count(": unproven: ") == len(files) > 15
    assert turnlog("pack", "check", unpacked / "house.toml").returncode == 0


@pytest.mark.full
def test_every_ended_match_is_in_the_parquet_export(upgraded, expected, tmp_path):
    ended = {m["match"] for m in expected["matches"] if m["status"] in ("finished", "aborted")}
    done = turnlog("export", "--all", "--parquet", tmp_path / "out", *upgraded.flags)
    assert done.returncode == 0, done.stderr
    assert set(parquet.read_table(tmp_path / "out/matches.parquet")["match"].to_pylist()) >= ended
