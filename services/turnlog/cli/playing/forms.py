"""Filling in a form at the terminal. The rules check what is typed."""

from rich.columns import Columns
from rich.console import Console

from turnlog.client.messages import Json
from turnlog.fronts.front import plain
from turnlog.text import printable
from turnlog_domain.kernel import Form, Number, Several, Words


def filled_in(form: Form, screen: Console) -> Json:
    """Ask for each blank in turn."""
    return {name: _ask(name, blank, screen) for name, blank in form.blanks.items()}


def _ask(name: str, blank: Number | Words | Several, screen: Console) -> object:
    question = f"{name.replace('_', ' ').capitalize()} ({blank})"
    if isinstance(blank, Several):
        items = (f"{n:>3}. {item}" for n, item in enumerate(blank.labels or blank.of, 1))
        screen.print(Columns(map(plain, items), column_first=True, padding=(0, 2)))
        question += ", by their numbers"
    while True:
        typed = input(f"{printable(question)}: ").strip()
        try:
            if isinstance(blank, Several):
                numbered = dict(enumerate(blank.of, 1))
                return [numbered[int(each)] for each in typed.replace(",", " ").split()]
            # Encoding fails for bytes that were not text in the terminal's encoding.
            return int(typed) if isinstance(blank, Number) else typed.encode().decode()
        except (ValueError, KeyError):
            screen.print(plain(f"That is not {blank}."))
