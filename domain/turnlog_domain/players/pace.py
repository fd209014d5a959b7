"""Clocks, as pairing sees them: live or slow."""

from typing import Any

from msgspec import structs

from turnlog_domain.kernel import Game
from turnlog_domain.kernel.match.commands import Clock
from turnlog_domain.players.events import Terms

LIVE_SECONDS = 3 * 3600
INCREMENTS_SAVED = 100


def longest_turn(clock: Clock) -> int:
    """The seconds for which a seat can keep the others waiting, if it has saved up its time."""
    bank = clock.bank_seconds and (
        clock.bank_seconds + INCREMENTS_SAVED * (clock.increment_seconds or 0)
    )
    return min(each for each in (clock.move_seconds, bank) if each)


def is_live(clock: Clock | None) -> bool:
    """Whether the players stay at the table. A seek with no clock gets the usual, live one."""
    return clock is None or longest_turn(clock) < LIVE_SECONDS


def clocked(terms: Terms, game: Game[Any]) -> Terms:
    return structs.replace(terms, clock=terms.clock or game.clocks[0])
