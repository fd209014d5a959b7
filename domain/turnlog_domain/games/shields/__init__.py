"""Shields: hidden stacks fight for six lands. The rules are in rulebook.md."""

from turnlog_domain.games.shields.game import Shields

__all__ = ["Shields"]
