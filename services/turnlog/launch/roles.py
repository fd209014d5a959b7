"""Reaching the server, and running roles in this process."""

import contextlib
import os
import random
import threading
from collections.abc import Iterator, Sequence
from typing import TypeVar

from prometheus_client import REGISTRY

from turnlog.errors import TurnlogError
from turnlog.launch.embedded import embedded, running_in
from turnlog.launch.gauges import StatusGauges
from turnlog.launch.process import running_url, stop_signal
from turnlog.launch.runner import running
from turnlog.roles.health import RETRY_SECONDS
from turnlog.roles.role import Role
from turnlog.runtime import logs, metrics, tracing
from turnlog.runtime.collector import tune_collector
from turnlog.runtime.logs import log
from turnlog.runtime.settings import Location, Settings
from turnlog.store.errors import STORE_ERRORS, Mending, cause_of
from turnlog.store.operations.health import inspect_server
from turnlog.store.server.urls import describe, is_worth_waiting, without_password
from turnlog.store.store import Store

R = TypeVar("R", bound=Role)


class StoppedError(Exception):
    """The process was told to stop before it had reached the server."""


@contextlib.contextmanager
def reach(
    location: Location, *, mending: Mending | None = None, partitions: int | None = None
) -> Iterator[Store]:
    """For a command that runs once: the given server, or the data folder's, started if need be.

    Given a number of `partitions`, this sets an empty server up.
    """
    with contextlib.ExitStack() as exits:
        url = location.redis or running_in(location.data)
        if url is None:
            if not any(location.data.glob("*" if partitions else "appendonly*")):
                raise TurnlogError(
                    f"no matches are in {location.data}: give --data DIR or --redis URL"
                )
            url = exits.enter_context(embedded(location.data)).url
        try:
            place, namespace = location.archive_place, location.namespace
            store = Store(url, namespace, partitions=partitions, archive=place, mending=mending)
            exits.callback(store.close)
            if mending is None:
                store.archive.link.verify()
            yield store
        except STORE_ERRORS as error:
            raise TurnlogError(describe(url, error)) from None


def open_store(url: str, settings: Settings, stop: threading.Event | None = None) -> Store:
    """Check the server and set the installation up. Given `stop`, wait while it is away."""
    said = False
    while True:
        try:
            warnings = inspect_server(url, settings.namespace, waits=settings.replicas != 0)
            store = Store(
                url,
                settings.namespace,
                partitions=settings.partitions,
                archive=settings.archive_place,
            )
            if settings.replicas is not None:
                store.replication.require(settings.replicas)
            store.archive.link.verify()
        except STORE_ERRORS as error:
            if stop is None or not is_worth_waiting(url, error):
                raise TurnlogError(describe(url, error)) from None
            if not said:
                log.warning("waiting for the server", cause=cause_of(error))
            said = True
            if stop.wait(RETRY_SECONDS):
                raise StoppedError from None
        else:
            for warning in warnings:
                log.warning(warning)
            return store


def new_role(kind: type[R], store: Store, settings: Settings) -> R:
    """A role on the server's clock, with the system's randomness."""
    return kind(store, store.clock, random.SystemRandom(), settings)


@contextlib.contextmanager
def in_threads(
    store: Store, settings: Settings, kinds: Sequence[type[Role]]
) -> Iterator[list[Role]]:
    roles = [new_role(kind, store, settings) for kind in kinds]
    with running(roles):
        yield roles


def run_role(kind: type[Role], settings: Settings) -> None:
    """Until SIGTERM or Ctrl-C."""
    logs.configure(settings.log_level)
    tracing.configure(settings.traces, kind.name)
    os.nice(kind.niceness)
    stop, url = stop_signal(), running_url(settings)
    roles: list[Role] = []
    with (
        contextlib.suppress(StoppedError),
        metrics.serving(settings.metrics, lambda: roles[0].health.problem() if roles else None),
        contextlib.closing(open_store(url, settings, stop)) as store,
        in_threads(store, settings, [kind]) as started,
    ):
        roles += started
        if settings.metrics and kind.name == "projector":
            REGISTRY.register(StatusGauges(store))
        tune_collector()
        log.info("started", role=kind.name, server=without_password(url))
        while not stop.wait(RETRY_SECONDS):
            if error := roles[0].health.fatal:
                raise error
