"""`turnlog gateway`."""

import dataclasses
import resource

import uvloop

from turnlog.gateway.app import Gateway
from turnlog.gateway.settings import GatewaySettings
from turnlog.launch.process import running_url, stop_signal
from turnlog.runtime import logs, metrics, tracing
from turnlog.runtime.logs import log
from turnlog.runtime.settings import DEFAULTS, Settings

WEB_DEFAULTS = GatewaySettings()
SPARE_FILES = 4096
LEAST_SPARE_FILES = 200


def gateway(*, settings: Settings = DEFAULTS, web: GatewaySettings = WEB_DEFAULTS) -> None:
    """Serve the web app, and HTTP and WebSocket for browsers."""
    logs.configure(settings.log_level)
    tracing.configure(settings.traces, "gateway")
    web = dataclasses.replace(web, sockets=_make_room_for(web.sockets))
    server = Gateway(running_url(settings), settings.namespace, web)
    with metrics.serving(settings.metrics, server.problem):
        uvloop.run(server.run(stop_signal()))


def _make_room_for(sockets: int) -> int:
    """Raise the limit on open files as far as is needed and allowed. Returns how many sockets fit.

    Sockets must not take every file, or the gateway could no longer reach Redis.
    """
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = sockets + SPARE_FILES
    files = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
    if soft != resource.RLIM_INFINITY and soft < files:
        resource.setrlimit(resource.RLIMIT_NOFILE, (files, hard))
    if (fitting := min(sockets, max(1, files - LEAST_SPARE_FILES))) < sockets:
        log.info("the limit on open files leaves room for fewer sockets", sockets=fitting)
    return fitting
