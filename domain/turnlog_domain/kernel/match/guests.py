"""Guests: players whom nobody vouches for, so that one person can make many of them."""

GUEST_PREFIX = "turnlog-guest:"


def is_guest(player: str | None) -> bool:
    return player is not None and player.startswith(GUEST_PREFIX)
