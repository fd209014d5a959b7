"""Counts the mines that each player has founded, and the tiles that they have flipped.

Once it is installed beside the projector:

    turnlog query '{"type": "GetProjection", "name": "deeds", "key": "PLAYER"}'
"""

from turnlog_projections import Change, Projection, Writes

DOER = {"MineFounded": "seat", "TileFlipped": "owner"}
"""For each event that counts, its field that says whose deed it was."""


class Deeds(Projection):
    name = "deeds"
    version = 1

    def apply(self, change: Change, writes: Writes) -> None:
        self._count(change, writes, 1)

    def void(self, change: Change, writes: Writes) -> None:
        self._count(change, writes, -1)

    def _count(self, change: Change, writes: Writes, amount: int) -> None:
        for event in change.events():
            field = DOER.get(event["type"])
            if field and (player := change.players[event[field]]):
                writes.count(player, event["type"], amount)
