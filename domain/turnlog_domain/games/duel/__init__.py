"""Duel: typed energy, secrets and five shields to break. The rules are in rulebook.md."""

from turnlog_domain.games.duel.game import Duel

__all__ = ["Duel"]
