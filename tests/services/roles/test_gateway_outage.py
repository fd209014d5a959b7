"""Nobody forfeits while no gateway is there, though the other roles all run."""

import secrets

import pytest

from tests.support.stepping import Stepped, stepped_store
from tests.support.venue import Venue
from tests.support.waiting import until
from turnlog.store.operations.status import status_of


@pytest.fixture
def store(server):
    with stepped_store(server.url, f"turnlog:{secrets.token_hex(4)}", 1) as opened:
        yield opened


def playing(store, clock, **settings):
    (stepped := Stepped(store, **settings)).pass_time(200)
    stepped.send("c", None, type="CreateMatch", game="tiles", seats=[{}, {}], clock=clock)
    return stepped


def status(stepped):
    return stepped.send(secrets.token_hex(4), None, type="Observe")["status"]


def test_a_clock_waits_for_the_gateway_and_then_runs_out_as_usual(store):
    stepped = playing(store, {"move_seconds": 5})
    stepped.pass_time_with_a_gateway(1000)
    stepped.pass_time(12_000)
    assert status(stepped) == "playing"
    assert any("no gateway has run for 13 s" in each for each in status_of(store).notes)
    stepped.pass_time_with_a_gateway(11_000)
    assert status(stepped) == "finished"


@pytest.mark.full
@pytest.mark.parametrize(("away", "charged"), [(1000, 2200), (4000, 0)])
def test_a_bank_gets_its_time_back_unless_a_gateway_was_only_late(store, away, charged):
    stepped = playing(store, {"bank_seconds": 60})
    stepped.pass_time_with_a_gateway(1000)
    stepped.pass_time(away)
    assert stepped.send("k", 0, type="KeepHand")["banks"][1] == 60_000 - charged


@pytest.mark.full
def test_nothing_waits_for_a_gateway_that_has_never_run(store):
    stepped = playing(store, {"move_seconds": 5})
    stepped.pass_time(5600)
    assert status(stepped) == "finished"


@pytest.mark.full
def test_the_wait_for_a_gateway_that_has_gone_has_an_end(store):
    stepped = playing(store, {"move_seconds": 5}, gateway_wait_seconds=6)
    stepped.pass_time_with_a_gateway(1000)
    stepped.pass_time(5000)
    assert status(stepped) == "playing"
    stepped.pass_time(10_000)
    assert status(stepped) == "finished"
    assert not any("gateway" in each for each in status_of(store).notes)


@pytest.mark.full
def test_the_time_to_sit_down_starts_again_when_a_gateway_is_back(store):
    venue = Venue(store)
    [pairing] = venue.start("ab", format="knockout", sit_seconds=5)
    venue.pass_time_with_a_gateway(1000)
    venue.pass_time(7000)
    venue.pass_time_with_a_gateway(3000)
    assert venue.ask(pairing["match"], "JoinMatch", 1)["status"] == "open"
    venue.pass_time_with_a_gateway(4000)
    assert venue.points() == dict(zip(pairing["players"], (0, 1), strict=True))


@pytest.mark.full
def test_a_gateway_keeps_reporting_in(service, gateway):
    gateway()
    first = int(until(lambda: service.redis.get(service.keys.gateway_seen)))
    until(lambda: int(service.redis.get(service.keys.gateway_seen)) > first)
    assert first <= service.store.clock.now() + 1000
