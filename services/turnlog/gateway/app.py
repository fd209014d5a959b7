"""Putting the gateway together and serving it."""

import asyncio
import contextlib
import logging
import socket
import threading
import time
from typing import Any

import uvicorn
from litestar import Litestar, Response
from litestar.di import Provide
from litestar.exceptions import HTTPException

from turnlog.client import OverloadedError, RefusedError
from turnlog.client.connection import LOST
from turnlog.client.forwarder import Forwarder
from turnlog.errors import TurnlogError
from turnlog.gateway.admission.buffers import STALLED_SECONDS as UNREAD_SECONDS
from turnlog.gateway.admission.guard import Guard
from turnlog.gateway.admission.limits import Limits
from turnlog.gateway.admission.origins import Origins
from turnlog.gateway.admission.proxies import behind
from turnlog.gateway.admission.traced import traced
from turnlog.gateway.denial import STATUSES, DeniedError, overloaded
from turnlog.gateway.following.relay import Relay
from turnlog.gateway.following.websocket import Socket
from turnlog.gateway.host import Host
from turnlog.gateway.oidc import Provider
from turnlog.gateway.routes import openapi
from turnlog.gateway.routes.api import api
from turnlog.gateway.routes.parameters import check_query, sign_in_guard
from turnlog.gateway.routes.replays import UPLOAD_LIMIT, Replayer
from turnlog.gateway.settings import GatewaySettings
from turnlog.gateway.site import site
from turnlog.gateway.tokens import check_key
from turnlog.protocol.messages import BODY_LIMIT
from turnlog.runtime.collector import collect_in_small_steps, tune_collector
from turnlog.runtime.logs import log, whereabouts
from turnlog.runtime.metrics import STALLED_SECONDS
from turnlog.store.errors import NotSetUpError, cause_of, is_transient
from turnlog.store.gateway_state import GatewayState
from turnlog.store.server.urls import describe, is_worth_waiting

CHECK_SECONDS = 1.0
CROWD_SOCKETS = 50
"""So many more sockets from one check to the next are a crowd that is coming back."""
CROWD_LULL_CHECKS = 20
"""A crowd comes in waves. A client may wait 12 s for a connection, and 7.5 s before the next."""
MAX_CROWD_CHECKS = 120
ACCEPTS_PER_TURN = 32
"""In one turn, the event loop accepts one connection from each handle on the port. With a single
handle, a busy gateway would take new callers more slowly than they give up."""
KEEP_ALIVE_SECONDS = 75
"""Longer than a load balancer keeps an idle connection, so that it never reuses a closing one."""

# The server would report each stalled reader that we hang up on as a fault of ours.
logging.getLogger("uvicorn.error").addFilter(
    lambda record: "without completing response" not in str(record.msg)
)


def routed(host: Host, requires_sign_in: bool = False) -> Litestar:
    replayer = Replayer()
    return Litestar(
        [api(), site()],
        dependencies={
            "host": Provide(lambda: host, sync_to_thread=False),
            "replayer": Provide(lambda: replayer, sync_to_thread=False),
        },
        guards=[check_query, *[sign_in_guard(host)] * requires_sign_in],
        opt={"requires_sign_in": requires_sign_in},
        exception_handlers={Exception: _refuse},
        openapi_config=openapi.config(),
        request_max_body_size=BODY_LIMIT,
        logging_config=None,
    )


def _refuse(request: object, error: Exception) -> Response[Any]:
    denial = _denial(error)
    return Response(denial.body, status_code=denial.status, headers=denial.headers)


def _denial(error: Exception) -> DeniedError:
    match error:
        case DeniedError():
            return error
        case RefusedError(error=refusal):
            return DeniedError(refusal.code, refusal.message, refusal.rule)
        case OverloadedError():
            return overloaded()
        case HTTPException(status_code=405):
            return DeniedError.wrong_method((error.headers or {}).get("allow", "").split(", "))
        case HTTPException(status_code=413):
            limits = f"{BODY_LIMIT} bytes, or {UPLOAD_LIMIT} for a log"
            return DeniedError("too_large", f"The limit on a body is {limits}.")
        case HTTPException(status_code=status) if status < 500:
            code = next((name for name, each in STATUSES.items() if each == status), "malformed")
            extra: Any = error.extra or ()
            details = (f"{each.get('key')}: {each['message']}" for each in extra)
            return DeniedError(code, "; ".join(details) or error.detail)
        case RecursionError() | UnicodeError():
            return DeniedError("malformed", "The body is nested too deeply, or is not UTF-8.")
    if isinstance(error, LOST):
        return DeniedError("unavailable", "The service did not answer; try again with the same id.")
    log.error("a request failed", error=whereabouts(error))
    return DeniedError("internal", "The gateway failed.")


async def _take_crowd_in(limits: Limits) -> None:
    """Wait for as long as players are pouring back, as they do after a restart."""
    last_check = 0
    for check in range(MAX_CROWD_CHECKS):
        before = limits.all_sockets
        await asyncio.sleep(CHECK_SECONDS)
        if limits.all_sockets - before >= CROWD_SOCKETS:
            last_check = check + CROWD_LULL_CHECKS
        if check == last_check:
            return


class Gateway:
    def __init__(self, url: str, namespace: str, settings: GatewaySettings) -> None:
        if settings.signing_key is not None:
            check_key(settings.signing_key)
        if settings.backend_key:
            check_key(settings.backend_key, "back end's key")
        Provider.of(settings)  # Wrong settings are refused before the server is waited for.
        self._proxies = settings.proxies()
        self._origins = Origins(settings)
        self._url = url
        self._namespace = namespace
        self._settings = settings
        self._turned = time.monotonic()
        self._problem: str | None = None

    def problem(self) -> str | None:
        """Why the gateway is unhealthy, if it is."""
        stalled = time.monotonic() - self._turned > STALLED_SECONDS
        return "its event loop has stalled" if stalled else self._problem

    async def run(self, stop: threading.Event) -> None:
        async with contextlib.AsyncExitStack() as exits:
            host = await self._reach(exits, stop)
            if host is None:
                return
            server = uvicorn.Server(self._config(host))
            listener = exits.enter_context(self._listen())
            handles = [exits.enter_context(listener.dup()) for _ in range(ACCEPTS_PER_TURN)]
            serving = asyncio.create_task(server.serve(handles))
            tune_collector()
            log.info(
                "started", role="gateway", address=":".join(map(str, self._settings.address()))
            )
            exits.callback((crowd := asyncio.create_task(_take_crowd_in(host.limits))).cancel)
            for chore in (
                self._keep_checking(host, crowd),
                host.names.keep_fresh(),
                host.presence.keep_fresh(),
                host.access.keep_fresh(),
                collect_in_small_steps(),
            ):
                exits.callback(asyncio.create_task(chore).cancel)
            exits.callback(host.wording.close)
            while not (stop.is_set() or serving.done()):
                self._turned = time.monotonic()
                await asyncio.sleep(0.1)
            server.should_exit = True
            await serving

    async def _keep_checking(self, host: Host, crowd: "asyncio.Task[None]") -> None:
        """Notice a refusal that waiting cannot mend, and a key that went with the server's data.

        This also keeps the gateway's clock at the installation's time, and tells the roles that a
        gateway is there. That lets clocks run, so it waits until the crowd is in.
        """
        while True:
            await asyncio.sleep(CHECK_SECONDS)
            problem = host.client.problem
            try:
                await host.agree_on_key()
                await host.state.keep_time()
                if crowd.done():
                    await host.state.report_in()
            except LOST as error:
                problem = problem if is_transient(error) else cause_of(error)
            if problem and problem != self._problem:
                log.error("the gateway is unhealthy", cause=problem)
            self._problem = problem

    async def _reach(self, exits: contextlib.AsyncExitStack, stop: threading.Event) -> Host | None:
        said = False
        while not stop.is_set():
            self._turned = time.monotonic()
            try:
                async with contextlib.AsyncExitStack() as attempt:
                    host = await self._connect(attempt)
                    exits.push_async_exit(attempt.pop_all())
                    return host
            except (*LOST, NotSetUpError) as error:
                if not (isinstance(error, NotSetUpError) or is_worth_waiting(self._url, error)):
                    raise TurnlogError(describe(self._url, error)) from None
                if not said and not isinstance(error, NotSetUpError):
                    log.warning("waiting for the server", role="gateway", cause=cause_of(error))
                    said = True
                await asyncio.sleep(0.1)
        return None

    async def _connect(self, exits: contextlib.AsyncExitStack) -> Host:
        client = Relay(self._url, namespace=self._namespace, name="gateway", timeout=10)
        await exits.enter_async_context(client)
        state = await exits.enter_async_context(GatewayState(self._url, self._namespace))
        host = Host(client, state, self._settings)
        if self._settings.backend_key:
            forwarder = Forwarder(self._url, namespace=self._namespace, name="gateway", timeout=10)
            host.forwarder = await exits.enter_async_context(forwarder)
        await host.agree_on_key()
        await state.keep_time()
        await host.access.load()
        check_key(host.tokens.key)
        return host

    def _listen(self) -> socket.socket:
        listener = self._settings.listen()
        # Closing a connection waits for its reader. This frees the buffers of one that never reads.
        if option := getattr(socket, "TCP_USER_TIMEOUT", None):
            listener.setsockopt(socket.IPPROTO_TCP, option, 2000 * UNREAD_SECONDS)
        return listener

    def _config(self, host: Host) -> uvicorn.Config:
        app = routed(host, self._settings.require_sign_in)
        guarded = traced(Guard(app, self._origins, host.limits, self.problem))
        return uvicorn.Config(
            behind(self._proxies, self._settings.proxy_hops, guarded),
            interface="asgi3",
            lifespan="off",
            access_log=False,
            log_level="error",
            server_header=False,
            proxy_headers=False,
            timeout_keep_alive=KEEP_ALIVE_SECONDS,
            ws=Socket,
            timeout_graceful_shutdown=2,
        )
