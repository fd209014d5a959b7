"""Deciding a player's command. It changes nothing: the caller stores the decision."""

from collections.abc import Callable, Mapping
from typing import Any

from msgspec import structs

from turnlog_domain.kernel import Command, Content, Data, Event, Game, Refusal, unknown
from turnlog_domain.players import collecting, commands, quota, seeking
from turnlog_domain.players.aggregate import Player
from turnlog_domain.players.events import (
    PlayerErased,
    PlayerNamed,
    SeekClosed,
    SeekOpened,
    SeekRenewed,
)
from turnlog_domain.players.notes import Notes
from turnlog_domain.players.pairing import Waiting

NOBODY_TO_ERASE = Refusal("stale", "There is no such player.")
"""A player with no log has no notes, so this is remembered as a refusal. It is answered `ok`."""


class Host(Data, frozen=True):
    """What a decision needs to know of the installation."""

    games: Mapping[str, Game[Any]]
    pack_of: Callable[[Game[Any]], Content]
    seek_ms: int
    """How long a seek lasts unless it is renewed."""


class Decision(Data, frozen=True):
    events: list[Event]
    """Empty if the log is to stay as it is."""
    notes: Notes


def decide(
    player: Player, notes: Notes, id: str, command: Command, now: int, host: Host
) -> Decision | Refusal:
    player = notes.applied_to(player)
    happened = _events(player, notes, command, now, host)
    if isinstance(happened, Refusal):
        return happened
    events = [each for each in happened if not isinstance(each, SeekRenewed)]
    if events and (refusal := quota.objection(player.id, player.quota_until, command, now)):
        return refusal
    notes = _noted(player, notes, command, happened)
    if not events and isinstance(command, commands.OWN_COMMANDS):
        notes = notes.remembering(id, command, player.version)
    return Decision(events, notes if events or player.version else Notes())


def waiting(player: Player, notes: Notes, host: Host) -> list[Waiting]:
    """The seeks that the matchmaker should know of."""
    found = []
    for number, seek in notes.applied_to(player).seeks.items():
        if not seek.claimed and (game := host.games.get(seek.terms.game)):
            collects = game.name in player.collections
            level = collecting.level(player, game, host.pack_of(game)) if collects else None
            times = (seek.since, seek.until)
            found.append(Waiting(player.id, number, seek.terms, *times, level, notes.origin))
    return found


def _events(
    player: Player, notes: Notes, command: Command, now: int, host: Host
) -> list[Event] | Refusal:
    until = now + host.seek_ms
    match command:
        case commands.RegisterPlayer():
            started = collecting.start(player, host.games.values(), host.pack_of)
            return [*[PlayerNamed()] * (command.name != notes.name), *started]
        case commands.ErasePlayer() if not player.version:
            return NOBODY_TO_ERASE
        case commands.ErasePlayer():
            return [*[PlayerErased()] * bool(notes.name), *seeking.cancel_all(player)]
        case commands.Seek() | commands.CancelSeek() if command.game not in host.games:
            return Refusal("unknown_game", f"game: {unknown('game', command.game, host.games)}")
        case commands.CancelSeek():
            return seeking.cancel(player, command, now)
        case commands.Seek():
            game = host.games[command.game]
            return seeking.seek(player, command, game, host.pack_of(game), now, until)
        case commands.SetDeck():
            return collecting.set_deck(player, command)
        case commands.ClaimSeek():
            return seeking.claim(player, command, now)
        case commands.ConfirmSeek():
            return seeking.confirm(player, command.match)
        case commands.ReleaseSeek():
            return seeking.release(player, command)
        case commands.SitDown():
            return seeking.sit_down(player, command)
        case commands.SettleMatch():
            game_played = host.games.get(command.game)
            earned = collecting.grant(player, command, game_played, host.pack_of, now)
            return [*seeking.leave(player, command, now, until), *earned]
        case commands.RevokeReward():
            return collecting.revoke(player, command.match)
    raise TypeError(f"{type(command).__name__} is not a player's command")


def _noted(player: Player, notes: Notes, command: Command, happened: list[Event]) -> Notes:
    seeks = {*player.seeks, *(each.seek for each in happened if isinstance(each, SeekOpened))}
    seeks -= {each.seek for each in happened if isinstance(each, SeekClosed)}
    renewed = notes.renewed | {e.seek: e.until for e in happened if isinstance(e, SeekRenewed)}
    notes = structs.replace(notes, renewed={n: at for n, at in renewed.items() if n in seeks})
    matches = set(player.matches)
    match command:
        case commands.RegisterPlayer():
            notes = structs.replace(notes, name=command.name)
        case commands.ErasePlayer():
            notes = structs.replace(notes, name=None, origin=None)
        case commands.Seek():
            notes = structs.replace(notes, origin=command.origin)
        case commands.ConfirmSeek():
            matches.add(command.match)
        case commands.SettleMatch():
            matches.discard(command.match)
            notes = structs.replace(notes, wait_until=max(notes.wait_until, command.wait_until))
    return notes if seeks or matches else structs.replace(notes, origin=None)
