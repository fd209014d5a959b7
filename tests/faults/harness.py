"""Plays all five games while real processes are killed and frozen, then checks every promise.

python -m tests.faults.harness --faults 200 --commands 100000 --seed 1
"""

import argparse
import asyncio
import itertools
import json
import random
import tempfile
from collections import Counter
from pathlib import Path

from tests.faults.fault_injector import FaultInjector
from tests.support.games import SHIPPED
from tests.support.projections import read_models
from tests.support.servers import Server
from tests.support.service import Service
from turnlog.client import Client
from turnlog.operations.rebuild import rebuild

SHORT_GAMES = {"shields": {"rounds": 6}, "hexwar": {"rounds": 2}}


class Players:
    """Random players that keep every acknowledgement, and now and then send a command again."""

    def __init__(self, client, seed, games):
        self.client = client
        self.whims = random.Random(seed)
        self.games = itertools.cycle(games)
        self.matches = []
        self.acknowledged = []
        self.commands = 0

    async def keep_playing(self, enough):
        while not enough():
            match, game = f"m{len(self.matches)}", next(self.games)
            self.matches.append(match)
            create = {"type": "CreateMatch", "game": game, "options": SHORT_GAMES.get(game)}
            create["seats"] = [{"player": name} for name in self.whims.sample("abcdef", 2)]
            if self.whims.random() < 0.3:
                create["clock"] = {"move_seconds": 3, "on_timeout": "default_move"}
            await self.play(match, await self.send(match, create, None, None), enough)

    async def play(self, match, now, enough):
        while now.result is None:
            if not now.waiting:
                await asyncio.sleep(0.02)
                now = await self.client.observe(match)
            elif enough() and self.whims.random() < 0.1:
                now = await self.send(match, {"type": "Resign"}, now.waiting[0], None)
            elif now.legal and now.ok:
                now = await self.send(match, self.whims.choice(now.legal), now.seat, now.version)
            else:
                now = await self.client.observe(match, self.whims.choice(now.waiting))

    async def send(self, match, command, seat, expect):
        self.commands += 1
        name = f"c{self.commands}"
        reply = await self.client.send(
            match, command, seat=seat, id=name, expect=expect, observe=True
        )
        code = reply.error and reply.error.code
        assert code in (None, "stale", "match_over"), f"{name} for {match} got {reply.error}"
        if reply.ok:
            self.acknowledged.append((match, name, reply.version, reply.head))
        if self.whims.random() < 0.05:
            again = await self.client.send(match, command, seat=seat, id=name, expect=expect)
            first, second = ((r.ok, r.error, r.version, r.head, r.events) for r in (reply, again))
            assert first == second, f"{name} for {match} had two outcomes"
        return reply


async def storm(service, injector, options):
    async with Client(service.url, namespace=service.namespace, timeout=120) as client:
        players = Players(client, options.seed, SHIPPED)

        def enough():
            return players.commands >= options.commands and injector.count >= options.faults

        async def meddle():
            # Faults are paced by commands, so that each one meets traffic.
            while not enough():
                due = players.commands + options.commands // options.faults
                while players.commands < due and not enough():  # noqa: ASYNC110
                    await asyncio.sleep(0.02)
                await asyncio.wrap_future(injector.hand.submit(injector.strike))

        await asyncio.gather(
            meddle(), *(players.keep_playing(enough) for _ in range(options.players))
        )
    return players


def check(service, players):
    commits = {match: service.commits(match) for match in players.matches}
    logged = Counter((match, each["id"]) for match, log in commits.items() for each in log)
    assert max(logged.values()) == 1, f"a command was applied twice: {logged.most_common(1)}"
    for match, name, version, head in players.acknowledged:
        found = commits[match][version - 1 : version]
        assert [(each["id"], each["head"]) for each in found] == [(name, head)], f"{name} was lost"
    for match in players.matches:
        verdict = service.log(match).verify()
        assert verdict.ok, verdict
    service.projected()
    results = Counter(
        (each["match"], each["head"]) for each in service.bodies(service.keys.results)
    )
    assert results == Counter((match, log[-1]["head"]) for match, log in commits.items())
    live = read_models(service)
    rebuild(service.store)
    assert read_models(service) == live, "the projections differ from a rebuild"


def run(folder, options):
    with (
        Server(folder / "server") as server,
        Service(server.url, folder, partitions=8) as service,
    ):
        processes = [service.spawn("worker") for _ in range(2)]
        processes += [service.spawn(role) for role in ("effects", "projector", "projector")]
        injector = FaultInjector(server, processes, options.seed)
        try:
            players = asyncio.run(storm(service, injector, options))
        finally:
            injector.relent()
        check(service, players)
        failures = [
            line for each in processes for line in each.said().splitlines() if '"error"' in line
        ]
        assert failures == []
    return {
        "matches": len(players.matches),
        "commands": players.commands,
        "acknowledged": len(players.acknowledged),
        "faults": dict(injector.tally),
    }


def options_from(*arguments):
    parser = argparse.ArgumentParser(description=__doc__)
    for name, usual in {"faults": 200, "commands": 100_000, "players": 40, "seed": 1}.items():
        parser.add_argument(f"--{name}", type=int, default=usual)
    return parser.parse_args(*arguments)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        print(json.dumps(run(Path(scratch), options_from()), indent=2))
        print("Every promise held.")
