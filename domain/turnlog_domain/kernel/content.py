"""Content packs: a game's cards, units and numbers, known by the hash of their data."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, ClassVar, Self

from turnlog_domain.kernel.canonical import canonical, digest
from turnlog_domain.kernel.faults import Fault, FaultsError, parse, reject
from turnlog_domain.kernel.patching import VARIANTS, Patcher

MOST_PATCHED = 100
"""A pack with more faults of shape is refused for those alone, which keeps the refusal quick."""

_JOINT = re.compile(r"[.\[]")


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
        """Raises a FaultsError that lists all that is wrong with the pack."""
        data = _sorted(data)
        try:
            pack: object = parse(data, cls.shape)
        except FaultsError as error:
            raise FaultsError([*error.faults, *cls._faults_besides(error.faults, data)]) from None
        content = cls(pack)
        reject(content.faults())
        content.source = canonical(data)
        content.hash = digest(data)
        return content

    @classmethod
    def _faults_besides(cls, misshapen: Sequence[Fault], data: dict[str, Any]) -> list[Fault]:
        """The faults of meaning that remain whichever way the misshapen parts are patched."""
        if len(misshapen) > MOST_PATCHED:
            return []
        try:
            patched = (Patcher(variant).patched(data, cls.shape) for variant in range(VARIANTS))
            packs: list[object] = [parse(each, cls.shape) for each in patched]
        except FaultsError:
            return []  # No stand-in is made to match a pattern.
        first, *others = (list(cls(pack).faults()) for pack in packs)
        certain = set(first).intersection(*others)
        spoilt = {place for fault in misshapen for place in _within_its_table(fault.place)}
        return [fault for fault in first if fault in certain and fault.place not in spoilt]


def repeated(place: str, names: Iterable[str]) -> Iterator[Fault]:
    """Names must differ by more than their case, because players may type them in any."""
    for name, count in Counter(name.casefold() for name in names).items():
        if count > 1:
            yield Fault(place, f"the name {name!r} is used {count} times")


def _within_its_table(place: str) -> list[str]:
    """The place and all that enclose it, short of the top: `a[1].b` and `a[1]` for `a[1].b`."""
    return [place, *(place[: joint.start()] for joint in list(_JOINT.finditer(place))[1:])]


def _sorted(value: Any) -> Any:
    """Packs with one hash must play alike, in whatever order their keys were written."""
    if isinstance(value, dict):
        return {key: _sorted(value[key]) for key in sorted(value)}
    if isinstance(value, list):
        return [_sorted(item) for item in value]
    return value
