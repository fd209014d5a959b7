"""Running a role's loops in threads."""

import threading
from random import Random

from structlog.testing import capture_logs

from turnlog.launch.runner import running
from turnlog.roles.role import Role
from turnlog.runtime.settings import Settings


def test_an_errand_that_a_stop_cuts_off_is_not_reported_as_an_outage(bare):
    begun, closed, threads = threading.Event(), threading.Event(), []

    def errand():
        threads.append(threading.current_thread())
        begun.set()
        closed.wait()
        raise ConnectionError("Bad file descriptor")

    class Slow(Role):
        name = "archive"

        def errands(self):
            return [errand]

    with capture_logs() as logs:
        with running([Slow(bare.store, bare.store.clock, Random(0), Settings())]):
            begun.wait()
        closed.set()
        threads[0].join()
    assert [each for each in logs if each["log_level"] != "info"] == []
