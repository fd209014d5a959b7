"""What is kept of a player beside their log, because it must be erasable or is soon out of date."""

import msgspec
from msgspec import field, structs

from turnlog_domain.aggregates.effects import Restrict
from turnlog_domain.kernel import Data
from turnlog_domain.players.aggregate import Player
from turnlog_domain.players.lists import Lists


class Notes(Data, frozen=True, omit_defaults=True):
    """Each command's notes replace the last ones, in the same transaction as its events."""

    name: str | None = None
    renewed: dict[int, int] = field(default_factory=dict)
    """By seek, the time until which it has been renewed."""
    origin: str | None = None
    """The origin of the last seek. It goes once the player has neither a seek nor a match."""
    wait_until: int = 0
    """When the wait ends that the player's last no-show earned."""
    restriction: Restrict | None = None
    """What the gateways were last told, so that a recovery need not read the log."""
    lists: Lists = ()

    def stored(self) -> str:
        """The name, and the rest on a second line if there is any. No name has a line break."""
        rest = msgspec.json.encode(structs.replace(self, name=None)).decode()
        return (self.name or "") + ("" if rest == "{}" else f"\n{rest}")

    def applied_to(self, player: Player) -> Player:
        """The player with their seeks as renewed. It shares the rest, so it is only for reading."""
        seeks = {
            number: structs.replace(seek, until=self.renewed.get(number, seek.until))
            for number, seek in player.seeks.items()
        }
        return structs.replace(player, seeks=seeks)


def name_in(stored: bytes) -> str:
    """The name in a stored note, without the cost of decoding the rest."""
    return stored.partition(b"\n")[0].decode()


def notes_in(stored: str | None) -> Notes:
    name, _, rest = (stored or "").partition("\n")
    return structs.replace(msgspec.json.decode(rest or "{}", type=Notes), name=name or None)
