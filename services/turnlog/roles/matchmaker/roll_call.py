"""Keeping the records of attendance in step with what happens in matches from pairing."""

from collections.abc import Sequence
from typing import Any

from turnlog.store.store import Store
from turnlog_domain.kernel.match.aggregate import Match
from turnlog_domain.players.attendance import Change, no_shows, own_record, records_of


class RollCall:
    """Each method can be run again, since a process may be."""

    def __init__(self, store: Store, first_wait_ms: int) -> None:
        self._store = store
        self._players = store.players
        self._first_wait_ms = first_wait_ms

    def excuse(self, match: str, players: Sequence[str]) -> None:
        """Stop counting a pairing against these players."""
        attendance = self._players.attendance(own_record(each) for each in players)
        held = filter(None, (attendance.entry(each, match) for each in players))
        dropped = [(name, each) for each in held for name in records_of(each.player, each.origin)]
        self._players.amend([], dropped)

    def close(self, match: Match[Any]) -> dict[str, int]:
        """Record who missed a match that has ended, and give the time until which each waits."""
        name, players = match.header.match, match.lifecycle.starters
        absent = []
        if match.lifecycle.status == "aborted":
            last = match.codec.commit(self._store.events.log(name).commits[-1])
            absent = [each for seat in no_shows(match.lifecycle, last) if (each := players[seat])]
        came = [each for each in players if each and each not in absent]
        self.excuse(name, came)
        return {player: self._record_missed(name, player, came) for player in absent}

    def _record_missed(self, match: str, player: str, came: Sequence[str]) -> int:
        held = self._players.attendance([own_record(player)]).entry(player, match)
        if held is None or held.missed_at:
            return held.wait_until if held else 0
        records = records_of(player, held.origin)
        written = self._players.attendance(records).missed(held, came, self._first_wait_ms)
        dropped: list[Change] = [(name, held) for name in records if name not in written]
        self._players.amend(written.items(), dropped)
        return written[own_record(player)].wait_until
