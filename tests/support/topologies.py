"""Valkey, Sentinel and Cluster, as real servers on loopback."""

import contextlib
import shutil

from tests.support.servers import Server
from tests.support.waiting import until
from turnlog.runtime.binary import fetched
from turnlog.runtime.embedded import free_port

SLOTS = 16384


@contextlib.contextmanager
def valkey(folder):
    with Server(folder, binary=shutil.which("valkey-server") or fetched()) as server:
        yield server


class Sentinels(contextlib.ExitStack):
    def __init__(self, folder):
        super().__init__()
        quick = "repl-diskless-sync-delay 0"
        self.primary = self.enter_context(Server(folder / "primary", quick))
        place = f"127.0.0.1 {self.primary.port}"
        self.replica = self.enter_context(Server(folder / "replica", quick, f"replicaof {place}"))
        until(lambda: self.replica.redis.info()["master_link_status"] == "up")
        watching = [
            f"sentinel monitor main {place} 1",
            "sentinel down-after-milliseconds main 3000",
            "sentinel failover-timeout main 3000",
        ]
        self.sentinel = self.enter_context(Server(folder / "sentinel", *watching, sentinel=True))
        until(
            lambda: [
                r
                for r in self.sentinel.redis.sentinel_slaves("main")
                if r["master-link-status"] == "ok"
            ]
        )
        self.url = f"redis+sentinel://127.0.0.1:{self.sentinel.port}/main"

    def fail_over(self):
        self.primary.kill()
        until(lambda: self.sentinel.redis.sentinel_master("main")["port"] == self.replica.port)


class Cluster(contextlib.ExitStack):
    def __init__(self, folder):
        super().__init__()
        self.nodes = []
        for number in range(3):
            bus = free_port()
            node = self.enter_context(
                Server(folder / f"node{number}", "cluster-enabled yes", f"cluster-port {bus}")
            )
            self.ask(node, "ADDSLOTSRANGE", number * SLOTS // 3, (number + 1) * SLOTS // 3 - 1)
            self.ask(node, "SET-CONFIG-EPOCH", number + 1)
            for other in self.nodes:
                self.ask(other, "MEET", "127.0.0.1", node.port, bus)
            self.nodes.append(node)
        until(lambda: all(b"cluster_state:ok" in self.ask(node, "INFO") for node in self.nodes))
        self.url = self.nodes[0].url

    def ask(self, node, *arguments):
        return node.redis.execute_command("CLUSTER", *arguments)

    def move(self, key, meanwhile):
        """Move a key's slot to the next node, a few keys at a time."""
        slot = self.ask(self.nodes[0], "KEYSLOT", key)
        index = next(
            n for n, node in enumerate(self.nodes) if self.ask(node, "COUNTKEYSINSLOT", slot)
        )
        source, target = self.nodes[index], self.nodes[(index + 1) % 3]
        self.ask(target, "SETSLOT", slot, "IMPORTING", self.ask(source, "MYID"))
        self.ask(source, "SETSLOT", slot, "MIGRATING", self.ask(target, "MYID"))
        while keys := self.ask(source, "GETKEYSINSLOT", slot, 3):
            source.redis.execute_command(
                "MIGRATE", "127.0.0.1", target.port, "", 0, 5000, "KEYS", *keys
            )
            meanwhile()
        for node in (target, source):
            self.ask(node, "SETSLOT", slot, "NODE", self.ask(target, "MYID"))


TOPOLOGIES = {"redis": Server, "valkey": valkey, "sentinel": Sentinels, "cluster": Cluster}
