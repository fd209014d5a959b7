"""Bots that play from what their seat may see. Subclass `Bot` to write your own."""

from turnlog_domain.bots.choose import Bot

__all__ = ["Bot"]
