"""The three formats, and the limits that they put on a list (H3, H4, H25, H35)."""

from collections.abc import Iterator, Sequence
from typing import Literal

from turnlog_domain.games.hexwar.content.profiles import Profile
from turnlog_domain.kernel import Data, Fault

MAX_SQUADS = 30

Size = Literal[1250, 2500, 3500]
CommandScale = Literal["default", "table"]


class Format(Data, frozen=True):
    points: Size
    max_generals: int
    max_behemoths: int
    min_line: int
    command_points: dict[CommandScale, int]
    head_start: int

    def faults(self, squads: Sequence[Profile]) -> Iterator[Fault]:
        """Every limit that the list breaks."""
        if (cost := sum(each.cost for each in squads)) > self.points:
            yield Fault("", f"costs {cost} points, and {self.points} is the most (H3)")
        for role, most in (("general", self.max_generals), ("behemoth", self.max_behemoths)):
            if (count := sum(each.role == role for each in squads)) > most:
                yield Fault("", f"has {count} {role}s, and {most} is the most (H3)")
        if (line := sum(each.cost for each in squads if each.role == "line")) < self.min_line:
            yield Fault("", f"has {line} points of line troops, and needs {self.min_line} (H3)")
        if len(squads) > MAX_SQUADS:
            yield Fault("", f"has {len(squads)} squads, and {MAX_SQUADS} is the most (H25)")


FORMATS: dict[Size, Format] = {
    1250: Format(1250, 1, 2, 500, {"default": 3, "table": 3}, 75),
    2500: Format(2500, 2, 3, 900, {"default": 4, "table": 5}, 100),
    3500: Format(3500, 3, 5, 1600, {"default": 5, "table": 7}, 150),
}
