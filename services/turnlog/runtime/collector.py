"""Tuning Python's garbage collector."""

import gc


def tune_collector() -> None:
    """Hot matches are many long-lived objects with few cycles, so scanning them often is waste."""
    gc.freeze()
    gc.set_threshold(50_000, 20, 100)
