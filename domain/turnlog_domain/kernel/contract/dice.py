"""Keyed, unbiased dice. docs/audit.md specifies them, with test vectors."""

import hashlib
import operator
import struct
from collections.abc import Iterable, Sequence
from typing import TypeVar

T = TypeVar("T")

_WORD = 1 << 32
_BLOCK = struct.Struct(">32I")
_PLACE = struct.Struct(">QQ")


class Dice:
    """Random draws that the audit can repeat. Rules must draw from `Table.dice` only.

    The same key and stream number always give the same draws.
    """

    __slots__ = ("_blocks", "_key", "_stream", "_words")

    def __init__(self, key: bytes, stream: int = 0) -> None:
        self._key = key
        self._stream = stream
        self._blocks = 0
        self._words: list[int] = []

    @property
    def used(self) -> bool:
        """Whether anything has been drawn."""
        return self._blocks > 0

    def below(self, bound: int) -> int:
        """A number from 0 to `bound` - 1. Words that would favour the low ones are passed over."""
        limit = _WORD - _WORD % bound
        while True:
            if not self._words:
                self._add_block()
            if (word := self._words.pop()) < limit:
                return word % bound

    def below_each(self, bounds: Sequence[int]) -> list[int]:
        """What `below` would give for each bound in turn, at a fraction of the cost."""
        while len(self._words) < len(bounds):
            self._add_block()
        words = self._words[: -len(bounds) - 1 : -1]
        if not words or max(words) >= _WORD - max(bounds):  # A word may have to be passed over.
            return [self.below(bound) for bound in bounds]
        del self._words[-len(words) :]
        return list(map(operator.mod, words, bounds))

    def roll(self, sides: int = 6) -> int:
        """A number from 1 to `sides`."""
        return self.below(sides) + 1

    def pick(self, items: Sequence[T]) -> T:
        """One of the items, each as likely as another."""
        return items[self.below(len(items))]

    def pick_each(self, piles: Sequence[Sequence[T]]) -> list[T]:
        """One item from each pile."""
        places = self.below_each(list(map(len, piles)))
        return list(map(operator.getitem, piles, places))

    def weighted(self, items: Sequence[T], weights: Sequence[int]) -> T:
        """One of the items, with a chance in proportion to its weight."""
        ticket = self.below(sum(weights))
        for item, weight in zip(items, weights, strict=True):
            ticket -= weight
            if ticket < 0:
                return item
        raise AssertionError("the ticket is below the sum of the weights")

    def shuffled(self, items: Iterable[T]) -> list[T]:
        """A new list of the items, in a random order."""
        pile = list(items)
        last = len(pile)
        for other in self.below_each(range(last, 1, -1)):
            last -= 1
            pile[last], pile[other] = pile[other], pile[last]
        return pile

    def _add_block(self) -> None:
        """The next word to use is kept last."""
        block = hashlib.shake_256(self._key + _PLACE.pack(self._stream, self._blocks))
        self._blocks += 1
        self._words[:0] = _BLOCK.unpack(block.digest(_BLOCK.size))[::-1]


class ScriptError(ValueError):
    """A scripted face does not exist on the die that was rolled."""


class ScriptedDice(Dice):
    """Shows the given faces first, counted from 1. Shuffles take none of them."""

    __slots__ = ("_faces", "_shuffler")

    def __init__(self, faces: Iterable[int], key: bytes = b"") -> None:
        super().__init__(key)
        self._faces = list(faces)[::-1]
        self._shuffler = Dice(key, 1)

    def below(self, bound: int) -> int:
        if not self._faces:
            return super().below(bound)
        face = self._faces.pop()
        if not 1 <= face <= bound:
            raise ScriptError(f"the next face is {face}, but this die has {bound} sides")
        return face - 1

    def below_each(self, bounds: Sequence[int]) -> list[int]:
        return [self.below(bound) for bound in bounds]

    def shuffled(self, items: Iterable[T]) -> list[T]:
        return self._shuffler.shuffled(items)
