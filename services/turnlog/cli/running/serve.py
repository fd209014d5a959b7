"""`turnlog serve`: every role under one command, each in a process of its own."""

import contextlib
import dataclasses
import os
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping
from http.client import HTTPConnection
from typing import NamedTuple

from prometheus_client import CollectorRegistry, multiprocess

from turnlog.cli.operating.history import upgrade
from turnlog.cli.output import emit, say
from turnlog.errors import TurnlogError
from turnlog.gateway.settings import GatewaySettings
from turnlog.launch import children
from turnlog.launch.embedded import USUAL_PORT, Embedded, embedded, free_port
from turnlog.launch.gauges import StatusGauges
from turnlog.launch.process import stop_signal
from turnlog.launch.roles import StoppedError, open_store
from turnlog.runtime import logs, metrics
from turnlog.runtime.logs import log
from turnlog.runtime.settings import Positive, Settings
from turnlog.store.errors import STORE_ERRORS, OutdatedError
from turnlog.store.operations.status import status_of
from turnlog.store.server.urls import without_password
from turnlog.store.store import Store

ROLES = ("worker", "effects", "projector", "bots", "matchmaker", "archive", "gateway")
BAD_USAGE = 2
CORES_PER_COPY = 3
"""A busy worker and a busy gateway need a core each, and about one more for Redis and the rest."""


def serve(
    *,
    json: bool = False,
    workers: Positive | None = None,
    gateways: Positive | None = None,
    settings: Settings = Settings(),  # noqa: B008
    web: GatewaySettings = GatewaySettings(),  # noqa: B008
) -> None:
    """Run every role, on an embedded server unless --redis is given.

    Parameters
    ----------
    json
        Say where to connect as one line of JSON, which holds the embedded server's password.
    workers
        How many to run. By default one for every three cores, up to one for each partition.
    gateways
        How many to run, on the one port. By default as many as there would be workers.
    """
    logs.configure(settings.log_level)
    stop = stop_signal()
    host, port = web.address()
    if web.http is None or port == 0:
        web = dataclasses.replace(web, http=f"{host}:{free_port(port)}")
    with contextlib.suppress(StoppedError), contextlib.ExitStack() as exits:
        server = (
            None if settings.redis else exits.enter_context(embedded(settings.data, USUAL_PORT))
        )
        url = server.url if server else settings.redis or ""
        # The data folder counts as named, even if it is the usual one.
        shared = dataclasses.replace(
            settings, redis=url, data=settings.data.absolute(), metrics=None
        )
        try:
            store = open_store(url, shared, stop)
        except OutdatedError:
            upgrade(location=shared)
            store = open_store(url, shared, stop)
        exits.callback(store.close)
        registry, counts = CollectorRegistry(), None
        if settings.metrics:
            counts = exits.enter_context(tempfile.TemporaryDirectory(prefix="turnlog-metrics-"))
            multiprocess.MultiProcessCollector(registry, counts)  # type: ignore[no-untyped-call]
            registry.register(StatusGauges(store))
        copies = min(max(1, (os.cpu_count() or 1) // CORES_PER_COPY), len(store.partitions))
        sizes = dict.fromkeys(ROLES, 1) | {
            "worker": workers or copies,
            "gateway": gateways or copies,
        }
        if sizes["gateway"] > 1:
            web.listen().close()  # Or our gateways would share the port with another service's.
            web = dataclasses.replace(web, share_port=True)
        crew = Crew(sizes, _variables(shared) | _variables(web), server, counts)
        exits.callback(crew.stop)
        exits.enter_context(metrics.serving(settings.metrics, crew.problem, registry))
        while not stop.wait(0.05) and not _ready(store, web):
            crew.keep_up()
        if not stop.is_set():
            _announce(url, f"http://{web.http}", json, ours=server is not None)
        while not stop.wait(0.5):
            crew.keep_up()


class Member(NamedTuple):
    role: str
    copy: int


class Crew:
    """The roles' processes. One that dies is started again."""

    def __init__(
        self,
        sizes: Mapping[str, int],
        variables: Mapping[str, str],
        server: Embedded | None,
        counts: str | None,
    ) -> None:
        """Given a folder for `counts`, the roles keep their metrics there and serve /health."""
        inherited = {k: v for k, v in os.environ.items() if not k.startswith("TURNLOG_")}
        self._environment = inherited | dict(variables)
        self._server = server
        self._counts = counts
        self._members = [Member(role, n) for role, size in sizes.items() for n in range(size)]
        self._health_ports: dict[Member, int] = {}
        self._processes: dict[Member, subprocess.Popen[bytes]] = {}
        self._started: dict[Member, float] = {}

    def keep_up(self) -> None:
        if self._server and self._server.process.poll() is not None:
            log.error("the embedded server died, and is started again")
            self._server.start()
        for member in self._members:
            role = member.role
            if process := self._processes.get(member):
                if process.poll() is None or time.monotonic() - self._started[member] < 1:
                    continue
                if process.returncode == BAD_USAGE:
                    raise TurnlogError(f"the {role} cannot run")
                log.error("a role died, and is started again", role=role, status=process.returncode)
                children.stop([process])
                if self._counts:
                    multiprocess.mark_process_dead(process.pid, self._counts)  # type: ignore[no-untyped-call]
            self._start(member)

    def _start(self, member: Member) -> None:
        role = member.role
        may_seal = role == "worker"
        environment = {
            k: v for k, v in self._environment.items() if may_seal or "_SEAL_KEY" not in k
        }
        if self._counts:
            self._health_ports[member] = port = free_port()
            environment["TURNLOG_METRICS"] = f"127.0.0.1:{port}"
            environment["PROMETHEUS_MULTIPROC_DIR"] = self._counts
        command = [sys.executable, "-P", "-m", "turnlog", role]
        self._processes[member] = children.spawn(command, env=environment)
        self._started[member] = time.monotonic()

    def problem(self) -> str | None:
        for (role, _), port in list(self._health_ports.items()):
            with contextlib.closing(HTTPConnection("127.0.0.1", port, timeout=2)) as probe:
                try:
                    probe.request("GET", "/health")
                    if (answer := probe.getresponse()).status != 200:
                        return f"{role}: {answer.read().decode().strip()}"
                except OSError:
                    return f"{role}: it does not answer"
        return None

    def stop(self) -> None:
        children.stop(list(self._processes.values()))


def _variables(settings: Settings | GatewaySettings) -> dict[str, str]:
    """Settings travel in the environment, where no other user can read a password."""
    values = dataclasses.asdict(settings).items()
    return {f"TURNLOG_{name.upper()}": str(value) for name, value in values if value is not None}


def _ready(store: Store, web: GatewaySettings) -> bool:
    try:
        socket.create_connection(web.address(), timeout=1).close()
        return all(all(each.owners.values()) for each in status_of(store).partitions)
    except (*STORE_ERRORS, OSError):
        return False


def _announce(url: str, http: str, json: bool, *, ours: bool) -> None:
    """Plain words often end up in a log, so they hold no password."""
    if json:
        emit({"redis": url if ours else without_password(url), "http": http})
    else:
        say(f"turnlog is ready. Play at {http} and connect to {without_password(url)}")
        if ours:
            say("That server has a password. `turnlog url` prints its URL with the password.")
        say("Ctrl-C stops it.")
