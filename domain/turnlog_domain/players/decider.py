"""Deciding a player's command. It changes nothing: the caller commits the events that it gives."""

from collections.abc import Callable, Mapping
from typing import Any

from turnlog_domain.kernel import Command, Content, Data, Event, Game, Refusal, unknown
from turnlog_domain.players import collecting, commands, seeking
from turnlog_domain.players.aggregate import Player
from turnlog_domain.players.events import PlayerErased, PlayerNamed


class Host(Data, frozen=True):
    """What a decision needs to know of the installation."""

    games: Mapping[str, Game[Any]]
    pack_of: Callable[[Game[Any]], Content]
    seek_ms: int
    """How long a seek lasts unless it is renewed."""


def decide(player: Player, command: Command, now: int, host: Host) -> list[Event] | Refusal:
    until = now + host.seek_ms
    match command:
        case commands.RegisterPlayer():
            return [PlayerNamed(), *collecting.start(player, host.games.values(), host.pack_of)]
        case commands.ErasePlayer():
            return [PlayerErased(), *seeking.cancel_all(player)]
        case commands.Seek() if command.game not in host.games:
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
        case commands.SettleMatch():
            game_played = host.games.get(command.game)
            earned = collecting.grant(player, command, game_played, host.pack_of, now)
            return [*seeking.leave(player, command, until), *earned]
        case commands.RevokeReward():
            return collecting.revoke(player, command.match)
    raise TypeError(f"{type(command).__name__} is not a player's command")
