"""Prometheus metrics, and the port that serves them with a health check."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from prometheus_client import (
    CONTENT_TYPE_LATEST,
    REGISTRY,
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    generate_latest,
)

from turnlog.errors import TurnlogError

COMMANDS = Counter("turnlog_commands", "Commands handled, by `ok` or error code", ["outcome"])
QUEUE_WAIT = Histogram("turnlog_queue_wait_seconds", "From queueing a batch until it is read")
COMMIT_TIME = Histogram("turnlog_commit_seconds", "From reading a batch until it is committed")
TIMER_LATENESS = Histogram("turnlog_timer_lateness_seconds", "From due until acted on", ["kind"])
SHED = Counter("turnlog_shed", "Requests that a gateway turned away, by error code", ["code"])
TIMERS = Counter("turnlog_timers_sent", "Due timers handed to dramatiq")
PROJECTED = Counter("turnlog_projected", "Changes to matches that were projected")
UNFOLDED = Counter("turnlog_unfolded", "Changes to matches that could not be folded")
SET_ASIDE = Counter("turnlog_set_aside", "Failures for which a match was set aside", ["role"])
ARCHIVED = Counter("turnlog_archived", "Matches moved to the archive")
BOT_MOVES = Counter("turnlog_bot_moves", "Commands that bots sent")
SOCKETS = Gauge("turnlog_gateway_sockets", "Open WebSockets", multiprocess_mode="livesum")


def host_and_port(address: str, flag: str) -> tuple[str, int]:
    host, _, port = address.rpartition(":")
    if not (port.isascii() and port.isdigit() and int(port) < 65536):
        raise TurnlogError(f"{flag} takes HOST:PORT, not {address!r}")
    return host.strip("[]") or "127.0.0.1", int(port)


@contextmanager
def serving(
    address: str | None, problem: Callable[[], str | None], registry: CollectorRegistry = REGISTRY
) -> Iterator[None]:
    """Serve /metrics, and /health, which says what `problem` finds."""
    if address is None:
        yield
        return

    class Handler(BaseHTTPRequestHandler):
        timeout = 5

        def do_GET(self) -> None:
            status, body = 404, b"try /health or /metrics\n"
            if self.path == "/metrics":
                status, body = 200, generate_latest(registry)
            elif self.path == "/health":
                cause = problem()
                status, body = 503 if cause else 200, f"{cause or 'ok'}\n".encode()
            self.send_response(status)
            self.send_header("Content-Type", CONTENT_TYPE_LATEST)
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_: object) -> None:
            """Probes would drown the log."""

    try:
        server = ThreadingHTTPServer(host_and_port(address, "--metrics"), Handler)
    except OSError as error:
        raise TurnlogError(f"cannot serve metrics on {address}: {error.strerror}") from None
    with server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield
        finally:
            server.shutdown()
