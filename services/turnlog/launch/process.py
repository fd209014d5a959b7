"""What a process needs before it reaches the server. This imports little, so that it is quick."""

import signal
import threading

from turnlog.errors import TurnlogError
from turnlog.launch.embedded import running_in
from turnlog.runtime.settings import Location


def stop_signal() -> threading.Event:
    stop = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, lambda *_: stop.set())
    return stop


def running_url(location: Location) -> str:
    url = location.redis or running_in(location.data)
    if url is None:
        raise TurnlogError(f"give --redis URL, or run `turnlog serve --data {location.data}` first")
    return url
