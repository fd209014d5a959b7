"""One role to a process. Start as many of each as wanted."""

from turnlog.errors import TurnlogError
from turnlog.launch.roles import new_role, reach, run_role
from turnlog.runtime.settings import DEFAULTS, Settings


def worker(*, settings: Settings = DEFAULTS) -> None:
    """Decide commands and commit them."""
    from turnlog.roles.worker import Worker

    run_role(Worker, settings)


def effects(*, settings: Settings = DEFAULTS) -> None:
    """Fire timed effects and move clocks."""
    from turnlog.roles.effects import Effects

    run_role(Effects, settings)


def projector(*, settings: Settings = DEFAULTS) -> None:
    """Keep the read models up to date, and answer queries."""
    from turnlog.roles.projector import Projector

    run_role(Projector, settings)


def bots(*, settings: Settings = DEFAULTS) -> None:
    """Play every seat that has a bot."""
    from turnlog.roles.bots import Bots

    run_role(Bots, settings)


def matchmaker(*, settings: Settings = DEFAULTS) -> None:
    """Pair the players who seek opponents, and give them what they earn."""
    from turnlog.roles.matchmaker import Matchmaker

    run_role(Matchmaker, settings)


def archive(*, once: bool = False, settings: Settings = DEFAULTS) -> int:
    """Free Redis of the ended matches and the resting players that the archive holds.

    Parameters
    ----------
    once
        Archive what is due now, then exit: with status 1 if a match had to stay.
    """
    from turnlog.roles.archiver import Archiver
    from turnlog.runtime import logs

    if not once:
        run_role(Archiver, settings)
        return 0
    logs.configure(settings.log_level)
    with reach(settings, partitions=settings.partitions) as store:
        archiver = new_role(Archiver, store, settings)
        if not archiver.is_allowed():
            raise TurnlogError("say where the archive is, with --archive or --data")
        archiver.record(store.partitions)
        archiver.trim_results()
        for partition in store.partitions:
            while archiver.sweep(partition):
                pass
    return int(archiver.failures > 0)
