"""`turnlog backup` and `turnlog restore`."""

import contextlib
import dataclasses
import time
from pathlib import Path

from turnlog.cli.operating.history import recover
from turnlog.cli.output import say
from turnlog.errors import TurnlogError
from turnlog.launch.backup import unpack_backup, write_backup
from turnlog.launch.embedded import embedded
from turnlog.launch.roles import reach
from turnlog.runtime.settings import DEFAULTS, HERE, Location, Settings
from turnlog.store.errors import OutdatedError
from turnlog.store.leases import LEASE_MS


def backup(folder: Path, *, location: Location = HERE) -> None:
    """Copy a data folder's server and archive, whether or not `serve` is running.

    Parameters
    ----------
    folder
        A new or empty folder. It will hold secrets, so only you may read it.
    """
    _refuse_own_server(location)
    with reach(location, mending="upgrade") as store:
        write_backup(store, location.data, folder)
    say(f"{location.data} is backed up in {folder}.")


def restore(folder: Path, *, settings: Settings = DEFAULTS) -> None:
    """Fill a new or empty data folder from a backup, and run the recovery.

    Parameters
    ----------
    folder
        What `turnlog backup` wrote.
    """
    _refuse_own_server(settings)
    if settings.archive:
        raise TurnlogError("the archive is restored into the data folder: leave --archive out")
    data = settings.data.absolute()
    unpack_backup(folder, data)
    with embedded(data) as server:
        time.sleep(LEASE_MS / 1000)  # The roles in a fresh snapshot still seem to be running.
        for file in sorted(data.glob("archive/*.sqlite")):
            own = dataclasses.replace(settings, redis=server.url, data=data, namespace=file.stem)
            with contextlib.suppress(OutdatedError):  # `serve` will upgrade it.
                recover(settings=own)
    say(f"{folder} is restored in {settings.data}.")


def _refuse_own_server(location: Location) -> None:
    if location.redis:
        raise TurnlogError(
            "this is for a data folder's embedded server: docs/backup.md has the steps for --redis"
        )
