"""The table of tournaments, and an ended tournament's row in it."""

import msgspec
import pyarrow as pa

from turnlog.tools.parquet.tables import FLAG, TEXT, TIME, WHOLE, Row, schema_of
from turnlog_domain.tournaments.aggregate import Tournament
from turnlog_domain.tournaments.standings import standings
from turnlog_domain.tournaments.view import pairings

_POINTS = pa.float64()
_STANDING: dict[str, pa.DataType] = {
    "player": TEXT,
    "rank": WHOLE,
    "points": _POINTS,
    "buchholz": _POINTS,
    "sonneborn_berger": _POINTS,
    "withdrawn": FLAG,
}
_PAIRING: dict[str, pa.DataType] = {
    "round": WHOLE,
    "board": WHOLE,
    "players": pa.list_(TEXT),
    "points": pa.list_(_POINTS),
    "matches": pa.list_(TEXT),
}
TOURNAMENTS = schema_of(
    1,
    tournament=TEXT,
    title=TEXT,
    game=TEXT,
    format=TEXT,
    best_of=WHOLE,
    pool=TEXT,
    status=TEXT,
    created_at=TIME,
    rounds=WHOLE,
    version=WHOLE,
    head=TEXT,
    standings=pa.list_(pa.struct(_STANDING.items())),
    pairings=pa.list_(pa.struct(_PAIRING.items())),
)


def row_of(tournament: Tournament, created: int) -> Row:
    """It has more than the table's columns, which are all that is written."""
    fields = msgspec.structs.asdict
    return fields(tournament.terms) | {
        "tournament": tournament.id,
        "status": tournament.status,
        "created_at": created,
        "rounds": tournament.round,
        "version": tournament.version,
        "head": tournament.head,
        "standings": list(map(fields, standings(tournament))),
        "pairings": [
            fields(each) | {"round": round}
            for round in range(1, tournament.round + 1)
            for each in pairings(tournament, round)
        ],
    }
