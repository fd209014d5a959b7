"""Content packs: a game's cards, units and numbers, known by the hash of their data."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, ClassVar, Self

import msgspec

from turnlog_domain.kernel.content.faults import Fault, parse, reject
from turnlog_domain.kernel.log.canonical import canonical, digest


class Content:
    """A checked pack, with whatever a game derives from it to play quickly.

    Matches share it and never change it. A state may refer to it: snapshots leave it out.
    """

    shape: ClassVar[type] = dict
    """What the pack's data is parsed into."""

    hash: str
    source: bytes
    """The pack as canonical JSON, which is how it is stored and exported."""

    def __init__(self, pack: Any) -> None:
        """Take the parsed pack. Its tables have sorted keys, so order belongs in lists."""

    def faults(self) -> Iterable[Fault]:
        """What is wrong beyond the shape: unknown names, illegal ready decks and the like."""
        return ()

    def ready(self) -> dict[str, list[str]]:
        """For each field of a seat, such as `deck`, the ready-made values that it may name."""
        return {}

    @classmethod
    def load(cls, data: dict[str, Any]) -> Self:
        """Raises a FaultsError with the faults of shape, or if there are none, those of meaning."""
        # Packs with one hash must play alike, in whatever order their keys were written.
        data = msgspec.to_builtins(data, order="sorted")
        content = cls(parse(data, cls.shape))
        reject(content.faults())
        content.source = canonical(data)
        content.hash = digest(data)
        return content


def repeated(place: str, names: Iterable[str]) -> Iterator[Fault]:
    """Names must differ by more than their case, because players may type them in any."""
    for name, count in Counter(name.casefold() for name in names).items():
        if count > 1:
            yield Fault(place, f"the name {name!r} is used {count} times")
