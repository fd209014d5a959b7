"""Hexwar: point-built armies fight on hexes with dice. The rules are in rulebook.md."""

from turnlog_domain.games.hexwar.game import Hexwar

__all__ = ["Hexwar"]
