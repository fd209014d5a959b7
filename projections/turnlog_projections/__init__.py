"""Read models, as pure folds over what matches have recorded.

To add one, write a `Projection` in a module of its own, and list it here.
"""

from turnlog_projections.matches import MatchList
from turnlog_projections.projection import Projection
from turnlog_projections.stats import Statistics

PROJECTIONS: dict[str, Projection] = {each.name: each for each in (MatchList(), Statistics())}
