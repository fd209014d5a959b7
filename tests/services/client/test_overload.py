"""While the service is behind, the backlog stays bounded, and moves go first."""

import asyncio

import pytest

from tests.support.waiting import until
from turnlog.client import Client, OverloadedError, backlog
from turnlog.protocol.messages import backlog_limit
from turnlog.roles.effects import Effects
from turnlog.roles.worker import Worker

KEEP = {"type": "KeepHand"}
OBSERVE = {"type": "Observe"}
LIMIT = backlog_limit(4)


def fill(service, count):
    body = b'{"id":"o","match":"m","command":{"type":"Observe"}}'
    service.store.commands.submit([("m", body)] * count)


async def length_reaches(service, length):
    await asyncio.to_thread(
        until, lambda: service.redis.xlen(service.keys_of("m").commands) == length
    )


async def test_reads_wait_before_moves_do_and_all_that_was_taken_is_answered(bare, monkeypatch):
    monkeypatch.setattr(backlog, "MAX_HELD_SECONDS", float("inf"))
    with bare.run(Worker):
        bare.client.create("m", "tiles")
    other = next(n for n in map(str, range(99)) if bare.keys_of(n) is bare.keys_of("m"))
    async with Client(bare.url, namespace=bare.namespace) as client:
        reads = [asyncio.create_task(client.send(other, OBSERVE)) for _ in range(LIMIT)]
        await length_reaches(bare, LIMIT // 2)
        moves = [asyncio.create_task(client.send("m", KEEP, seat=0)) for _ in range(LIMIT)]
        await length_reaches(bare, LIMIT)
        monkeypatch.setattr(backlog, "MAX_HELD_SECONDS", 0)
        for command in (OBSERVE, KEEP):
            with pytest.raises(OverloadedError, match="nothing was sent"):
                await client.send("m", command, seat=1)
        bare.run(Worker)
        assert sum(reply.ok for reply in await asyncio.gather(*reads, *moves)) == 1
        assert (await client.send("m", KEEP, seat=1)).ok


async def test_a_move_does_not_overtake_its_own_matchs_creation(bare):
    fill(bare, LIMIT // 2)
    async with Client(bare.url, namespace=bare.namespace) as client:
        first = asyncio.create_task(client.send("m", OBSERVE))
        await length_reaches(bare, LIMIT // 2 + 1)
        both = asyncio.gather(client.create("m", "tiles"), client.send("m", KEEP, seat=0))
        bare.run(Worker)
        assert [reply.version for reply in await both] == [1, 2]
        await first


def test_nobody_forfeits_for_a_backlog(bare):
    with bare.run(Worker):
        [deadline, _] = bare.client.create("m", "tiles", clock={"move_seconds": 1}).deadlines
    fill(bare, LIMIT)
    until(lambda: bare.store.clock.now() > deadline)
    bare.run(Worker, Effects)
    assert until(lambda: bare.commits("m")[1:])[0]["command"] == {"type": "RestartClocks"}
