"""A recovery knows a kind of aggregate only by its contract."""

import pytest

from tests.services.host.test_contract import KINDS, OBSERVE, loaded, play
from tests.support.oven import Bake, HostedOven
from tests.support.servers import Server
from tests.support.stepping import Stepped, recover_from, snapshot_of
from turnlog.store.operations.recorder import Recorder
from turnlog_domain.aggregates import Send


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """One whose keys a test may list and restore."""
    with Server(tmp_path_factory.mktemp("server"), "appendonly no") as running:
        yield running


def lose(host, admin, snapshot):
    Recorder(host.store).catch_up()
    report = recover_from(snapshot, host.store, admin)
    Stepped.__init__(host, host.store)
    host.pass_time(200)
    return report


@pytest.mark.parametrize("redis", ["empty", "older"])
@pytest.mark.parametrize("name", ["oven", pytest.param("tournament", marks=pytest.mark.full)])
def test_a_running_one_comes_back_with_its_timer(install, server, name, redis):
    host, kind = install(), KINDS[name]
    play(host, kind, 1)
    older = snapshot_of(host.store, server.redis)
    play(host, kind, 2)
    before = host.ask(kind.stream, "o", OBSERVE)
    report = lose(host, server.redis, older if redis == "older" else {})
    assert (report.kept, report.lost, report.rolled_back) == ({name: 1}, [], [])
    assert host.ask(kind.stream, "o", OBSERVE) == before
    host.skip(3601_000)
    host.pass_time(1000)
    assert loaded(host, kind).ended


@pytest.mark.full
def test_a_kind_says_what_must_be_done_again(install, server, monkeypatch):
    host, kind = install(), KINDS["oven"]
    monkeypatch.setattr(HostedOven, "resume", lambda *_: [Send(kind.stream, "spare", Bake(10))])
    play(host, kind, 1)
    for _ in range(2):
        lose(host, server.redis, {})
        assert host.ask(kind.stream, "o", OBSERVE)["view"] == {"loaves": 11}


@pytest.mark.full
def test_one_that_the_archive_may_not_copy_is_named_as_lost_once(install, server, monkeypatch):
    host, kind = install(), KINDS["oven"]
    monkeypatch.setattr(HostedOven, "rests_from", lambda *_: None)
    play(host, kind, 1)
    assert lose(host, server.redis, {}).lost == [kind.stream]
    again = lose(host, server.redis, {})
    assert (again.kept, again.lost) == ({}, [])
