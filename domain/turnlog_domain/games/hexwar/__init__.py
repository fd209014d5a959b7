"""Hexwar: point-built armies fight on hexes with dice. The rules are in docs/rules/hexwar.md."""

from turnlog_domain.games.hexwar.game import Hexwar

__all__ = ["Hexwar"]
