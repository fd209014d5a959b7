"""Valkey, Sentinel and Cluster, as real servers on loopback."""

import contextlib
import functools
import shutil

import redis

from tests.support.servers import PASSWORDS, Server
from tests.support.waiting import until
from turnlog.runtime.binary import fetched
from turnlog.runtime.embedded import free_port

SLOTS = 16384
LAZY_DISK = "appendfsync no"
"""For servers that are shared by many tests, and never restarted."""
REPLICATING = (
    LAZY_DISK,
    "repl-diskless-sync-delay 0",
    "masteruser admin",
    f"masterauth {PASSWORDS['admin']}",
)


def valkey_binary():
    return shutil.which("valkey-server") or fetched()


def replica_of(primary, folder):
    replica = Server(folder, *REPLICATING, f"replicaof 127.0.0.1 {primary.port}")
    until(lambda: replica.redis.info()["master_link_status"] == "up")
    return replica


class Sentinel(Server):
    """It has no users of its own, and logs in to the servers as their administrator."""

    def login(self, user):
        return redis.Redis("127.0.0.1", self.port, protocol=2, retry=None)

    def command(self):
        (self.folder / "sentinel.conf").write_text("\n".join([*self.settings, ""]))
        return [self.binary, str(self.folder / "sentinel.conf"), "--sentinel"]


class Sentinels(contextlib.ExitStack):
    def __init__(self, folder):
        super().__init__()
        self.primary = self.enter_context(Server(folder / "primary", *REPLICATING))
        self.replica = self.enter_context(replica_of(self.primary, folder / "replica"))
        watching = [
            f"sentinel monitor main 127.0.0.1 {self.primary.port} 1",
            "sentinel auth-user main admin",
            f"sentinel auth-pass main {PASSWORDS['admin']}",
            "sentinel down-after-milliseconds main 3000",
            "sentinel failover-timeout main 3000",
        ]
        self.sentinel = self.enter_context(Sentinel(folder / "sentinel", *watching))
        replicas = functools.partial(self.sentinel.redis.sentinel_slaves, "main")
        until(lambda: [each for each in replicas() if each["master-link-status"] == "ok"])
        login = f"turnlog:{PASSWORDS['turnlog']}"
        self.url = f"redis+sentinel://{login}@{self.sentinel.address}/main"

    def fail_over(self):
        self.primary.kill()
        until(lambda: self.sentinel.redis.sentinel_master("main")["port"] == self.replica.port)


class Cluster(contextlib.ExitStack):
    def __init__(self, folder):
        super().__init__()
        self.nodes = []
        for number in range(3):
            bus = free_port()
            settings = [LAZY_DISK, "cluster-enabled yes", f"cluster-port {bus}"]
            node = self.enter_context(Server(folder / f"node{number}", *settings))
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
            login = ("AUTH2", "admin", PASSWORDS["admin"])
            source.redis.execute_command(
                "MIGRATE", "127.0.0.1", target.port, "", 0, 5000, *login, "KEYS", *keys
            )
            meanwhile()
        for node in (target, source):
            self.ask(node, "SETSLOT", slot, "NODE", self.ask(target, "MYID"))


TOPOLOGIES = {
    "redis": lambda folder: Server(folder, LAZY_DISK),
    "valkey": lambda folder: Server(folder, LAZY_DISK, binary=valkey_binary()),
    "sentinel": Sentinels,
    "cluster": Cluster,
}
