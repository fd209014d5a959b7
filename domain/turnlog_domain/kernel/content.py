"""Content packs: a game's cards, units and numbers, known by the hash of their data."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, Self

from turnlog_domain.kernel.canonical import canonical, digest
from turnlog_domain.kernel.faults import Fault, reject


class Content:
    """A checked pack, with whatever a game derives from it to play quickly.

    Matches share it and never change it. A state may refer to it: snapshots leave it out.
    """

    hash: str
    source: bytes
    """The pack as canonical JSON, which is how it is stored and exported."""

    def __init__(self, data: dict[str, Any]) -> None:
        """Parse the pack's data. Its tables arrive with sorted keys, so order belongs in lists."""

    def faults(self) -> Iterable[Fault]:
        """What is wrong beyond the shape: unknown names, illegal ready decks and the like."""
        return ()

    def ready(self) -> dict[str, list[str]]:
        """For each field of a seat, such as `deck`, the ready-made values that it may name."""
        return {}

    @classmethod
    def load(cls, data: dict[str, Any]) -> Self:
        """Raises a FaultsError that lists all that is wrong with the pack."""
        content = cls(_sorted(data))
        reject(content.faults())
        content.source = canonical(data)
        content.hash = digest(data)
        return content


def repeated(place: str, names: Iterable[str]) -> Iterator[Fault]:
    """Names must differ by more than their case, because players may type them in any."""
    for name, count in Counter(name.casefold() for name in names).items():
        if count > 1:
            yield Fault(place, f"the name {name!r} is used {count} times")


def _sorted(value: Any) -> Any:
    """Packs with one hash must play alike, in whatever order their keys were written."""
    if isinstance(value, dict):
        return {key: _sorted(value[key]) for key in sorted(value)}
    if isinstance(value, list):
        return [_sorted(item) for item in value]
    return value
