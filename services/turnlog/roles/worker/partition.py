"""What a worker remembers of one partition, while its lease lasts and its commits succeed."""

from dataclasses import dataclass, field

from turnlog.store.queues.command_queue import Position


@dataclass(slots=True, eq=False)
class Partition:
    """Aggregates are cached under this object, so that none outlives a commit that failed."""

    number: int
    lease: str
    position: Position
    drained_at: int
    """When its queue last held nothing but entries that have now been handled."""
    interrupted: int = 0
    """When senders may last have been held back."""
    paused_until: float = 0
    """It is not read until then, because another worker has been asked to take it."""
    tidy_at: float = 0
    kept_packs: set[str] = field(default_factory=set)
    """The hashes of the packs that are known to be stored in it."""
