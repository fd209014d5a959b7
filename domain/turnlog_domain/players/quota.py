"""How much a player may add to their own log, which is kept for ever.

Each write uses up a slice of a day, and a player may run at most one day ahead.
"""

from turnlog_domain.kernel import Command, Refusal
from turnlog_domain.kernel.match.guests import is_guest

DAY_MS = 24 * 3600 * 1000
WRITES_A_DAY = 5000
GUEST_WRITES_A_DAY = 500
COUNTED = ("RegisterPlayer", "Seek", "SetDeck", "SaveList")
"""Any other command only undoes one of these, or follows from a match."""


def after_write(player: str, used_until: int, kind: str, now: int) -> int:
    if kind not in COUNTED:
        return used_until
    return min(max(used_until, now) + DAY_MS // _writes(player), now + DAY_MS)


def objection(player: str, used_until: int, command: Command, now: int) -> Refusal | None:
    wait_ms = used_until + DAY_MS // _writes(player) - DAY_MS - now
    if wait_ms <= 0 or type(command).__name__ not in COUNTED:
        return None
    limit = f"{_writes(player)} new seeks and changes of name, deck or list in a day"
    return Refusal("forbidden", f"The limit is {limit}: try again in {wait_ms // 1000 + 1} s.")


def _writes(player: str) -> int:
    return GUEST_WRITES_A_DAY if is_guest(player) else WRITES_A_DAY
