"""Tiles: place cards on a grid and flip weaker neighbours. The rules are in rulebook.md."""

from turnlog_domain.games.tiles.game import Tiles

__all__ = ["Tiles"]
