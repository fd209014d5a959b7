"""Tuning Python's garbage collector."""

import gc


def tune_collector() -> None:
    """Collect garbage less often, since cached matches are long-lived objects with few cycles."""
    gc.freeze()
    gc.set_threshold(50_000, 20, 100)
