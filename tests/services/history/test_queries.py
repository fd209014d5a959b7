"""Lists and ratings from the archive, and erasing and exporting on request."""

import json
from random import Random

import pytest

from tests.support.history import CREATE, OBSERVE, answers, archive, refusal, register, void, won
from tests.support.projections import read_models
from tests.support.servers import turnlog
from tests.support.waiting import until
from turnlog.operations.rebuild import rebuild
from turnlog.roles.projector import listings, ratings
from turnlog.roles.worker import Worker
from turnlog.store.operations.recorder import Recorder


def pages(service, **filters):
    page = service.client.query("ListMatches", **filters)
    while True:
        yield page
        if not page["next"]:
            return
        page = service.client.query("ListMatches", cursor=page["next"], **filters)


@pytest.mark.parametrize("limit", [1, 2, 3, 50])
def test_running_matches_can_come_first(service, limit):
    for match in "abcde":
        won(service, match) if match in "bce" else service.client.create(match, "tiles")
    service.projected()
    found = list(pages(service, running_first=True, limit=limit))
    assert "".join(each["match"] for page in found for each in page["matches"]) == "daecb"
    assert len(found) == -(-5 // limit)


def test_a_public_list_never_meets_a_private_match(service, monkeypatch):
    monkeypatch.setattr(listings, "MAX_SCANNED", 1)
    for number in range(16):
        secret = number % 2 == 1
        labels = {"cup": "spring"} if number % 4 < 2 else {"round": "2"}
        service.client.create(
            f"{'secret' * secret}{number}", "tiles", private=secret, labels=labels
        )
    service.projected()
    found = list(pages(service, private=False, limit=1, label={"cup": "spring", "round": "2"}))
    assert len(found) > 1
    assert "secret" not in str(found)


@pytest.mark.parametrize("seed", range(3))
def test_voids_leave_the_ratings_as_if_their_matches_had_not_been_played(bare, monkeypatch, seed):
    """Results and voids arrive while earlier voids are being taken in, three results at a time."""
    monkeypatch.setattr(ratings, "PAGE", 3)
    bare.run(Worker)
    random, recorder, standing = Random(seed), Recorder(bare.store), []

    def step():
        recorder.catch_up()
        recorder.copy_results()
        return ratings.advance(bare.store)

    for number in range(24):
        won(bare, f"m{number}", *random.sample("abcdefg", 2))
        standing.append(f"m{number}")
        if random.random() < 0.3:
            void(bare, standing.pop(random.randrange(len(standing))))
        if random.random() < 0.7:
            step()
    while step():
        pass
    ladder, expected = bare.store.archive.ratings.page("tiles", None, b"", 99), {}
    for entry in bare.store.results.after("0-0", 99):
        if (result := ratings._result(entry.body)).match in standing:
            before = [expected.get(each.player, each) for each in ratings.unrated(result)]
            expected |= {each.player: each for each in ratings.rate(before, result)}
    assert [(r.player, r.mu, r.matches) for _, r in ladder] == [
        (r.player, r.mu, r.matches)
        for r in sorted(expected.values(), key=lambda r: (-r.rating, r.player))
    ]


def test_a_reader_of_results_hears_of_each_void_once_and_the_stream_gains_nothing(service):
    for match in "abcd":
        won(service, match)
    archive(service, "a")
    page = service.client.query("ListVoids")
    for match in "cab":
        void(service, match)
        page = service.client.query("ListVoids", cursor=page["next"])
        assert page["matches"] == [match]
    archive(service, "a", "b", "c")
    assert service.client.query("ListVoids", cursor=page["next"]) == page | {"matches": []}
    assert service.client.query("ListVoids", limit=2)["matches"] == ["c", "a"]
    assert [each["match"] for each in service.bodies(service.keys.results)] == list("abcd")


def test_a_void_rates_again_only_what_follows_it(bare):
    bare.run(Worker)
    for number in range(6):
        won(bare, f"m{number}")
    (recorder := Recorder(bare.store)).copy_results()
    assert ratings.advance(bare.store) == 6
    void(bare, "m4")
    recorder.catch_up()
    assert [ratings.advance(bare.store), ratings.advance(bare.store)] == [2, 0]


@pytest.mark.full
@pytest.mark.parametrize("archived", [False, True])
def test_an_erased_match_is_gone_but_its_id_is_used_and_ratings_stand(service, archived):
    won(service, "kept")
    won(service, "m", labels={"note": "forget me"})
    before = answers(service)
    if archived:
        archive(service, "m")
    for _ in range(2):
        assert turnlog("erase", "m", *service.flags).returncode == 0
    # For a few seconds a worker may still answer this from memory.
    until(lambda: service.client.send("m", {"type": "Observe"}).error)
    assert service.client.send("m", OBSERVE).error.code == "unknown_match"
    assert service.client.send("m", CREATE).error.code == "unknown_match"
    assert refusal(service, "ExportMatch", match="m").code == "unknown_match"
    assert [each["match"] for each in service.bodies(service.keys.results)] == ["kept"]
    for _ in range(2):
        after = answers(service) | service.client.query("ListChanges")
        assert after["GetRatings"] == before["GetRatings"]
        assert "'m'" not in str(after)
        assert "forget me" not in str(read_models(service)) + str(
            service.store.archive.results.of(["m"])
        )
        rebuild(service.store)
    assert turnlog("audit", "--all", *service.flags).returncode == 0


@pytest.mark.full
def test_only_an_ended_match_can_be_erased(service):
    service.client.create("m", "tiles")
    for match, cause in (("m", "is running"), ("x", "no match"), ("player/ann", "no match")):
        assert cause in turnlog("erase", match, *service.flags).stderr
    assert service.finish("m").status == "finished"


def test_a_players_data_is_exported_in_one_command(service):
    register(service, "ann", "Ann")
    won(service, "cup", pool="cup", private=True)
    won(service, "others", "bob", "cat")
    service.projected()
    archive(service, "player/ann", "cup")
    data = json.loads(turnlog("export", "--player", "ann", *service.flags).stdout)
    assert (data["name"], len(data["log"])) == ("Ann", 2)
    assert [each["match"] for each in data["matches"]] == ["cup"]
    assert [(each["pool"], each["rank"]) for each in data["ratings"]] == [("cup", 1)]
    assert "nothing is stored" in turnlog("export", "--player", "x", *service.flags).stderr
