"""The twelve spaces (S2). Row 0 holds seat 0's strongholds, and row 3 seat 1's."""

Space = tuple[int, int]

SEATS = (0, 1)
SPACES: tuple[Space, ...] = tuple((row, column) for row in range(4) for column in range(3))
STRONGHOLDS = (SPACES[:3], SPACES[9:])
LANDS = SPACES[3:9]
CENTRES = ((0, 1), (3, 1))
NEIGHBOURS = {
    space: tuple(to for to in SPACES if abs(to[0] - space[0]) + abs(to[1] - space[1]) == 1)
    for space in SPACES
}


def home_of(space: Space) -> int:
    """The seat on whose half of the board a space lies."""
    return space[0] // 2
