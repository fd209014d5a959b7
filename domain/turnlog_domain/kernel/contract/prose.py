"""The English that every game's sentences need."""

from collections.abc import Iterable


def counted(count: int, one: str, many: str = "") -> str:
    """Such as "1 card" or "2 cards". `many` is for a plural that does not just add an s."""
    return f"{count} {one if count == 1 else many or one + 's'}"


def listed(items: Iterable[str]) -> str:
    """Such as "A, B and C", and empty if there are none."""
    *most, last = list(items) or [""]
    return f"{', '.join(most)} and {last}" if most else last
