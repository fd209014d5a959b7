"""The bots role: it plays every seat that has a `bot`, through the queue, as any client would."""

from turnlog.roles.bots.role import Bots

__all__ = ["Bots"]
