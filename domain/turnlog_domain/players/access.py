"""Bans and revoked tokens: what the back end has told the gateway to refuse of a player."""

from turnlog_domain.kernel import Event, Refusal
from turnlog_domain.players import commands, events, seeking
from turnlog_domain.players.aggregate import Player

BANNED = Refusal("forbidden", "This player is banned.")


def ban_in_force(player: Player, now: int) -> events.PlayerBanned | None:
    ban = player.ban
    return ban if ban and (ban.until is None or now < ban.until) else None


def ban(player: Player, command: commands.BanPlayer, now: int) -> list[Event] | Refusal:
    """A new ban replaces the one before. A seek that is being paired closes with its pairing."""
    if command.until is not None and command.until <= now:
        return Refusal("malformed", f"`until` has passed: it is now {now}, in epoch milliseconds.")
    banned = events.PlayerBanned(command.reason, command.until)
    return [*[banned] * (banned != player.ban), *seeking.cancel_all(player)]


def unban(player: Player, command: commands.UnbanPlayer, now: int) -> list[Event]:
    return [events.PlayerUnbanned(command.reason)] if ban_in_force(player, now) else []
