"""The projector: it keeps the read models up to date, and answers queries from them."""

from turnlog.roles.projector.role import Projector

__all__ = ["Projector"]
