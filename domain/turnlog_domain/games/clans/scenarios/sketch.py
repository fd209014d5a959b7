"""A scenario's map, drawn in ASCII: a row to a line, with spaces between the tiles."""

import re
from collections.abc import Iterator, Sequence

from turnlog_domain.games.clans.board import BUILDINGS, CORNERS, SIZE, Cell, Tile, TileKind
from turnlog_domain.games.clans.content.faces import building_name
from turnlog_domain.games.clans.rules.buildings import ONE_TO_A_CLAN
from turnlog_domain.games.clans.rules.estate import Estate
from turnlog_domain.kernel import Fault, reject

UNKNOWN = "?"
SIGNS: dict[TileKind, str] = {
    "empty": ".",
    "deposit": "$",
    "foundation": "_",
    "mine": "M",
    "fortress": "#",
    "barracks": "B",
    "inn": "I",
    "crossbow_hall": "C",
    "berserker_hall": "Z",
    "workshop": "W",
    "forge": "F",
    "infirmary": "H",
}

_KINDS = {sign: kind for kind, sign in SIGNS.items()}
_TOKEN = re.compile(r"(?P<sign>.)(?P<owner>[0-9])?(?P<upgraded>\+)?")


def read_map(rows: Sequence[str], seats: int) -> dict[Cell, Tile]:
    """The revealed tiles. A fortress that is not drawn is in its corner. Raises FaultsError."""
    tiles: dict[Cell, Tile] = {}
    faults: list[Fault] = []
    for row, line in enumerate(rows):
        tokens = line.split()
        if len(tokens) > SIZE:
            faults.append(Fault(f"map[{row}]", f"a row has at most {SIZE} tiles (C1)"))
        for column, token in enumerate(tokens[:SIZE]):
            if token == UNKNOWN:
                continue
            if isinstance(tile := _tile(token, seats), Tile):
                tiles[row, column] = tile
            else:
                faults.append(Fault(f"map[{row}]", f"{token[:20]!r} in column {column}: {tile}"))
    for seat, corner in enumerate(CORNERS[seats]):
        if (fortress := Tile("fortress", seat)) not in tiles.values():
            tiles.setdefault(corner, fortress)
    reject([*faults, *_estate_faults(tiles, seats)])
    return tiles


def _tile(token: str, seats: int) -> Tile | str:
    """The tile, or what is wrong with the token."""
    parts = _TOKEN.fullmatch(token)
    if parts is None or parts["sign"] not in _KINDS:
        return f"a tile is {UNKNOWN} or one of {' '.join(_KINDS)}, then any owner, then any +"
    kind = _KINDS[parts["sign"]]
    owner = int(parts["owner"]) if parts["owner"] else None
    if kind in ("empty", "deposit"):
        if owner is not None:
            return "nobody owns such a tile"
    elif owner is None and kind != "foundation":
        return "it needs its owner's seat after the sign"
    if owner is not None and owner >= seats:
        return f"this match has seats 0 to {seats - 1}"
    if kind in BUILDINGS:
        return Tile(kind, owner, 2 if parts["upgraded"] else 1)
    return "only a building can be upgraded" if parts["upgraded"] else Tile(kind, owner)


def _estate_faults(tiles: dict[Cell, Tile], seats: int) -> Iterator[Fault]:
    for seat in range(seats):
        estate = Estate(tiles, seat)
        if estate.count("fortress") != 1:
            yield Fault("map", f"seat {seat} needs exactly one fortress (C1)")
        for kind in ONE_TO_A_CLAN:
            if estate.count(kind) > 1:
                yield Fault("map", f"seat {seat} has more than one {building_name(kind)} (C16)")
