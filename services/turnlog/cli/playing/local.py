"""A whole service inside this process, for the demo and for play."""

import contextlib
import signal
import sys
from collections.abc import Iterator, Sequence

from turnlog.client import BlockingClient
from turnlog.launch.embedded import embedded, running_in
from turnlog.launch.roles import in_threads, open_store
from turnlog.roles.bots import Bots
from turnlog.roles.effects import Effects
from turnlog.roles.projector import Projector
from turnlog.roles.role import Role
from turnlog.roles.worker import Worker
from turnlog.runtime import logs
from turnlog.runtime.settings import Location, Settings
from turnlog.store.store import Store


@contextlib.contextmanager
def local_service(
    location: Location, kinds: Sequence[type[Role]] = (Worker, Effects, Projector, Bots)
) -> Iterator[tuple[Store, BlockingClient]]:
    """Our roles share the partitions with any others that are running there."""
    logs.configure("error")
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))
    settings = Settings(**vars(location))
    with contextlib.ExitStack() as exits:
        url = location.redis or running_in(location.data)
        url = url or exits.enter_context(embedded(location.data)).url
        store = exits.enter_context(contextlib.closing(open_store(url, settings)))
        exits.enter_context(in_threads(store, settings, kinds))
        yield store, exits.enter_context(BlockingClient(url, namespace=location.namespace))
