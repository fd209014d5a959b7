"""No-shows: those who are paired and never sit down, or sit down and never move.

A guest can make another guest at will, so guests also answer for their origin, which stands for
their address. An origin's record only restricts pairings with outsiders, or with a neighbour who
has just been stood up. So a class behind one address can always play among itself.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from msgspec import structs

from turnlog_domain.kernel import Data
from turnlog_domain.kernel.log.records import Commit
from turnlog_domain.kernel.match.commands import CancelMatch
from turnlog_domain.kernel.match.events import SeatTimedOut
from turnlog_domain.kernel.match.lifecycle import Lifecycle
from turnlog_domain.players.pace import is_live
from turnlog_domain.players.pairing import Pairing, Waiting
from turnlog_domain.players.quota import DAY_MS

MINUTE_MS = 60_000
LONGEST_WAIT_MS = 60 * MINUTE_MS
WAITS_APART = 10
"""A no-show is kept from those whom they stood up for this many times their wait."""
MAX_SLOW_UNPLAYED = 3
LIVE_HOLD_MS = 30 * MINUTE_MS
SLOW_HOLD_MS = 14 * DAY_MS
"""A pairing in which a player has yet to move counts against them for at most this long."""


class Entry(Data, frozen=True):
    """A pairing in which a player has yet to move, or one that they missed."""

    match: str
    player: str
    origin: str | None
    live: bool
    outside: bool
    """Whether the pairing has players of more than one origin."""
    expires: int
    missed_at: int | None = None
    wait_ms: int = 0
    stood_up: tuple[str, ...] = ()

    @property
    def wait_until(self) -> int:
        return (self.missed_at or 0) + self.wait_ms


Change = tuple[str, Entry]
"""An entry, and whose record it is in."""


def own_record(player: str) -> str:
    return f"player/{player}"


def records_of(player: str, origin: str | None) -> list[str]:
    """The names of the records that a player answers to.

    Their own comes last, because a change that is cut short is made again from that record.
    """
    return [*[f"origin/{origin}"] * bool(origin), own_record(player)]


def no_shows(lifecycle: Lifecycle, last: Commit[Any, Any]) -> list[int]:
    """The seats to blame for an aborted match, given its last commit."""
    if isinstance(last.command, CancelMatch):
        return [seat for seat, entropy in enumerate(lifecycle.entropy) if entropy is None]
    late = (each.seat for each in last.events if isinstance(each, SeatTimedOut))
    return [seat for seat in late if not lifecycle.moves[seat]]


class Attendance:
    """The records of some players and origins, as they stand at one time."""

    def __init__(self, records: Mapping[str, Iterable[Entry]], now: int) -> None:
        self._now = now
        self._records = {
            name: [each for each in entries if each.expires > now]
            for name, entries in records.items()
        }

    def may_play(self, seek: Waiting) -> bool:
        return self._is_free(self._own(seek.player), seek)

    def may_meet(self, one: Waiting, other: Waiting) -> bool:
        return self._may_face(one, other) and self._may_face(other, one)

    def hold(self, pairing: Pairing) -> list[Change]:
        """Count a new pairing against its players until they move. Returns the entries to store."""
        outside, changes = len({each.origin for each in pairing.seeks}) > 1, []
        for seek in pairing.seeks:
            live = is_live(seek.terms.clock)
            expires = self._now + (LIVE_HOLD_MS if live else SLOW_HOLD_MS)
            entry = Entry(pairing.match, seek.player, seek.origin, live, outside, expires)
            for name in records_of(seek.player, seek.origin if outside else None):
                self._records.setdefault(name, []).append(entry)
                changes.append((name, entry))
        return changes

    def entry(self, player: str, match: str) -> Entry | None:
        return next((each for each in self._own(player) if each.match == match), None)

    def missed(self, held: Entry, came: Sequence[str], first_wait_ms: int) -> dict[str, Entry]:
        """By record, what replaces an entry that was held. Each wait is twice the one before.

        An origin answers only for a no-show that someone else was there to suffer.
        """
        changes = {}
        for name in records_of(held.player, held.origin if came else None):
            missed = [each for each in self._records.get(name, ()) if each.missed_at]
            if name != own_record(held.player):
                missed = [each for each in missed if _same_harm(each, held.outside, came)]
            earlier = {each.match for each in missed} - {held.match}
            changes[name] = structs.replace(
                held,
                expires=self._now + DAY_MS,
                missed_at=self._now,
                wait_ms=min(first_wait_ms << len(earlier), LONGEST_WAIT_MS),
                stood_up=tuple(came),
            )
        return changes

    def _own(self, player: str) -> list[Entry]:
        return self._records.get(own_record(player), [])

    def _is_free(self, record: Sequence[Entry], seek: Waiting) -> bool:
        live, missed = is_live(seek.terms.clock), [each for each in record if each.missed_at]
        unplayed = {each.match for each in record if not each.missed_at and each.live == live}
        most = 1 if live or missed else MAX_SLOW_UNPLAYED
        return len(unplayed) < most and all(each.wait_until <= self._now for each in missed)

    def _may_face(self, seek: Waiting, other: Waiting) -> bool:
        """Whether nothing in the records of the first keeps them from the other."""
        if self._has_stood_up(self._own(seek.player), other, WAITS_APART):
            return False
        shared = self._records.get(f"origin/{seek.origin}", []) if seek.origin else []
        if other.origin != seek.origin:
            outside = [each for each in shared if each.outside]
            return self._is_free(outside, seek) and not self._has_stood_up(
                outside, other, WAITS_APART
            )
        # For one wait, a neighbour who was stood up meets only those who are known to come.
        has_come = any(seek.player in each.stood_up for each in shared)
        return has_come or not self._has_stood_up(shared, other, 1)

    def _has_stood_up(self, record: Iterable[Entry], victim: Waiting, waits: int) -> bool:
        """Whether the record has a no-show that the victim suffered less than so many waits ago."""
        suffered = (each for each in record if victim.player in each.stood_up)
        return any((each.missed_at or 0) + waits * each.wait_ms > self._now for each in suffered)


def _same_harm(earlier: Entry, outside: bool, came: Sequence[str]) -> bool:
    """An origin's waits double for outsiders as a whole, and for each neighbour apart."""
    return earlier.outside if outside else not set(came).isdisjoint(earlier.stood_up)
