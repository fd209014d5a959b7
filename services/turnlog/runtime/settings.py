"""Every setting of the services. Each is a flag and a TURNLOG_ variable."""

import zlib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Literal, NamedTuple

from cyclopts import Parameter, validators

Positive = Annotated[int, Parameter(validator=validators.Number(gte=1))]
Partitions = Annotated[int, Parameter(validator=validators.Number(gte=1, lte=1024))]
Seconds = Annotated[float, Parameter(validator=validators.Number(gte=0))]


USUAL_DATA = Path("turnlog-data")


class Place(NamedTuple):
    """Where a process's own settings put the archive."""

    where: str
    is_named: bool = True
    """Whether the operator chose it. Nothing leaves Redis for any other place."""
    is_given: bool = False
    """Whether by `--archive`, which counts for more than the address that Redis has."""


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class Location:
    redis: str | None = field(default=None, repr=False)
    """The server's URL. Without it, the embedded server of the data folder is used."""
    data: Path = USUAL_DATA
    """The folder of the embedded server and its archive."""
    namespace: str = "turnlog"
    """The prefix of every key."""
    archive: str | None = field(default=None, repr=False)
    """The archive: a folder, or a postgresql:// URL. By default, `archive` in the data folder."""

    @property
    def archive_place(self) -> Place:
        if self.archive:
            return Place(self.archive, is_given=True)
        if self.redis is None or self.data is not USUAL_DATA:
            return Place(str(self.data / "archive"))
        server = zlib.crc32(self.redis.rpartition("@")[2].encode())
        return Place(str(self.data / "archive" / f"provisional-{server:08x}"), is_named=False)


HERE = Location()
"""Where a command looks when it is given no flag."""


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class Settings(Location):
    partitions: Partitions = 8
    """How many partitions a new installation gets. `turnlog repartition` changes it."""
    replicas: Annotated[int, Parameter(validator=validators.Number(gte=0))] | None = None
    """How many replicas must hold a commit before it is shown. By default one, if any is connected.
    A number above 0 is stored for every role; 0 clears that, and makes this process never wait."""
    cache_matches: Positive = 12_000
    """How many matches a worker or a projector keeps in memory."""
    feed_entries: Positive = 10_000
    """How many entries each partition's feed keeps."""
    outage_seconds: Seconds = 10
    """After an outage longer than this, move clocks start afresh."""
    gateway_wait_seconds: Seconds = 3600
    """How long clocks wait for a gateway, once every gateway has stopped. Give 0 if you have
    removed the gateway for good."""
    open_seconds: Seconds = 3600
    """A match whose seats have not all joined by then is aborted."""
    idle_seconds: Seconds = 14 * 24 * 3600
    """A match in which no seat has acted for this long is aborted."""
    seek_seconds: Seconds = 60
    """A seek lapses unless it is renewed within this time."""
    sit_seconds: Seconds = 30
    """A match that pairing has made is aborted if its players have not all joined by then."""
    archive_after_seconds: Seconds = 3600
    """How long an ended match, or a player who does nothing, stays in Redis."""
    results_seconds: Seconds = 30 * 24 * 3600
    """How long the results stream keeps an entry that every consumer group has read."""
    seal_key: str | None = field(default=None, repr=False)
    """The workers' private key for seals, as 64 hex digits. By default one is kept in Redis."""
    seal_key_file: Path | None = None
    """A file that holds that key."""
    webhook: str | None = field(default=None, repr=False)
    """The URL to which projectors post turns, pairings, endings and voids."""
    webhook_secret: str | None = field(default=None, repr=False)
    """Signs those posts: `whsec_` and then at least 16 bytes in base64."""
    metrics: str | None = None
    """HOST:PORT on which to serve /health, /live and /metrics."""
    traces: str | None = field(default=None, repr=False)
    """The URL of an OpenTelemetry collector's OTLP/HTTP endpoint for traces."""
    log_level: Literal["debug", "info", "warning", "error"] = "info"
    """The least severe level that is logged."""


DEFAULTS = Settings()
"""The settings of a command that is given no flag."""
