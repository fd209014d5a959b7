"""Clans: uncover the map and raise an army. The rules are in rulebook.md."""

from turnlog_domain.games.clans.game import Clans

__all__ = ["Clans"]
