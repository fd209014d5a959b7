"""Answers that cannot be listed: a command with blanks for the seat to fill in."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

from msgspec import structs

from turnlog_domain.kernel.contract.data import Command, Data
from turnlog_domain.kernel.contract.dice import Dice
from turnlog_domain.kernel.log.decoding import LARGEST_INTEGER

MAX_TEXT = 1000
"""The most characters that a blank may take."""

# These are spelt out, since Unicode's categories change with Python's version and audits must not.
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


class Number(Data, frozen=True, tag=True):
    """A blank for a whole number from `least` to `most`."""

    least: int
    most: int

    def __post_init__(self) -> None:
        if not -LARGEST_INTEGER <= self.least <= self.most <= LARGEST_INTEGER:
            raise ValueError("a Number needs `least` <= `most`, and both within 2**53 of 0")

    def _fits(self, value: Any) -> bool:
        return type(value) is int and self.least <= value <= self.most

    def _draw(self, example: Any, dice: Dice) -> int:
        return self.least + dice.below(min(self.most - self.least + 1, 1 << 32))

    def __str__(self) -> str:
        return f"a whole number from {self.least} to {self.most}"


class Words(Data, frozen=True, tag=True):
    """A blank for one line of text, of `least` to `most` characters. `most` is at most 1,000.

    Control characters and those that change the direction of text are refused. The rules get the
    text as it was sent, with any spaces at either end, which do not count towards `least`. Bots
    write one of the `samples`, or else the example.
    """

    least: int
    most: int
    samples: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if not 0 <= self.least <= self.most <= MAX_TEXT:
            raise ValueError(f"Words need 0 <= `least` <= `most` <= {MAX_TEXT}")

    def _fits(self, value: Any) -> bool:
        is_short = isinstance(value, str) and len(value) <= self.most
        return is_short and len(value.strip()) >= self.least and not _CONTROL.search(value)

    def _draw(self, example: Any, dice: Dice) -> Any:
        return dice.pick(self.samples) if self.samples else example

    def __str__(self) -> str:
        return f"one line of plain text, of length {_between(self.least, self.most)}"


class Several(Data, frozen=True, tag=True):
    """A blank for `least` to `most` of the items in `of`, as a tuple.

    An item may be chosen as often as `of` has it. The seat may give its choice in any order, and
    the rules get it in the order of `of`. People are shown `labels`, if there is one for each item.
    """

    least: int
    most: int
    of: tuple[int | str, ...]
    labels: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if not 0 <= self.least <= min(self.most, len(self.of)):
            raise ValueError("Several need 0 <= `least` <= `most`, and `least` items in `of`")
        if len(self.labels) not in (0, len(self.of)):
            raise ValueError("Several need a label for each item, or none")

    def _fits(self, value: Any) -> bool:
        is_enough = isinstance(value, tuple) and self.least <= len(value) <= self.most
        return is_enough and Counter(value) <= Counter(self.of)

    def _draw(self, example: Any, dice: Dice) -> tuple[int | str, ...]:
        count = self.least + dice.below(min(self.most, len(self.of)) - self.least + 1)
        return self._in_order(dice.shuffled(self.of)[:count])

    def _in_order(self, chosen: Sequence[Any]) -> tuple[int | str, ...]:
        return tuple(sorted(chosen, key=self.of.index))

    def __str__(self) -> str:
        return f"{_between(self.least, self.most)} of the items on offer"


class Form(Data, frozen=True):
    """A command with blanks, such as `Form(Clue("sun", 1), {"word": Words(1, 20)})`."""

    example: Command
    """A legal answer, which stands for the form in `legal`. Its other fields are fixed."""
    blanks: dict[str, Number | Words | Several]
    """The fields that the seat fills in, by name."""

    def __post_init__(self) -> None:
        for name in self.blanks:
            if name not in self.example.__struct_fields__:
                raise ValueError(f"the blank `{name}` is no field of {type(self.example).__name__}")

    def draw(self, dice: Dice) -> Command:
        """The form filled in at random. The question's `objection` may still refuse it."""
        drawn = {n: blank._draw(getattr(self.example, n), dice) for n, blank in self.blanks.items()}
        return structs.replace(self.example, **drawn)


def read(forms: Sequence[Form], command: Command) -> Command | str | None:
    """The command as the rules get it, or what is wrong in a blank, or None if it is no form's."""
    fault = None
    for form in forms:
        example, blanks = form.example, form.blanks
        fixed = (name for name in example.__struct_fields__ if name not in blanks)
        if type(command) is not type(example) or any(
            getattr(command, name) != getattr(example, name) for name in fixed
        ):
            continue
        if wrong := [n for n, blank in blanks.items() if not blank._fits(getattr(command, n))]:
            fault = fault or f"`{wrong[0]}` must be {blanks[wrong[0]]}."
            continue
        lists = {n: blank for n, blank in blanks.items() if isinstance(blank, Several)}
        ordered = {name: blank._in_order(getattr(command, name)) for name, blank in lists.items()}
        return structs.replace(command, **ordered)
    return fault


def _between(least: int, most: int) -> str:
    return f"{least}" if least == most else f"{least} to {most}"
