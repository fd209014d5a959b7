"""A simulated installation: production roles on real servers, in one thread, on a simulated clock.

Every call that a role makes to the server passes through `Line`, which is where faults strike.
"""

import contextlib
import hashlib
import json
import signal
import tempfile
from collections import Counter, deque
from random import Random
from types import SimpleNamespace

import hiredis
import redis

from tests.simulation.archive import simulated_archive
from tests.support.stepping import START, ManualClock, bring_streams_to
from tests.support.waiting import until
from turnlog.roles.archiver import Archiver
from turnlog.roles.effects import Effects
from turnlog.roles.matchmaker import Matchmaker
from turnlog.roles.projector import Projector
from turnlog.roles.worker import Worker
from turnlog.runtime.clock import ServerClock
from turnlog.runtime.settings import Settings
from turnlog.store.errors import STORE_ERRORS, ArchiveAwayError, ReplacedError, is_transient
from turnlog.store.operations.repartition import Repartition
from turnlog.store.server import wire
from turnlog.store.store import Store

PARTITIONS = 3
MAX_PARTITIONS = 5
DAY_MS = 24 * 3600_000
REWRITING = ("aof_rewrite_in_progress", "aof_rewrite_scheduled")
CENTURY_SECONDS = 100 * 365 * 24 * 3600


class Killed(BaseException):
    """Ends a process in the middle of a turn."""


class ProcessClock(ManualClock):
    """It can be skewed, until the process next hears the server's time."""

    def __init__(self, world):
        ServerClock.__init__(self)
        self.world, self.skew = world, 0

    time = property(lambda self: self.world.time)
    step = property(lambda self: self.world.clock_step)

    def now(self):
        return super().now() + self.skew

    def set(self, now, asked):
        self.skew = 0
        super().set(now, asked)


class Line(redis.Connection):
    """A connection on which each call is over before anything else can happen."""

    process = None

    def __init__(self, **options):
        super().__init__(**options)
        self._answers, self._greeting = deque(), False

    def connect(self):
        if self.port != (port := self.process.world.primary.port):
            self.disconnect()
            self.port = port
        self._greeting = True
        try:
            super().connect()
        finally:
            self._greeting = False

    def disconnect(self, *arguments, **options):
        self._answers.clear()
        super().disconnect(*arguments, **options)

    def send_packed_command(self, packed, check_health=True):
        if self._greeting:
            super().send_packed_command(packed, False)
            return
        world, reader, epoch = self.process.world, hiredis.Reader(), self.process.world.epoch
        reader.feed(b"".join(packed))
        self.process.before_call()
        if epoch != world.epoch:
            self.disconnect()
            raise redis.ConnectionError("the server went away")
        self.connect()
        for command in iter(reader.gets, False):
            holders = world.lease_holders_for(command)
            super().send_packed_command([hiredis.pack_command(world.on_time(command))], False)
            try:
                self._answers.append(answer := super().read_response())
            except redis.ResponseError as error:
                self._answers.append(error)
            else:
                if command[0] == b"XAUTOCLAIM":
                    world.note_reclaimed(answer[1])
                for holder, each in zip(holders, answer if holders else (), strict=True):
                    refused = type(each) is int and each > 0
                    ours = holder.startswith(self.process.name)
                    world.require(refused or ours, "a worker committed without its lease")
        if self.process.suffers("lose an answer"):
            self.disconnect()
            raise redis.TimeoutError("the answer was lost")

    def read_response(self, *arguments, **options):
        if self._greeting:
            return super().read_response(*arguments, **options)
        if not self._answers:
            raise redis.ConnectionError("the connection was closed")
        if isinstance(answer := self._answers.popleft(), Exception):
            raise answer
        return answer


class Process:
    def __init__(self, world, kind):
        self.world, self.kind, self.clock = world, kind, ProcessClock(world)
        self.fault, self.calls_until_fault = None, 0
        self.busy = self.dead = self.halted = False
        self.store = world.open_store(self.clock, partitions=PARTITIONS)
        try:
            if world.replicas is not None:
                self.store.replication.require(world.replicas)
            self.store.archive.link.verify()
        except BaseException:
            self.store.close()
            raise
        pool = self.store.database.redis.connection_pool
        pool.disconnect()
        pool.reset()
        wire._spare_lines.pop(pool, None)
        pool.connection_class = type("Line", (Line,), {"process": self})
        self.role = role = kind(
            self.store, self.clock, Random(world.random.random()), world.settings
        )
        self.name = role.share._member.process.encode()
        loops = [*role.loops(), *role.errands()]
        if kind is Projector:  # One server for each queue is enough.
            servers = {each._queue.stream: each.serve for each in role.query_servers}
            spare = {each.serve for each in role.query_servers} - set(servers.values())
            loops = [each for each in loops if each not in spare]
        if kind is Archiver:
            loops.remove(role.forget_erased_names)  # A rewrite takes real time.
        self.due = dict.fromkeys([role.keep_leases, *loops], world.time)

    def turn(self, loop):
        self.busy, outer, self.world.running = True, self.world.running, self
        try:
            wait = self.role.turn(loop)
        except Killed:
            return
        finally:
            self.busy, self.world.running = False, outer
        health = self.role.health
        if health.fatal:
            self.halt(health.fatal)
        if self.kind in (Worker, Effects):
            waits = any(type(each) is ArchiveAwayError for each in health._waiting.values())
            self.world.require(not waits, "moves waited for the archive")
        problem = not self.world.is_lost and health.problem()
        self.world.require(not problem or "replicas" in problem, f"unhealthy: {problem}")
        millis = int(1000 * wait.seconds)
        if self.kind is Projector:  # Its idle turns would take most of a run's time.
            millis = millis and max(millis, 250)
        elif wait.for_work:
            millis = min(millis, 60)
        self.due[loop] = self.world.time + millis

    def halt(self, cause):
        self.dead = self.halted = True
        self.world.require(self.world.is_lost, f"a role halted: {cause}")

    def before_call(self):
        self.calls_until_fault -= 1
        if self.calls_until_fault <= 0 and self.fault in ("kill", "freeze"):
            fault, self.fault = self.fault, None
            self.world.count(f"{fault} {self.role.name}")
            self.dead = fault == "kill"
            if fault == "freeze":  # The others go on, and this call is made when it thaws.
                self.world.run_for(self.world.random.choice([300, 2000, 4000, 12_000]))
        if self.dead:
            raise Killed

    def suffers(self, fault):
        if is_due := self.calls_until_fault <= 0 and self.fault == fault:
            self.fault = None
            self.world.count(fault)
        return is_due

    def die(self):
        self.dead = True
        raise Killed


class World:
    def __init__(self, seed, primary, replica, tables, replicas=None):
        self.random = Random(seed)
        self.primary, self.replica = primary, replica
        self.running, self.archive_is_away, self.turned_away_at = None, False, 0
        self.is_lost = False
        """From when Redis loses data until it has been recovered."""
        self.returns = 0
        """How often a resting player has been brought back."""
        self._exits = contextlib.ExitStack()
        self.settings = Settings(
            cache_matches=tables // 2,  # So few that matches are often loaded again.
            archive=self._exits.enter_context(tempfile.TemporaryDirectory()),
            archive_after_seconds=2,
            sit_seconds=10,
            results_seconds=CENTURY_SECONDS,  # Results have ids from the real clock.
        )
        self._exits.enter_context(simulated_archive(self))
        self.is_stopped, self.started_at = False, START
        self.namespace, self.time, self.epoch = "turnlog", START, 0
        self.clock_step = 0
        self.replicating = replica is not None
        self.faults, self.recent, self._digest = Counter(), deque(maxlen=40), hashlib.sha256()
        self._taken_at, self.reclaimed = {}, Counter()
        self.breaches, self.each_step = [], []
        primary.redis.flushall()
        self.store = None
        self.lay_out()
        self.replicas = replicas
        self.store.database.require_replicas(replicas or 0)
        kinds = (
            Worker,
            Worker,
            Effects,
            Effects,
            Projector,
            Projector,
            Matchmaker,
            Matchmaker,
            Archiver,
        )
        self.processes = [Process(self, kind) for kind in kinds]

    def lay_out(self):
        if self.store:
            self.store.close()
        self.store = self.open_store(partitions=PARTITIONS)
        database = self.store.database
        self.keys, self.partitions, self.keys_of = (
            database.keys,
            database.partitions,
            database.keys_of,
        )

    def stop_every_role(self):
        self.is_stopped = True
        for process in self.processes:
            process.dead = True

    def repartition(self):
        with contextlib.closing(self.open_store(mending="repartition")) as store:
            # Commands that are moved must be queued at the simulated time too.
            every = [self.keys.partition(number) for number in range(MAX_PARTITIONS)]
            streams = SimpleNamespace(redis=self.primary.redis, partitions=every)
            bring_streams_to(self.time + self.clock_step, streams)
            Repartition(store, self.random.randint(1, MAX_PARTITIONS)).run(int)
        self.start_again()

    def start_again(self):
        self.lay_out()
        self.is_stopped, self.is_lost, self.epoch = False, False, self.epoch + 1
        self.started_at = self.time

    def open_store(self, clock=None, **options):
        options |= {"clock": clock or ProcessClock(self), "archive": self.settings.archive_place}
        return Store(self.primary.url, self.namespace, **options)

    def close(self):
        if self.replica:
            self.replica.process.send_signal(signal.SIGCONT)
        for store in (self.store, *(each.store for each in self.processes)):
            store.close()
        self._exits.close()

    def note(self, what):
        line = f"{self.time - START:>8} {what}"
        self.recent.append(line[:200])
        self._digest.update(line.encode())

    def count(self, fault):
        self.faults[fault] += 1
        self.note(f"FAULT {fault}")

    def require(self, condition, breach):
        """A role would take an exception for an error of its own, so breaches are collected."""
        if not condition:
            self.breaches.append(breach)

    def digest(self):
        return self._digest.hexdigest()

    def run_for(self, millis):
        end, outer, self.running = self.time + millis, self.running, None
        while self.time < end:
            self.step()
        self.running = outer

    def step(self):
        """Move the clock on a little, and give each loop that is due a turn, in a drawn order."""
        self.time += self.random.randint(20, 80)
        for index, process in enumerate(self.processes):
            if (
                process.dead
                and not (process.busy or self.is_stopped)
                and self.random.random() < 0.03
            ):
                process.store.close()
                try:
                    self.processes[index] = Process(self, process.kind)
                except ReplacedError as error:
                    process.halt(error)
                except STORE_ERRORS as error:
                    self.require(is_transient(error), f"a role could not start: {error}")
        turns = [(p, loop) for p in self.processes for loop, at in p.due.items() if at <= self.time]
        self.random.shuffle(turns)
        for process, loop in turns:
            if not (process.busy or process.dead):
                process.turn(loop)
        for action in self.each_step:
            action()
        assert not self.breaches, self.breaches[0]

    def next_id(self, stream):
        """What `*` would come to, on a server that had the simulated clock."""
        now = self.time + self.clock_step
        with contextlib.suppress(redis.ResponseError):
            last = self.primary.redis.xinfo_stream(stream)["last-generated-id"]
            now = max(now, int(last.partition(b"-")[0]))
        return b"%d-*" % now

    def on_time(self, command):
        """Queue commands at the simulated time, and let WAIT's answer not depend on the real
        one."""
        if command[0] == b"XADD" and command[1].endswith(b":commands"):
            command[2] = self.next_id(command[1])
        elif command[0] == b"WAIT":
            command[1:] = (command[1] if self.replicating else b"0"), b"4000"
        elif command[0] == b"XAUTOCLAIM":
            self.age_requests(*command[1:3], int(command[4]))
            command[4] = b"%d" % DAY_MS
        return tuple(command)

    def age_requests(self, stream, group, patience):
        """The server times a taken request by the real clock. Tell it which ones are abandoned."""
        server = self.primary.redis
        with contextlib.suppress(redis.ResponseError):  # The group has not been made yet.
            for each in server.xpending_range(stream, group, "-", "+", 1000):
                entry, taker = each["message_id"], each["consumer"]
                key = stream, entry, each["times_delivered"]
                if self.time - self._taken_at.setdefault(key, self.time) >= patience:
                    server.xclaim(stream, group, taker, 0, [entry], idle=2 * DAY_MS, justid=True)

    def note_reclaimed(self, entries):
        requests = (json.loads(fields[1]) for _, fields in entries)
        self.reclaimed.update(each["id"] for each in requests if isinstance(each, dict))

    def lease_holders_for(self, command):
        """For each commit in this call, the token that its partition's lease has just now."""
        if command[0] not in (b"EVAL", b"EVALSHA"):
            return []
        states = [command[at - 3] for at, word in enumerate(command) if word == b"sequence"]
        leases = (state.replace(b":state", b":lease:worker") for state in states)
        return [self.primary.redis.get(lease) or b"" for lease in leases]

    def restart_server(self):
        self.primary.restart()
        self.epoch += 1
        if self.replicating:
            self.attach_replica()

    def attach_replica(self):
        self.replica.redis.replicaof("NO", "ONE")
        self.replica.redis.replicaof("127.0.0.1", self.primary.port)
        until(self.replica_is_level)
        self.replicating = True

    def cut_replica_off(self):
        """It stays connected, and silent. What the primary sends it from now on is lost."""
        until(self.replica_is_level)
        until(lambda: not any(map(self.replica.redis.info().get, REWRITING)))
        self.replica.process.send_signal(signal.SIGSTOP)
        self.replicating = False

    def promote_replica(self):
        self.replica.restart()
        self.primary, self.replica = self.replica, self.primary
        self.epoch += 1
        self.replica.redis.config_set("maxmemory", 0)
        self.attach_replica()
        self.lay_out()  # Our own store has the old primary's address.

    def replica_is_level(self):
        pipeline = self.primary.redis.pipeline(transaction=False)
        return pipeline.publish("level", "").wait(1, 50).execute()[1]
