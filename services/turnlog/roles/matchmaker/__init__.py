"""The matchmaker: it pairs seeks, and tells players of their matches' endings."""

from turnlog.roles.matchmaker.role import Matchmaker

__all__ = ["Matchmaker"]
