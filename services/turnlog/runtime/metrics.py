"""Prometheus metrics, and the port that serves them with the health checks."""

import socket
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer

from prometheus_client import (
    CONTENT_TYPE_LATEST,
    REGISTRY,
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    generate_latest,
)
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from turnlog.errors import TurnlogError

STALLED_SECONDS = 30.0
"""A process whose loop has not turned for this long is no longer live."""
STALLED = "has stalled"
"""How a problem's description ends if restarting the process would mend the problem."""
BUCKETS = (*(n / 10**power for power in (4, 3, 2, 1, 0) for n in (1, 2.5, 5)), 10, 30, 60)
"""The histograms' bounds, in seconds. A usual commit takes less than a millisecond."""

COMMANDS = Counter("turnlog_commands", "Commands handled, by `ok` or error code", ["outcome"])
# Prometheus sees no increase in a series' first value, so those that an alert counts start at 0.
for _outcome in ("malformed", "too_large", "wrong_partition"):
    COMMANDS.labels(_outcome)
QUEUE_WAIT = Histogram(
    "turnlog_queue_wait_seconds", "From queueing a batch until it is read", buckets=BUCKETS
)
COMMIT_TIME = Histogram(
    "turnlog_commit_seconds", "From reading a batch until it is committed", buckets=BUCKETS
)
TIMER_LATENESS = Histogram(
    "turnlog_timer_lateness_seconds", "From due until acted on", ["kind"], buckets=BUCKETS
)
SHED = Counter("turnlog_shed", "Requests that a gateway turned away, by error code", ["code"])
TIMERS = Counter("turnlog_timers_sent", "Due timers handed to dramatiq")
PROJECTED = Counter("turnlog_projected", "Changes to matches that were projected")
SET_ASIDE = Counter("turnlog_set_aside", "Failures for which a match was set aside", ["role"])
ARCHIVED = Counter("turnlog_archived", "Matches moved to the archive")
BOT_MOVES = Counter("turnlog_bot_moves", "Commands that bots sent")
WEBHOOK_CALLS = Counter("turnlog_webhook_calls", "By `delivered` or `failed`", ["outcome"])
SOCKETS = Gauge("turnlog_gateway_sockets", "Open WebSockets", multiprocess_mode="livesum")


def host_and_port(address: str, flag: str) -> tuple[str, int]:
    host, _, port = address.rpartition(":")
    if not (port.isascii() and port.isdigit() and int(port) < 65536):
        raise TurnlogError(f"{flag} takes HOST:PORT, not {address!r}")
    return host.strip("[]") or "127.0.0.1", int(port)


class _Unhealthy(Collector):
    def __init__(self, cause: str | None) -> None:
        self._cause = cause

    def collect(self) -> Iterator[GaugeMetricFamily]:
        yield GaugeMetricFamily("turnlog_unhealthy", "1 while /health fails", bool(self._cause))


@contextmanager
def serving(
    address: str | None, problem: Callable[[], str | None], registry: CollectorRegistry = REGISTRY
) -> Iterator[None]:
    """Serve /metrics and two checks: /health fails on any `problem`, and /live only on a stall."""
    if address is None:
        yield
        return
    host, port = host_and_port(address, "--metrics")

    class Server(ThreadingTCPServer):
        address_family = socket.AF_INET6 if ":" in host else socket.AF_INET
        allow_reuse_address = daemon_threads = True

    class Handler(BaseHTTPRequestHandler):
        timeout = 5

        def do_GET(self) -> None:
            status, body = 404, b"try /health, /live or /metrics\n"
            cause = problem()
            if self.path == "/live" and not (cause or "").endswith(STALLED):
                cause = None
            if self.path == "/metrics":
                status, body = 200, generate_latest(registry) + generate_latest(_Unhealthy(cause))
            elif self.path in ("/health", "/live"):
                status, body = 503 if cause else 200, f"{cause or 'ok'}\n".encode()
            self.send_response(status)
            self.send_header("Content-Type", CONTENT_TYPE_LATEST)
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_: object) -> None:
            """Log no requests, since health probes would drown the log."""

    try:
        server = Server((host, port), Handler)
    except OSError as error:
        raise TurnlogError(f"cannot serve metrics on {address}: {error.strerror}") from None
    with server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield
        finally:
            server.shutdown()
