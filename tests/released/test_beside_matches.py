"""What a release stored beside its matches opens whole: players, seasons, keys and exports."""

import pytest
from pyarrow import parquet

from tests.released.opening import all_but_the_first, within
from tests.support.games import example
from tests.support.servers import turnlog
from tests.support.waiting import until
from turnlog import catalog
from turnlog.operations import rebuild
from turnlog.roles.effects import Effects
from turnlog.roles.matchmaker import Matchmaker
from turnlog.store.operations.status import status_of

pytestmark = [all_but_the_first, pytest.mark.full]


def own_view(client, player):
    return client.send_player(player, {"type": "Observe"}).unwrap().view


@pytest.mark.parametrize("rebuilt", [False, True])
def test_players_pools_banks_and_pauses_are_as_they_were(upgraded, expected, rebuilt):
    client = upgraded.client
    if rebuilt:
        rebuild.rebuild(upgraded.store)
    for player, view in expected["players"].items():
        assert within(own_view(client, player), view) == view
    assert client.query("GetNames", players=[*expected["players"]])["names"] == expected["names"]
    assert ("p3" in expected["players"], "p3" in expected["names"]) == (True, False)
    season = client.query("GetRatings", pool="season")["ratings"]
    assert within(season, expected["season"]) == list(map(pytest.approx, expected["season"])) != []
    assert {match: client.observe(match).banks for match in expected["banks"]} == expected["banks"]
    assert client.observe("hexwar-paused").paused
    assert client.observe("duel-private").private
    for match in ("tiles-voided", "shields-archived"):
        assert client.send(match, {"type": "VoidMatch", "reason": "Again."}).error.code == "stale"


@pytest.mark.parametrize("game", ["duel", "shields"])
def test_an_open_seek_is_paired(upgraded, expected, game):
    upgraded.run(Matchmaker)
    [seek] = [each for each in expected["players"]["名前"]["seeks"] if each["game"] == game]
    terms = {name: seek[name] for name in ("game", "pool", "clock") if seek[name]}
    upgraded.client.send_player("new", {"type": "Seek", **terms}).unwrap()
    matches = until(lambda: own_view(upgraded.client, "new")["matches"])
    until(lambda: own_view(upgraded.client, "名前")["matches"] == matches)


def test_collections_go_on_growing_and_no_match_is_rewarded_twice(upgraded, expected):
    client, before = upgraded.client, expected["players"]

    def rewards(player):
        events = client.send_player(player, {"type": "Observe", "since": 0}).unwrap().events
        return [each["match"] for each in events if each["type"] == "RewardGranted"]

    upgraded.run(Effects, Matchmaker)
    [match] = before["p1"]["matches"]
    upgraded.finish(match)
    for player in ("p1", "p2"):
        until(lambda player=player: match in rewards(player))
        now, then = own_view(client, player)["tiles"], before[player]["tiles"]
        granted = rewards(player)
        assert (then["last_reward"]["match"] in granted, len(set(granted))) == (True, len(granted))
        assert now["cards"][: len(then["cards"])] == then["cards"]
        assert now["experience"] > then["experience"] or now["level"] > then["level"]


def test_its_logs_are_proven_by_its_keys_and_the_last_key_goes_on_sealing(
    upgraded, expected, unpacked
):
    earlier, current = keys = expected["public_keys"].split(",")
    upgraded.quick_match("new")
    (unpacked / "logs/new.jsonl").write_bytes(upgraded.client.export("new"))
    assert upgraded.store.seal_keys.public() == keys
    sealed_earlier = [unpacked / "logs/tiles-under-an-earlier-key.jsonl"]
    others = sorted(set((unpacked / "logs").iterdir()) - set(sealed_earlier))
    assert turnlog("audit", *sealed_earlier, "--key", earlier).returncode == 0
    assert turnlog("audit", *sealed_earlier, "--key", current).returncode == 1
    assert turnlog("audit", *others, "--key", current).returncode == 0


@pytest.fixture
def deeds(unpacked, monkeypatch):
    """The example projection as it was released, installed in this process."""
    projection = example("released_deeds", unpacked / "turnlog_deeds/__init__.py").Deeds()
    monkeypatch.setattr(catalog, "projections", lambda: {"deeds": projection})
    return projection


@pytest.mark.usefixtures("deeds")
def test_an_installed_projection_goes_on_from_its_data(request, expected):
    upgraded = request.getfixturevalue("upgraded")

    def ask(player):
        return upgraded.client.query("GetProjection", name="deeds", key=player)

    for player, answer in expected["deeds"].items():
        assert within(ask(player), answer) == answer
    upgraded.quick_match("new", [{"player": "p1"}, {"player": "p2"}], seed="flips")
    events = upgraded.client.observe("new", since=0).events
    flips = sum(each["type"] == "TileFlipped" and each["owner"] == 0 for each in events)
    assert flips > 0
    total = expected["deeds"]["p1"]["value"]["TileFlipped"] + flips
    until(lambda: ask("p1")["value"]["TileFlipped"] == total)


def test_an_installed_projection_is_given_only_what_it_has_not_had(request, deeds, expected):
    given = []
    deeds.apply = lambda change, _: given.extend(each["type"] for each in change.events())
    upgraded = request.getfixturevalue("upgraded")
    since = []
    for each in (each for each in expected["matches"] if not each["result"]):
        upgraded.client.send(each["match"], {"type": "AbortMatch"}).unwrap()
        since += upgraded.commits(each["match"])[each["version"] :]
    upgraded.projected()
    until(lambda: status_of(upgraded.store).projections == {"deeds@1": 0})
    assert sorted(given) == sorted(event["type"] for each in since for event in each["events"])
    assert "MatchEnded" in given
    for player, answer in expected["deeds"].items():
        found = upgraded.client.query("GetProjection", name="deeds", key=player)
        assert within(found, answer) == answer


def test_its_parquet_folder_is_brought_up_to_date(upgraded, expected, unpacked):
    def voided():
        rows = parquet.read_table(unpacked / "parquet/matches.parquet").to_pylist()
        return sorted((row["match"], row["voided"]) for row in rows)

    assert ("tiles-voided-later", False) in voided()
    done = turnlog("export", "--all", "--parquet", unpacked / "parquet", *upgraded.flags)
    assert done.returncode == 0, done.stderr
    ended = [each for each in expected["matches"] if each["result"]]
    assert voided() == sorted((each["match"], each.get("voided", False)) for each in ended)
    for row in parquet.read_table(unpacked / "parquet/matches.parquet").to_pylist():
        assert all(seat["team"] == seat["seat"] for seat in row["seats"] if seat["rank"])
    events = parquet.read_table(unpacked / "parquet/events.parquet").to_pylist()
    assert len({(row["match"], row["number"]) for row in events}) == len(events)
    assert {row["match"] for row in events} == {each["match"] for each in ended}
