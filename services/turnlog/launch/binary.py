"""Finding a real server to embed: one on PATH, or conda-forge's Valkey, fetched once."""

import asyncio
import contextlib
import fcntl
import itertools
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import platformdirs

from turnlog.errors import TurnlogError
from turnlog.store.operations.health import OLDEST


class Release(NamedTuple):
    kind: str
    version: tuple[int, int]

    def __str__(self) -> str:
        return f"{self.kind} {self.version[0]}.{self.version[1]}"


FETCHED = Release("Valkey", (9, 0))
_ANY_WILL_DO = (
    "no Redis 7 or Valkey is on PATH. Install one (`apt install redis-server` or "
    "`brew install valkey`), or give --redis URL"
)


def server_binary(folder: Path | None = None) -> Path:
    """A folder that has data keeps to its kind of server, as neither reads all of the other's."""
    wanted = _writer_of(folder) if folder else None
    for name, place in itertools.product(("redis-server", "valkey-server"), os.get_exec_path()):
        if (found := shutil.which(name, path=place)) and _fits(Path(found), wanted):
            return Path(found).absolute()
    if not wanted:
        return fetched()
    missing = (
        f"{folder} was written by {wanted}, and no {wanted} or later is on PATH. "
        "Install it to open this folder"
    )
    if wanted.kind != FETCHED.kind or wanted.version > FETCHED.version:
        raise TurnlogError(missing)
    return fetched(missing)


def fetched(advice: str = _ANY_WILL_DO) -> Path:
    cache = platformdirs.user_cache_path("turnlog")
    prefix = cache / "valkey"
    complete = prefix / "complete"
    try:
        cache.mkdir(parents=True, exist_ok=True)
        with (cache / "lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not complete.exists():
                print(f"Fetching Valkey from conda-forge into {prefix}, once…", file=sys.stderr)
                asyncio.run(_install(prefix, cache))
                complete.touch()
    except Exception as error:
        cause = (str(error).splitlines() or [type(error).__name__])[0]
        raise TurnlogError(f"{advice}. Valkey could not be fetched: {cause}") from None
    return prefix / "bin" / "valkey-server"


async def _install(prefix: Path, cache: Path) -> None:
    import rattler  # Slow to import, and needed once.

    gateway = rattler.Gateway(cache_dir=cache / "index")
    virtual = rattler.VirtualPackage.detect()
    wanted = "valkey-server {}.{}.*".format(*FETCHED.version)
    records = await rattler.solve(["conda-forge"], [wanted], gateway, virtual_packages=virtual)
    await rattler.install(records, prefix, cache_dir=cache / "packages", show_progress=False)


def _fits(binary: Path, wanted: Release | None) -> bool:
    """Each server is asked what it is, since `redis-server` can be a link to Valkey."""
    try:
        said = subprocess.run([binary, "--version"], capture_output=True, text=True).stdout
    except OSError:
        return False
    if not (found := re.search(r"v=(\d+)\.(\d+)", said)):
        return False
    kind, version = (
        "Redis" if said.startswith("Redis") else "Valkey",
        (int(found[1]), int(found[2])),
    )
    return version >= OLDEST and (not wanted or (kind == wanted.kind and version >= wanted.version))


def _writer_of(folder: Path) -> Release | None:
    """The data starts with a snapshot, and a snapshot starts by naming the server that wrote it."""
    snapshots = [folder / "appendonly.aof", *folder.glob("*.rdb")]  # As in a backup.
    with contextlib.suppress(FileNotFoundError):
        manifest = (folder / "appendonlydir/appendonly.aof.manifest").read_text(errors="replace")
        names = re.findall(r"^file (\S+) .*type b", manifest, re.MULTILINE)
        snapshots[:0] = [folder / "appendonlydir" / name for name in names]
    for snapshot in snapshots:
        with contextlib.suppress(FileNotFoundError), snapshot.open("rb") as file:
            if found := re.search(rb"(?s)(redis|valkey)-ver.(\d+)\.(\d+)", file.read(64)):
                return Release(found[1].decode().title(), (int(found[2]), int(found[3])))
    return None
