"""Replaying an uploaded log. A log brings its own pack, so it gets a process and a time limit."""

import asyncio
import contextlib
import sys
import time
from collections.abc import AsyncIterator
from typing import Any
from weakref import WeakValueDictionary

from turnlog.files import MIB
from turnlog.gateway.admission.limits import Allowance
from turnlog.gateway.denial import DeniedError

UPLOAD_LIMIT = 8 * MIB
ANSWER_LIMIT = 64 * MIB
SECONDS = 20
AT_ONCE = 2
WAITING_SECONDS = 40
SHARE = 0.5
"""The part of the time for which one address's logs may be running, once it has used its burst."""
BURST_SECONDS = 60


class Replayer:
    def __init__(self) -> None:
        self._places = asyncio.Semaphore(AT_ONCE)
        self._turns: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        refusal = "This address has had its share of the time for replays."
        self._time = Allowance(SHARE, BURST_SECONDS, refusal)

    async def frames(
        self,
        address: str,
        log: bytes,
        eyes: int | None,
        everything: bool,
        span: dict[str, object],
        keys: list[str],
    ) -> bytes:
        """What `turnlog replay --json` prints. `span` has its `at`, `count` and `head`."""
        flags = (
            ["--open"] if everything else ["--spectator"] if eyes is None else [f"--seat={eyes}"]
        )
        flags += [f"--{name}={value}" for name, value in span.items() if value]
        flags += [f"--trust={key}" for key in keys]
        async with self._turn(address):
            output, complaint = await _replay(log, flags)
        if not output.endswith(b"]}\n"):
            raise DeniedError("malformed", f"This file cannot be replayed: {_cause(complaint)}")
        return output

    @contextlib.asynccontextmanager
    async def _turn(self, address: str) -> AsyncIterator[None]:
        """An address has one log running or in line for a place, so addresses take turns."""
        self._time.of(address).check()
        async with contextlib.AsyncExitStack() as held:
            try:
                async with asyncio.timeout(WAITING_SECONDS):
                    await held.enter_async_context(self._turns.setdefault(address, asyncio.Lock()))
                    self._time.of(address).check()
                    await held.enter_async_context(self._places)
            except TimeoutError:
                cause = f"Other logs kept this one waiting for {WAITING_SECONDS} s."
                raise DeniedError("overloaded", cause) from None
            began = time.monotonic()
            held.callback(lambda: self._time.of(address).charge(time.monotonic() - began))
            yield


async def _replay(log: bytes, flags: list[str]) -> tuple[bytes, bytes]:
    """The process's standard output and standard error."""
    pipe = asyncio.subprocess.PIPE
    command = ("-P", "-m", "turnlog", "replay", "-", "--json", *flags)
    process: Any = await asyncio.create_subprocess_exec(
        sys.executable, *command, stdin=pipe, stdout=pipe, stderr=pipe
    )
    try:
        process.stdin.write(log)
        process.stdin.close()
        async with asyncio.timeout(SECONDS):
            output, complaint = await asyncio.gather(_read(process.stdout), _read(process.stderr))
    except TimeoutError:
        raise DeniedError("too_large", f"The log takes over {SECONDS} s to replay.") from None
    finally:
        with contextlib.suppress(ProcessLookupError):
            process.kill()
        await process.stdout.read()  # Waiting for a process also waits for its pipes.
        await process.wait()
    return output, complaint


async def _read(pipe: asyncio.StreamReader) -> bytes:
    try:
        await pipe.readexactly(ANSWER_LIMIT + 1)
    except asyncio.IncompleteReadError as ended:
        return ended.partial
    cause = f"The frames take over {ANSWER_LIMIT // MIB} MiB: ask for fewer, with `count`."
    raise DeniedError("too_large", cause)


def _cause(complaint: bytes) -> str:
    """Only the command's own words. A warning or a traceback would name the server's files."""
    lines = complaint.decode(errors="replace").splitlines()
    own = (line.removeprefix("turnlog: ") for line in lines if line.startswith("turnlog: "))
    return " ".join(line.removeprefix("-: ") for line in own) or "it is damaged"
