"""Clans: mine, build and fight on a fogged map. The rules are in docs/rules/clans.md."""

from turnlog_domain.games.clans.game import Clans

__all__ = ["Clans"]
