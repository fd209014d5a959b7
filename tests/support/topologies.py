"""Valkey, Sentinel and Cluster, as real servers on loopback."""

import contextlib
import functools
import shutil
import signal

import redis

from tests.support.servers import PASSWORDS, Server
from tests.support.waiting import until
from turnlog.launch.binary import fetched
from turnlog.launch.embedded import free_port

SLOTS = 16384
SENTINEL_PASSWORD = "s3cret-sentinel"
LAZY_DISK = "appendfsync no"
"""For servers that are shared by many tests, and never restarted."""
REPLICATING = (
    LAZY_DISK,
    "repl-diskless-sync-delay 0",
    "masteruser replica",
    f"masterauth {PASSWORDS['replica']}",
)


def valkey_binary():
    return shutil.which("valkey-server") or fetched()


def replica_of(primary, folder):
    replica = Server(folder, *REPLICATING, f"replicaof 127.0.0.1 {primary.port}")
    until(lambda: is_copying(replica, primary))
    return replica


def is_copying(replica, primary):
    """A replica that has just loaded its copy may be sent nothing more for a second."""
    primary.redis.publish("ping", "")
    written, state = primary.redis.info()["master_repl_offset"], replica.redis.info()
    return state.get("master_link_status") == "up" and state["slave_repl_offset"] >= written


class Sentinel(Server):
    """The sentinel that deploy/ starts."""

    def login(self, user):
        return redis.Redis(
            "127.0.0.1", self.port, password=SENTINEL_PASSWORD, protocol=2, retry=None
        )

    def command(self):
        return ["sh", str(self.deploy / "sentinel.sh"), str(self.folder), *super().command()[2:]]


class Sentinels(contextlib.ExitStack):
    def __init__(self, folder, replicas=1):
        super().__init__()
        self.primary = self.enter_context(Server(folder / "primary", *REPLICATING))
        folders = (folder / f"replica{number}" for number in range(replicas))
        self.replicas = [self.enter_context(replica_of(self.primary, each)) for each in folders]
        watching = {"PRIMARY": f"127.0.0.1 {self.primary.port}", "QUORUM": "1"}
        sentinel = Sentinel(folder / "sentinel", SENTINEL_PASSWORD=SENTINEL_PASSWORD, **watching)
        self.sentinel = self.enter_context(sentinel)
        known = functools.partial(self.sentinel.redis.sentinel_slaves, "main")
        until(lambda: sum(each["master-link-status"] == "ok" for each in known()) == replicas)
        login = f"turnlog:{PASSWORDS['turnlog']}"
        self.url = f"redis+sentinel://{login}@{self.sentinel.address}/main?sentinel_password={SENTINEL_PASSWORD}"

    def primary_port(self):
        return self.sentinel.redis.sentinel_master("main")["port"]

    def fail_over(self):
        self.primary.kill()
        until(lambda: self.primary_port() != self.primary.port)


class Cluster(contextlib.ExitStack):
    def __init__(self, folder, replicated=False):
        super().__init__()
        self.nodes, self.replicas = [], {}
        for number in range(3):
            node = self._join(folder / f"node{number}", epoch=number + 1)
            self.ask(node, "ADDSLOTSRANGE", number * SLOTS // 3, (number + 1) * SLOTS // 3 - 1)
            self.nodes.append(node)
        for number, node in enumerate(self.nodes if replicated else ()):
            self.replicas[node] = self._join(folder / f"replica{number}", epoch=number + 4)
        for node, replica in self.replicas.items():
            name = self.ask(node, "MYID")
            until(lambda name=name, replica=replica: name in self.ask(replica, "NODES"))
            self.ask(replica, "REPLICATE", name)
        for node, replica in self.replicas.items():
            until(functools.partial(is_copying, replica, node))
        for node in (*self.nodes, *self.replicas.values()):
            until(lambda node=node: b"cluster_state:ok" in self.ask(node, "INFO"))
            until(lambda node=node: self.ask(node, "NODES").count(b"slave") == len(self.replicas))
        self.url = self.nodes[0].url

    def _join(self, folder, epoch):
        bus = free_port()
        settings = ["cluster-enabled yes", f"cluster-port {bus}", "cluster-node-timeout 4000"]
        node = self.enter_context(Server(folder, *REPLICATING, *settings))
        self.ask(node, "SET-CONFIG-EPOCH", epoch)
        for other in self.nodes:
            self.ask(other, "MEET", "127.0.0.1", node.port, bus)
        return node

    def owner_of(self, key):
        """As the slots were first given out."""
        return self.nodes[self.ask(self.nodes[0], "KEYSLOT", key) * 3 // SLOTS]

    @contextlib.contextmanager
    def frozen(self, node):
        """The node keeps its connections and answers nothing, like a machine that hangs."""
        node.process.send_signal(signal.SIGSTOP)
        try:
            yield
        finally:
            node.process.send_signal(signal.SIGCONT)

    def ask(self, node, *arguments):
        return node.redis.execute_command("CLUSTER", *arguments)

    def grow(self, folder):
        """Add a primary that has no slots yet."""
        node = self._join(folder, epoch=9)
        everyone = [*self.nodes, node]
        names = [self.ask(each, "MYID") for each in everyone]
        until(lambda: all(name in self.ask(each, "NODES") for each in everyone for name in names))
        until(lambda: b"cluster_state:ok" in self.ask(node, "INFO"))
        return node

    def move(self, key, meanwhile, target=None, at_once=3):
        """Move a key's slot, a few keys at a time. By default it goes to the next node."""
        slot, source = self.ask(self.nodes[0], "KEYSLOT", key), self.owner_of(key)
        target = target or self.nodes[(self.nodes.index(source) + 1) % 3]
        self.ask(target, "SETSLOT", slot, "IMPORTING", self.ask(source, "MYID"))
        self.ask(source, "SETSLOT", slot, "MIGRATING", self.ask(target, "MYID"))
        meanwhile()
        while keys := self.ask(source, "GETKEYSINSLOT", slot, at_once):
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
