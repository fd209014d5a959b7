"""Bounding the memory that uploads and unread answers hold."""

import asyncio
import contextlib
from collections import Counter
from collections.abc import AsyncIterator

from turnlog.files import MIB
from turnlog.gateway.denial import DeniedError

PIECE = 64 * 1024
"""A longer answer is sent in pieces, and counts as held until the last has gone."""
PER_ADDRESS = 16 * MIB
IN_ALL = 128 * MIB
STALLED_SECONDS = 30
"""How long a caller may take over one piece."""


class Buffer:
    """What one request holds."""

    def __init__(self, address: str, deadline: asyncio.Timeout) -> None:
        self.address = address
        self.size = 0
        self._deadline = deadline
        self._is_dropped = False

    def expect_progress(self, is_expected: bool = True) -> None:
        if not (self._is_dropped or self._deadline.expired()):
            now = asyncio.get_running_loop().time()
            self._deadline.reschedule(now + STALLED_SECONDS if is_expected else None)

    def drop(self) -> None:
        self._is_dropped = True
        if not self._deadline.expired():
            self._deadline.reschedule(0)


class Buffers:
    def __init__(self) -> None:
        self._holding: dict[Buffer, None] = {}
        """Oldest first."""
        self._by_address: Counter[str] = Counter()
        self._total = 0

    @contextlib.asynccontextmanager
    async def request(self, address: str) -> AsyncIterator[Buffer]:
        """Raises TimeoutError if the caller stalls, or if the request is dropped to make room."""
        async with asyncio.timeout(None) as deadline:
            buffer = Buffer(address, deadline)
            try:
                yield buffer
            finally:
                self._release(buffer)

    def hold(self, buffer: Buffer, size: int) -> None:
        """When all is full, the address that holds most gives way, so it keeps nobody out."""
        if self._by_address[buffer.address] - buffer.size >= PER_ADDRESS:
            held = f"{PER_ADDRESS // MIB} MiB of uploads and unread answers"
            raise DeniedError("rate_limited", f"The limit is {held} for one address.")
        self._holding[buffer] = None
        self._by_address[buffer.address] += size
        self._total += size
        buffer.size += size
        while self._total > IN_ALL:
            largest = max(self._holding, key=lambda each: self._by_address[each.address])
            self._release(largest)
            largest.drop()

    def _release(self, buffer: Buffer) -> None:
        if buffer in self._holding:
            del self._holding[buffer]
            self._total -= buffer.size
            self._by_address[buffer.address] -= buffer.size
            buffer.size = 0
            if not self._by_address[buffer.address]:
                del self._by_address[buffer.address]
