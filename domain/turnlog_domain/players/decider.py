"""Deciding a player's command. It changes nothing: the caller stores the decision."""

from msgspec import structs

from turnlog_domain.aggregates import Library
from turnlog_domain.kernel import Command, Data, Event, Refusal, unknown
from turnlog_domain.players import access, collecting, commands, lists, quota, seeking
from turnlog_domain.players.aggregate import Player
from turnlog_domain.players.events import (
    PlayerErased,
    PlayerNamed,
    SeekClosed,
    SeekOpened,
    SeekRenewed,
    TokensRevoked,
)
from turnlog_domain.players.notes import Notes
from turnlog_domain.players.pairing import Waiting


class Decision(Data, frozen=True):
    events: list[Event]
    """Empty if the log is to stay as it is."""
    notes: Notes


def decide(
    player: Player, notes: Notes, command: Command, now: int, library: Library
) -> Decision | Refusal:
    player = notes.applied_to(player)
    happened = _events(player, notes, command, now, library)
    if isinstance(happened, Refusal):
        return happened
    if access.ban_in_force(player, now):  # Not even a pairing that fails opens a seek again.
        happened = [each for each in happened if not isinstance(each, SeekOpened)]
    events = [each for each in happened if not isinstance(each, SeekRenewed)]
    if events and (refusal := quota.objection(player.id, player.quota_until, command, now)):
        return refusal
    notes = _noted(player, notes, command, happened)
    return Decision(events, notes if events or player.version else Notes())


def waiting(player: Player, notes: Notes, library: Library) -> list[Waiting]:
    """The seeks that the matchmaker should know of."""
    found = []
    for number, seek in notes.applied_to(player).seeks.items():
        if not seek.claimed and (game := library.games().get(seek.terms.game)):
            collects = game.name in player.collections
            level = collecting.level(player, game, library.shipped_pack(game)) if collects else None
            times = (seek.since, seek.until)
            found.append(Waiting(player.id, number, seek.terms, *times, level, notes.origin))
    return found


def _events(
    player: Player, notes: Notes, command: Command, now: int, library: Library
) -> list[Event] | Refusal:
    until = now + library.periods.seek
    match command:
        case commands.RegisterPlayer():
            started = collecting.start(player, library.games().values(), library.shipped_pack)
            return [*[PlayerNamed()] * (command.name != notes.name), *started]
        case commands.ErasePlayer():
            has_any = bool(notes.name or notes.lists)
            return [*[PlayerErased()] * has_any, *seeking.cancel_all(player)]
        case commands.BanPlayer():
            return access.ban(player, command, now)
        case commands.UnbanPlayer():
            return access.unban(player, command, now)
        case commands.RevokeTokens():
            return [TokensRevoked(now, command.reason)]
        case commands.Seek() if access.ban_in_force(player, now):
            return access.BANNED
        case commands.AboutSeeks() | commands.SaveList() if command.game not in library.games():
            return Refusal(
                "unknown_game", f"game: {unknown('game', command.game, library.games())}"
            )
        case commands.CancelSeek():
            return seeking.cancel(player, command, now)
        case commands.Seek():
            game = library.games()[command.game]
            return seeking.seek(player, command, game, library.shipped_pack(game), now, until)
        case commands.SetDeck():
            return collecting.set_deck(player, command)
        case commands.SaveList() | commands.DeleteList():
            return lists.change(notes.lists, command, player.version + 1)
        case commands.ClaimSeek():
            return seeking.claim(player, command, now)
        case commands.ConfirmSeek():
            return seeking.confirm(player, command.match)
        case commands.ReleaseSeek():
            return seeking.release(player, command)
        case commands.SitDown():
            return seeking.sit_down(player, command)
        case commands.SettleMatch():
            game_played = library.games().get(command.game)
            earned = collecting.grant(player, command, game_played, library.shipped_pack, now)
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
            notes = structs.replace(notes, name=None, origin=None, lists=())
        case commands.SaveList() | commands.DeleteList() if happened:
            saved = lists.after(notes.lists, command, player.version + 1)
            notes = structs.replace(notes, lists=saved)
        case commands.Seek():
            notes = structs.replace(notes, origin=command.origin)
        case commands.ConfirmSeek():
            matches.add(command.match)
        case commands.ReleaseSeek():
            matches.discard(command.match)
        case commands.SettleMatch():
            matches.discard(command.match)
            notes = structs.replace(notes, wait_until=max(notes.wait_until, command.wait_until))
    return notes if seeks or matches else structs.replace(notes, origin=None)
