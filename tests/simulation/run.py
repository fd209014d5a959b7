"""One simulated run, or many: `python -m tests.simulation.run --seed 7 --runs 1`.

Everything is drawn from the seed. An odd one runs with a replica, and every other odd one with
`--replicas 1` as well. Of the other odd ones, every other runs with `--replicas 0`.
"""

import argparse
import contextlib
import json
import tempfile
from collections import Counter
from functools import partial
from pathlib import Path
from unittest import mock

import redis
import structlog

from tests.simulation.archive import AT_A_COMMIT, LATE_WRITE
from tests.simulation.checks import check
from tests.simulation.losses import Loss, restore, snapshot
from tests.simulation.players import Players
from tests.simulation.readers import Readers
from tests.simulation.world import World
from tests.support.servers import Server
from tests.support.topologies import REPLICATING
from turnlog.errors import TurnlogError
from turnlog.host.handler import Handler
from turnlog.roles.matchmaker.processes import LONGEST_BETWEEN_LOOKS_MS
from turnlog.roles.worker import turn
from turnlog.runtime.collector import tune_collector

SETTLING_MS = 600_000
LONG_HISTORY = 10
"""Commits. So few that simulated matches are long enough for a worker to pass an Observe on."""
REPLICAS = {3: 1, 5: 0, 7: 1}
"""`--replicas`, by the seed modulo 8."""
CLOCK_STEPS = (15 * 24 * 3600_000, 20_000, -20_000, -600_000)


class Faults:
    def __init__(self, world, players, readers, per_step, only):
        self.world, self.players, self.random = world, players, world.random
        self.readers, self.per_step, self.endings = readers, per_step, {}
        roles = [process.role.name for process in world.processes] + ["worker"] * 2
        kinds = [(blow, role) for blow in ("kill", "freeze", "lose an answer") for role in roles]
        kinds += [(blow, role) for blow in AT_A_COMMIT for role in ("projector", "archive")] * 2
        kinds += [(LATE_WRITE, "projector")]
        others = ["expire a lease", "skew a clock", "repeat", "fill the server", "flush scripts"]
        others += ["step the server clock", "send an id of its own", "take the archive away"]
        others += ["take the gateway away"]
        others += ["restart"] + ["fail over"] * world.replicating
        kinds += [(name,) for name in others] * 3
        self.kinds = only or [*kinds, ("repartition",), ("restore",), ("restore",), ("empty",)]

    def step(self):
        for name, (at, end) in list(self.endings.items()):
            if at <= self.world.time:
                del self.endings[name]
                end()
        is_playing = len(self.players.requests) > 50 and not (
            self.world.is_stopped or self.world.is_lost
        )
        if is_playing and self.random.random() < self.per_step:
            name, *role = self.random.choice(self.kinds)
            if role:
                self.strike(name, *role)
            elif name not in self.endings:
                self.world.count(name)
                getattr(self, name.replace(" ", "_"))()

    def lasting(self, name, end):
        self.endings[name] = self.world.time + self.random.choice([200, 3000, 17_000]), end

    def strike(self, blow, role):
        """It takes effect some calls later, so that it can fall between any two."""
        process = self.random.choice([p for p in self.world.processes if p.role.name == role])
        process.fault = blow
        process.calls_until_fault = self.random.randint(1, 25)

    def expire_a_lease(self):
        role = self.random.choice(["worker", "worker", "effects", "projector"])
        self.world.primary.redis.delete(self.random.choice(self.world.partitions).lease(role))

    def skew_a_clock(self):
        self.random.choice(self.world.processes).clock.skew = self.random.randint(-3000, 3000)

    def step_the_server_clock(self):
        """Most steps are undone after a while."""
        self.world.clock_step += (step := self.random.choice(CLOCK_STEPS))

        def step_back():
            self.world.clock_step -= step

        if self.random.random() < 0.7:
            self.lasting("step the server clock", step_back)

    def send_an_id_of_its_own(self):
        """It is a timer that is not due, and would be if its id were believed."""
        time, match = self.world.time, self.random.choice(list(self.players.clocks)[-8:])
        timer = {"timer": "clock" if self.players.clocks[match] else "idle", "match": match}
        stream = self.world.keys_of(match).commands
        chosen = self.random.choice([time + 500_000, 1000 * time, f"{2**64 - 1}-{2**64 - 1}"])
        with contextlib.suppress(redis.ResponseError):  # The server is full, or has a later one.
            self.world.primary.redis.xadd(stream, {"body": json.dumps(timer)}, chosen)

    def repeat(self):
        self.players.repeat_something()

    def fill_the_server(self):
        self.world.primary.redis.config_set("maxmemory", 1)
        self.lasting("fill the server", lambda: self.world.primary.redis.config_set("maxmemory", 0))

    def flush_scripts(self):
        self.world.primary.redis.script_flush()

    def restart(self):
        """A restart drops a silent replica, and by default commits then go on without one."""
        if self.world.replicas or "fail over" not in self.endings:
            self.world.restart_server()

    def repartition(self):
        """An operator stops every role, and waits until all else is well."""
        if self.world.replicas == 0 and "fail over" in self.endings:
            return

        def once_all_is_quiet():
            if self.endings.keys() - {"restore", "empty"} or any(
                process.busy for process in self.world.processes
            ):
                self.endings["repartition"] = self.world.time + 100, once_all_is_quiet
                return
            try:
                self.world.repartition()
            except TurnlogError:  # After a step back, old heartbeats can look fresh for seconds.
                self.endings["repartition"] = self.world.time + 7000, self.world.repartition

        self.world.stop_every_role()
        self.endings["repartition"] = self.world.time + 7000, once_all_is_quiet

    def fail_over(self):
        """The replica stops following, and only later takes the primary's place."""
        self.world.cut_replica_off()
        if self.world.replicas == 0:
            self.lose("fail over", self.world.promote_replica)
        else:
            self.lasting("fail over", self.world.promote_replica)

    def take_the_archive_away(self):
        self.world.archive_is_away = True
        self.lasting(
            "take the archive away", partial(setattr, self.world, "archive_is_away", False)
        )

    def take_the_gateway_away(self):
        self.players.are_cut_off = True
        self.lasting("take the gateway away", partial(setattr, self.players, "are_cut_off", False))

    def restore(self):
        self.lose("restore", partial(restore, self.world, snapshot(self.world.primary.redis)))

    def empty(self):
        self.lose("empty", partial(restore, self.world, []))

    def lose(self, name, action):
        """Redis loses data, at a time when the archive is there to show it."""
        world = self.world

        def when(condition, then, wait=100):
            def look():
                then() if condition() else when(condition, then)

            self.endings[name] = world.time + wait, look

        def can_happen():
            others = self.endings.keys() - {"restore", "empty"}
            return not (world.is_lost or others)

        def happen():
            loss = Loss(world, action)
            when(loss.is_noticed, partial(stop, loss), 1000)

        def stop(loss):
            world.stop_every_role()
            when(
                lambda: not any(each.busy for each in world.processes), partial(mend, loss), 15_000
            )

        def mend(loss):
            shaken, gone = loss.recover()
            self.players.start_again(shaken, gone)
            self.readers.start_again(shaken)

        when(can_happen, happen, self.random.choice([200, 3000, 8000]))


@mock.patch.object(turn, "Handler", partial(Handler, max_history=LONG_HISTORY))
def simulate(seed, servers, commands=1500, tables=16, faults_per_step=0.04, only=None, cups=0):
    """Play until so many commands have been sent, let things settle, and check every promise.

    `cups` tournaments run at a time.
    """
    primary, replica = servers
    for server in servers:
        server.redis.replicaof("NO", "ONE")
        server.redis.config_set("maxmemory", 0)
        server.redis.script_flush()
    world = World(seed, primary, replica if seed % 2 else None, tables, REPLICAS.get(seed % 8))
    players = Players(world, tables, cups)
    readers = Readers(world, players)
    faults = Faults(world, players, readers, faults_per_step, only)

    def stop_in_time():  # A freeze runs the world from within one step, perhaps for long.
        if len(players.requests) >= commands:
            players.wanted = faults.per_step = 0

    world.each_step = [players.step, readers.step, faults.step, stop_in_time]
    try:
        if world.replicating:
            world.attach_replica()
        while len(players.requests) < commands:
            world.step()
        deadline = world.time + SETTLING_MS
        while players.tables or faults.endings:
            assert world.time < deadline, f"these never ended: {list(players.tables)}"
            world.step()
        for process in world.processes:
            process.fault = None
        while any(process.dead for process in world.processes):
            world.step()
        world.run_for(8000)
        deadline = world.time + LONGEST_BETWEEN_LOOKS_MS + 60_000
        while any(
            world.primary.redis.exists(k.timers, k.tasks("settling"), k.tasks("tournaments"))
            for k in world.partitions
        ):
            assert world.time < deadline, "a timer or a reward is left over"
            world.run_for(2000)
        world.run_for(2000)
        readers.catch_up(world.time + 60_000)
        check(world, players, readers)
    except AssertionError as breach:
        breach.add_note("\n".join([f"Seed {seed}. Its last steps:", *world.recent]))
        raise
    finally:
        players.close()
        world.close()
    return world.digest(), len(players.requests), world.faults, world.returns


@contextlib.contextmanager
def two_servers(folder):
    settings = (*REPLICATING, "repl-diskless-sync no", "auto-aof-rewrite-min-size 4mb")
    settings += ("repl-timeout 3600",)
    with Server(folder / "one", *settings) as one, Server(folder / "other", *settings) as other:
        yield one, other


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    defaults = {"seed": 1, "runs": 1, "commands": 1500, "tables": 16, "faults-per-step": 0.04}
    defaults["tournaments"] = 2
    for name, usual in defaults.items():
        parser.add_argument(f"--{name}", type=type(usual), default=usual)
    options, commands, faults = parser.parse_args(), 0, Counter()
    tune_collector()
    structlog.configure(logger_factory=structlog.ReturnLoggerFactory())
    with tempfile.TemporaryDirectory() as folder, two_servers(Path(folder)) as servers:
        for seed in range(options.seed, options.seed + options.runs):
            digest, sent, struck, returns = simulate(
                seed,
                servers,
                options.commands,
                options.tables,
                options.faults_per_step,
                cups=options.tournaments,
            )
            commands, faults = commands + sent, faults + struck
            print(
                f"Seed {seed} held. So far: {commands:,} commands, {faults.total():,} faults.",
                end=" ",
            )
            print(f"Resting players came back {returns} times.", flush=True)
    print(dict(sorted(faults.items())))
    print(digest)


if __name__ == "__main__":
    main()
