"""The faults. Each is aimed at a process or a server that the harness itself started."""

import contextlib
import random
import signal
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import redis

from turnlog.store.leases import LEASE_MS


class FaultInjector:
    def __init__(self, server, processes, seed):
        self.server = server
        self.processes = processes
        self.whims = random.Random(seed)
        self.tally = Counter()
        self._bag = []
        self._thaws = []
        self.hand = ThreadPoolExecutor(1)
        """A child dies with the thread that started it, so faults need a thread that lasts."""

    @property
    def count(self):
        return self.tally.total()

    def strike(self):
        """Every kind of fault comes once before any comes again."""
        if not self._bag:
            self._bag = [name for name in dir(self) if name.startswith("fault_")]
            self.whims.shuffle(self._bag)
        name = self._bag.pop()
        with contextlib.suppress(redis.ConnectionError):
            getattr(self, name)()
        self.tally[name.removeprefix("fault_")] += 1

    def relent(self):
        self.hand.submit(int).result()
        for thaw in self._thaws:
            thaw.join()

    def _replace(self, process, number):
        process.stop(number)
        process.start()

    def fault_kill_worker(self):
        self._replace(self.whims.choice(self.processes[:2]), signal.SIGKILL)

    def fault_kill_effects_or_projector(self):
        self._replace(self.whims.choice(self.processes[2:]), signal.SIGKILL)

    def fault_restart_role(self):
        self._replace(self.whims.choice(self.processes), signal.SIGTERM)

    def fault_freeze_worker_past_its_lease(self):
        self._freeze(self.whims.choice(self.processes[:2]).popen, 1.3 * LEASE_MS / 1000)

    def fault_freeze_redis(self):
        self._freeze(self.server.process, self.whims.choice([0.3, 0.3, 0.3, 6])).join()

    def fault_kill_redis(self):
        self.server.restart()

    def fault_cut_connections(self):
        for kind in ("normal", "pubsub"):
            self.server.redis.client_kill_filter(_type=kind, skipme=True)

    def _freeze(self, popen, seconds):
        popen.send_signal(signal.SIGSTOP)
        self._thaws.append(thaw := threading.Timer(seconds, popen.send_signal, [signal.SIGCONT]))
        thaw.start()
        return thaw
