"""Replaying an uploaded log. A log brings its own pack, so it gets a process and a time limit."""

import asyncio
import sys

from turnlog.gateway.denial import DeniedError
from turnlog.tools.files import MIB

UPLOAD_LIMIT = 8 * MIB
SECONDS = 20
AT_ONCE = 2


class Replayer:
    def __init__(self) -> None:
        self._places = asyncio.Semaphore(AT_ONCE)

    async def frames(
        self,
        log: bytes,
        eyes: int | None,
        everything: bool,
        span: dict[str, object],
        keys: list[str],
    ) -> bytes:
        """What `turnlog replay --json` prints. `span` has its `at`, `count` and `head`."""
        if self._places.locked():
            raise DeniedError("rate_limited", f"Only {AT_ONCE} logs are replayed at a time.")
        flags = (
            ["--open"] if everything else ["--spectator"] if eyes is None else [f"--seat={eyes}"]
        )
        flags += [f"--{name}={value}" for name, value in span.items() if value]
        flags += [f"--trust={key}" for key in keys]
        pipe = asyncio.subprocess.PIPE
        async with self._places:
            command = ("-P", "-m", "turnlog", "replay", "-", "--json", *flags)
            process = await asyncio.create_subprocess_exec(
                sys.executable, *command, stdin=pipe, stdout=pipe, stderr=pipe
            )
            try:
                async with asyncio.timeout(SECONDS):
                    output, complaint = await process.communicate(log)
            except TimeoutError:
                raise DeniedError(
                    "too_large", f"The log takes over {SECONDS} s to replay."
                ) from None
            finally:
                if process.returncode is None:
                    process.kill()
                    await process.wait()
        if not output:
            said = complaint.decode(errors="replace")
            cause = (
                said.removeprefix("turnlog: -: ") if process.returncode == 2 else "it is damaged"
            )
            raise DeniedError("malformed", f"This file cannot be replayed: {cause.strip()}")
        return output
