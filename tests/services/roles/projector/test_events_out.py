"""Subscriptions from the beginning, and projections from other packages."""

import itertools
import threading
from collections import Counter

import pytest

from tests.support.service import Service
from tests.support.waiting import until
from turnlog import catalog
from turnlog.cli import run
from turnlog.client import RefusedError
from turnlog.operations import rebuild
from turnlog.roles.archiver import Archiver
from turnlog.roles.projector import Projector
from turnlog.roles.worker import Worker
from turnlog.runtime.guard import unguarded
from turnlog.store.operations.status import status_of
from turnlog_projections import PROJECTIONS, Projection

SEATS = [{"player": "a"}, {"player": "b"}]


class Tally(Projection):
    name = "tally"

    def apply(self, change, writes):
        for event in change.events():
            writes.count("all", event["type"], self.version)
        writes.put({"ended": bool(change.result), "log": change.log() is not None})


class Doubled(Tally):
    version = 2


class Broken(Projection):
    name = "broken"

    def apply(self, change, writes):
        writes.count("all", "half-done")
        writes.count("all", "not a number", 0.5)


@pytest.fixture
def install(monkeypatch):
    def install(*projections):
        installed = {each.name: each for each in projections}
        monkeypatch.setattr(catalog, "projections", lambda: installed)
        monkeypatch.setattr(rebuild, "ALL", PROJECTIONS | installed)
        monkeypatch.setattr(rebuild, "NAMES", (*rebuild.NAMES, *installed))

    return install


def value(service, key="all", name="tally"):
    return service.client.query("GetProjection", name=name, key=key)


def events_of(service, matches):
    seen = (service.client.observe(match, since=0).events for match in matches)
    return Counter(event["type"] for event in itertools.chain.from_iterable(seen))


def archive(service):
    with service.run(Archiver, archive_after_seconds=0):
        until(lambda: not any(service.redis.exists(keys.resting) for keys in service.partitions))


def test_a_projection_starts_from_the_beginning_and_takes_each_event_once(bare, install):
    install(Tally())
    bare.run(Worker)
    bare.quick_match("old", SEATS)
    archive(bare)
    bare.client.create("new", "tiles", SEATS, options={"abilities": False})
    turns = bare.turns("new")
    for _ in range(2):
        with bare.run(Projector):
            list(itertools.islice(turns, 3))
            until(lambda: value(bare)["value"] == events_of(bare, ["old", "new"]))
    bare.run(Projector)
    assert value(bare, "new")["value"] == {"ended": False, "log": False}
    assert value(bare, "old")["value"] == {"ended": True, "log": True}
    assert value(bare, "nobody")["value"] is None
    rebuild.rebuild(bare.store, ["tally"])
    assert value(bare)["value"] == events_of(bare, ["old", "new"])
    with pytest.raises(RefusedError, match="did you mean 'tally'"):
        value(bare, name="taly")


def test_the_old_version_serves_until_the_new_one_has_caught_up(bare, install):
    class Slow(Doubled):
        def apply(self, change, writes):
            with unguarded():
                go_on.wait()
            super().apply(change, writes)

    go_on = threading.Event()
    install(Tally())
    bare.run(Worker)
    bare.client.create("m", "tiles")
    with bare.run(Projector):
        until(lambda: value(bare)["ready"])
    install(Slow(), Broken())
    bare.run(Projector)
    bare.client.create("later", "tiles")
    until(lambda: len(bare.client.query("ListMatches")["matches"]) == 2)
    assert (value(bare)["version"], value(bare)["value"]["MatchCreated"]) == (1, 1)
    assert status_of(bare.store).projections["tally@2"] == 2
    go_on.set()
    until(lambda: value(bare)["version"] == 2 and value(bare)["value"]["MatchCreated"] == 4)
    until(lambda: status_of(bare.store).projections == {"broken@1": 0, "tally@2": 0})
    assert {each.cause[:9] for each in status_of(bare.store).examples} == {"broken@1:"}
    assert value(bare, name="broken")["value"] is None


def test_no_change_is_skipped_across_archiving_and_a_repartition(bare, install):
    install(Tally())
    matches, seen, cursor = [f"m{number}" for number in range(9)], {}, None

    def read(pages):
        nonlocal cursor
        for _ in range(pages):
            page = bare.client.query("ListChanges", cursor=cursor, limit=2)
            seen.update(
                (each["match"], (each["version"], each["head"])) for each in page["changes"]
            )
            cursor = page["next"]
            assert len(page["changes"]) <= 2

    with bare.run(Worker, Projector):
        for match in matches:
            bare.client.create(match, "tiles")
        bare.projected()
        read(2)
        for match in matches[::2]:
            bare.client.send(match, {"type": "AbortMatch"})
        archive(bare)
    for count in (7, 3):
        assert run(["repartition", str(count), *bare.flags]) == 0
        with Service(bare.url, bare.folder, namespace=bare.namespace) as after:
            after.run(Worker, Projector)
            bare.client.send(matches[count], {"type": "KeepHand"}, seat=0).unwrap()
            after.projected()
            read(1 if count == 7 else 8)
            now = {match: bare.client.observe(match) for match in matches}
            until(lambda: value(bare)["value"] == events_of(bare, matches))
    assert seen == {match: (each.version, each.head) for match, each in now.items()}


def test_each_commit_has_the_waiting_and_the_deadlines_that_its_reply_had(service):
    client, commits = service.client, service.client.commits()
    replies = [client.create("m", "tiles", SEATS, clock={"bank_seconds": 300})]
    replies.append(client.send("m", {"type": "KeepHand"}, seat=0))
    had = list(itertools.islice(commits, 2))
    replies.append(client.send("m", {"type": "AddTime", "to": 1, "seconds": 9}))
    replies.append(client.send("m", {"type": "KeepHand"}, seat=1))
    had += itertools.islice(commits, 2)
    for each in (had, itertools.islice(client.commits(), 4)):
        assert [(c.waiting, c.deadlines) for c in each] == [
            (r.waiting, r.deadlines) for r in replies
        ]
