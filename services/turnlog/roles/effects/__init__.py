"""Timed effects: stored timers that fall due become dramatiq messages, and then commands."""

from turnlog.roles.effects.role import Effects

__all__ = ["Effects"]
