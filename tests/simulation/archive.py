"""The simulated installation's archive: a real SQLite file, with faults around each use of it."""

import contextlib
from unittest import mock

from turnlog.store.archive import link, sql
from turnlog.store.archive.link import Link
from turnlog.store.archive.sql import Sql
from turnlog.store.logs import resting
from turnlog.store.logs.resting import Resting

AT_A_COMMIT = ("die before a SQL commit", "die after a SQL commit", "lose a SQL commit's answer")
LATE_WRITE = "freeze before writing a read model"


@contextlib.contextmanager
def simulated_archive(world):
    """Faults strike only the roles. Nothing here waits, or draws from anything but the seed."""
    reading, writing, bringing_back = Sql.reading, Sql.writing, Resting.bring_back

    def read(self):
        if process := world.running:
            process.before_call()
            if world.archive_is_away:
                world.turned_away_at = world.time
                raise self.away("the simulation has taken it away")
        return reading(self)

    @contextlib.contextmanager
    def write(self, *subjects, **options):
        process = world.running
        before, after, unanswered = AT_A_COMMIT
        if process and subjects[0].startswith("shard") and process.suffers(LATE_WRITE):
            world.run_for(6000)  # Its lease lapses, and another projector overtakes it.
        with writing(self, *subjects, **options) as connection:
            yield connection
            if process and process.suffers(before):
                process.die()
        if process and process.suffers(after):
            process.die()
        if process and process.suffers(unanswered):
            world.turned_away_at = world.time
            raise self.away("the answer was lost")

    def bring_back(self, stream):
        bringing_back(self, stream)
        world.returns += "/" in stream

    pragmas = sql._PRAGMAS.replace("synchronous=FULL", "synchronous=OFF")
    with (
        mock.patch.multiple(Sql, reading=read, writing=write),
        mock.patch.multiple(sql, WAIT_SECONDS=0, _PRAGMAS=pragmas),
        mock.patch.object(Resting, "bring_back", bring_back),
        mock.patch.object(resting, "STAY_MS", 3000),
        mock.patch.object(Link, "promptly", lambda _, job: job()),
        mock.patch.object(link, "secrets", token_hex=lambda n: world.random.randbytes(n).hex()),
    ):
        yield
