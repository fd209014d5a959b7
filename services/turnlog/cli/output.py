"""What the subcommands share in reading their arguments and showing their results."""

import contextlib
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Annotated

import msgspec
from cyclopts import Parameter
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from turnlog.errors import TurnlogError
from turnlog.text import printable

Input = Annotated[Path, Parameter(allow_leading_hyphen=True)]
"""A file, or `-` for standard input."""


def console() -> Console:
    """It follows NO_COLOR. Off a terminal it is as wide as our drawings."""
    return Console(
        markup=False, highlight=False, emoji=False, width=None if sys.stdout.isatty() else 100
    )


def say(text: str) -> None:
    print(printable(text), flush=True)


def emit(value: object) -> None:
    """One line of JSON."""
    sys.stdout.buffer.write(msgspec.json.encode(value) + b"\n")
    sys.stdout.buffer.flush()


@contextlib.contextmanager
def progress(title: str, total: int | None) -> Iterator[Callable[[int], None]]:
    """A bar on standard error; off a terminal, its last state."""
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=Console(stderr=True), redirect_stdout=False) as bar:
        task = bar.add_task(title, total=total)
        yield lambda count: bar.advance(task, count)
        bar.update(task, total=bar.tasks[0].completed)  # The total may have been an estimate.


def hex_digits(flag: str, values: Iterable[str]) -> list[str]:
    """Receipts or public keys, as they were typed."""
    found = [value.strip().lower() for value in values]
    if not all(re.fullmatch("[0-9a-f]{64}", value) for value in found):
        what = "a reply's `head`" if flag == "--head" else "a public key"
        raise TurnlogError(f"{flag} takes the 64 hex digits of {what}")
    return found
