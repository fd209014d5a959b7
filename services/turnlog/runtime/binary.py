"""Finding a real server to embed: one on PATH, or conda-forge's Valkey, fetched once."""

import asyncio
import fcntl
import re
import shutil
import subprocess
import sys
from pathlib import Path

import platformdirs

from turnlog.errors import TurnlogError
from turnlog.store.operations.health import OLDEST

VALKEY = "valkey-server 9.0.*"


def server_binary() -> Path:
    for name in ("redis-server", "valkey-server"):
        if (found := shutil.which(name)) and _recent(found):
            return Path(found)
    return fetched()


def fetched() -> Path:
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
        raise TurnlogError(
            f"no Redis 7 or Valkey is on PATH, and none could be fetched ({cause}). Install one "
            "(`apt install redis-server` or `brew install valkey`), or give --redis URL."
        ) from None
    return prefix / "bin" / "valkey-server"


async def _install(prefix: Path, cache: Path) -> None:
    import rattler  # Slow to import, and needed once.

    gateway = rattler.Gateway(cache_dir=cache / "index")
    virtual = rattler.VirtualPackage.detect()
    records = await rattler.solve(["conda-forge"], [VALKEY], gateway, virtual_packages=virtual)
    await rattler.install(records, prefix, cache_dir=cache / "packages", show_progress=False)


def _recent(binary: str) -> bool:
    try:
        said = subprocess.run([binary, "--version"], capture_output=True, text=True).stdout
    except OSError:
        return False
    version = re.search(r"v=(\d+)\.(\d+)", said)
    return version is not None and (int(version[1]), int(version[2])) >= OLDEST
