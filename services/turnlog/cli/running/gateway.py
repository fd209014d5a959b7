"""`turnlog gateway`."""

import resource

import uvloop

from turnlog.gateway.app import Gateway
from turnlog.gateway.settings import GatewaySettings
from turnlog.launch.process import running_url, stop_signal
from turnlog.runtime import logs, metrics, tracing
from turnlog.runtime.settings import Settings

DEFAULTS = Settings()
WEB_DEFAULTS = GatewaySettings()


def gateway(*, settings: Settings = DEFAULTS, web: GatewaySettings = WEB_DEFAULTS) -> None:
    """Serve the web app, and HTTP and WebSocket for browsers."""
    logs.configure(settings.log_level)
    tracing.configure(settings.traces, "gateway")
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = web.sockets + 1024
    if soft < wanted:
        most = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
        resource.setrlimit(resource.RLIMIT_NOFILE, (most, hard))
    server = Gateway(running_url(settings), settings.namespace, web)
    with metrics.serving(settings.metrics, server.problem):
        uvloop.run(server.run(stop_signal()))
