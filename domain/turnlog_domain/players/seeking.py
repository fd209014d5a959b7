"""A seek's life: it waits, is claimed for one match, and is then confirmed or released.

A seek that goes back in gets a new number, so a claim that has been refused is refused for ever.
"""

from typing import Any

import msgspec

from turnlog_domain.kernel import Content, Event, FaultsError, Game, Refusal
from turnlog_domain.kernel.match.seating import lay
from turnlog_domain.players import commands, events, pace
from turnlog_domain.players.aggregate import OpenSeek, Player
from turnlog_domain.players.events import SeekClosed, SeekOpened, Terms
from turnlog_domain.players.pairing import MATCH_PREFIX

MAX_SEEKS = 8
MAX_UNFINISHED_PAIRED_MATCHES = 20

BEING_PAIRED = Refusal("internal", "The seek is being paired: ask again in a moment.")
"""Whether a cancel is in time is not yet known. The worker holds it back until it is."""
_GONE = Refusal("stale", "There is no such seek: it was paired or cancelled, or it has lapsed.")


def live(player: Player, now: int) -> dict[int, OpenSeek]:
    return {
        number: each for number, each in player.seeks.items() if each.claimed or each.until > now
    }


def seek(
    player: Player, command: commands.Seek, game: Game[Any], content: Content, now: int, until: int
) -> list[Event] | Refusal:
    try:
        setup = lay(game, content, command.options, command.seats)
    except FaultsError as error:
        return Refusal("invalid_setup", str(error))
    options = msgspec.json.decode(msgspec.json.encode(setup.options))
    terms = pace.clocked(Terms(game.name, command.pool, options, setup.seats, command.clock), game)
    if setup.seats < 2:
        return Refusal("invalid_setup", "seats: a match for one needs no opponent")
    waiting = live(player, now)
    for number, each in waiting.items():
        if pace.clocked(each.terms, game) == terms:
            return [events.SeekRenewed(number, until)]
    if command.renew:
        return _GONE
    if len(waiting) >= MAX_SEEKS or len(player.matches) >= MAX_UNFINISHED_PAIRED_MATCHES:
        matches = f"{MAX_UNFINISHED_PAIRED_MATCHES} unfinished matches from pairing"
        return Refusal("forbidden", f"A player may have {MAX_SEEKS} seeks, and {matches}.")
    lapsed = (SeekClosed(number, "lapsed") for number in player.seeks if number not in waiting)
    return [*lapsed, SeekOpened(player.seeks_opened + 1, terms, now, until)]


def cancel(player: Player, command: commands.CancelSeek, now: int) -> list[Event] | Refusal:
    meant = {
        number: each for number, each in live(player, now).items() if _fits(each.terms, command)
    }
    if any(each.claimed for each in meant.values()):
        return BEING_PAIRED
    return [SeekClosed(number, "cancelled") for number in meant] or _GONE


def cancel_all(player: Player) -> list[Event]:
    return [SeekClosed(n, "cancelled") for n, each in player.seeks.items() if not each.claimed]


def claim(player: Player, command: commands.ClaimSeek, now: int) -> list[Event] | Refusal:
    found = live(player, now).get(command.seek)
    return (
        [events.SeekClaimed(command.seek, command.match)] if found and not found.claimed else _GONE
    )


def confirm(player: Player, match: str) -> list[Event] | Refusal:
    for number, each in _held_for(player, match):
        return [SeekClosed(number, "paired"), events.MatchFound(match, each.terms, each.since)]
    return _GONE


def release(player: Player, command: commands.ReleaseSeek) -> list[Event] | Refusal:
    for number, each in _held_for(player, command.match):
        again = SeekOpened(player.seeks_opened + 1, each.terms, each.since, each.until)
        return [SeekClosed(number, "released"), *[again] * command.again]
    if command.match in player.matches:  # It was created and confirmed, and then lost with Redis.
        return [events.MatchLeft(command.match)]
    return _GONE


def sit_down(player: Player, command: commands.SitDown) -> list[Event]:
    """Nobody can play two live matches at once. Slow ones go well with anything."""
    is_over = command.match.startswith(MATCH_PREFIX) and command.match not in player.matches
    if is_over or not pace.is_live(command.clock):
        return []
    unclaimed = ((number, each) for number, each in player.seeks.items() if not each.claimed)
    return [SeekClosed(n, "playing") for n, each in unclaimed if pace.is_live(each.terms.clock)]


def leave(player: Player, command: commands.SettleMatch, now: int, until: int) -> list[Event]:
    """One who was stood up seeks again, and keeps the time that they have waited."""
    for number, _ in _held_for(player, command.match):  # It ended before it was confirmed.
        return [SeekClosed(number, "paired")]
    if (found := player.matches.get(command.match)) is None:
        return []
    same = any(each.terms == found.terms for each in live(player, now).values())
    again = SeekOpened(player.seeks_opened + 1, found.terms, found.since, until)
    return [events.MatchLeft(command.match), *[again] * (command.stood_up and not same)]


def _held_for(player: Player, match: str) -> list[tuple[int, OpenSeek]]:
    return [(number, each) for number, each in player.seeks.items() if each.claimed == match]


def _fits(terms: Terms, command: commands.CancelSeek) -> bool:
    named = ("game", "pool", "seats", "clock")
    has_options = (command.options or {}).items() <= terms.options.items()
    return has_options and all(getattr(command, n) in (None, getattr(terms, n)) for n in named)
