"""Keeping users' text as text wherever it is shown."""

import re

# C0 and C1 controls, line and paragraph separators, and the marks that reorder what follows.
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """Safe for a terminal."""
    return text if text.isprintable() else _CONTROLS.sub("\ufffd", text)


def cell(text: str) -> str:
    """Safe for a spreadsheet, which would run a cell that starts like a formula."""
    text = printable(text)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
