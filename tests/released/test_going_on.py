"""What a release handed out or kept in Redis goes on working once it is in the archive."""

import pytest

from tests.released.opening import FOR_EVER, RELEASES, all_but_the_first, within
from tests.support.servers import Process
from tests.support.waiting import until
from turnlog.client import BlockingClient
from turnlog.roles.archiver import Archiver
from turnlog_domain.players.aggregate import stream_of

# Each is the `next` that 43bf4ed gave for a first page of its own fixture.
CHANGES_CURSOR = (
    "mM8ABmPjwWL9Qc8ABmPjv1uA-c8ABmPjwX5ZKc8ABmPjv1uA-c8ABmPjwXT-oc8ABmPjvwcy8c8ABmPjwWsPqc8ABmPj"
    "v2MaSQ=="
)
RATINGS_CURSOR = (
    "gaV0aWxlc8SLMDAwMDk5OTk5NS41MzEwMDU4MzMKeyJnYW1lIjoidGlsZXMiLCJwbGF5ZXIiOiJwMiIsIm11IjoyMy44"
    "ODY1NTM1MTA4ODI2NCwic2lnbWEiOjYuNDcyNTE5NzgxMTY3MzEsInJhdGluZyI6NC40Njg5OTQxNjczODA3MTA1LCJt"
    "YXRjaGVzIjo5fQ=="
)


@pytest.mark.parametrize("release", [each for each in RELEASES if each.name == "43bf4ed"])
def test_its_cursors_go_on_where_they_were(upgraded):
    client = upgraded.client
    rest = client.query("GetRatings", game="tiles", cursor=RATINGS_CURSOR)["ratings"]
    assert [(each["player"], each["rank"]) for each in rest] == [("p1", 3), ("名前", 4)]
    page = client.query("ListChanges", cursor=CHANGES_CURSOR)
    versions = {f"tiles-r{n}": v for n, v in enumerate([23, 22, 23, 19, 19, 20], start=4)}
    assert [(each["match"], each["version"]) for each in page["changes"]] == [*versions.items()]
    head = client.send("duel-running", {"type": "AbortMatch"}).unwrap().head
    upgraded.projected()
    later = client.query("ListChanges", cursor=page["next"])["changes"]
    assert [(each["match"], each["head"]) for each in later] == [("duel-running", head)]


@all_but_the_first
def test_its_players_leave_redis_and_come_back_whole(upgraded, expected):
    client, players = upgraded.client, expected["players"]
    with upgraded.run(Archiver, archive_after_seconds=0):
        until(lambda: not any(upgraded.redis.exists(keys.resting) for keys in upgraded.partitions))
    streams = [stream_of(player) for player in players]
    assert stream_of("p3") in upgraded.store.events.archived(streams)
    assert client.query("GetNames", players=[*players])["names"] == expected["names"]
    for player, view in players.items():
        assert within(client.send_player(player, {"type": "Observe"}).unwrap().view, view) == view
    for player in expected["names"]:
        client.send_player(player, {"type": "RegisterPlayer", "name": "Back"}).unwrap()
    upgraded.projected()
    names = client.query("GetNames", players=[*players])["names"]
    assert names == dict.fromkeys(expected["names"], "Back")


@pytest.mark.full
def test_serve_alone_opens_its_data_folder(unpacked, expected):
    files = {path: path.read_bytes() for path in unpacked.glob("data/archive/*/*")}
    lasting = ["--open-seconds", FOR_EVER, "--idle-seconds", FOR_EVER]
    flags = ["--json", "--data", unpacked / "data", "--http", "127.0.0.1:0", *lasting]
    with (
        Process(unpacked / "log", "serve", *flags) as serve,
        BlockingClient(serve.announcement()["redis"], timeout=90) as client,
    ):
        listed = client.query("ListMatches", limit=500)["matches"]
        assert [each["match"] for each in listed] == [m["match"] for m in expected["matches"]]
        for file in (unpacked / "logs").iterdir():
            assert client.export(file.stem) == file.read_bytes()
        assert client.send("duel-running", {"type": "Resign"}, seat=0).unwrap().result
    assert {path: path.read_bytes() for path in files} == files != {}
