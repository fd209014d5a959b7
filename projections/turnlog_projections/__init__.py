"""Read models, as pure folds over what matches have recorded.

The names exported here are the public contract for writing one: see docs/events.md.
"""

from turnlog_projections.matches import MatchList
from turnlog_projections.projection import Change, Projection, Writes
from turnlog_projections.stats import Statistics
from turnlog_projections.tournaments import TournamentList

__all__ = ["Change", "Projection", "Writes"]

PROJECTIONS: dict[str, Projection] = {
    each.name: each for each in (MatchList(), Statistics(), TournamentList())
}
"""The built-in ones."""
