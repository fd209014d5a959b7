"""What is kept of a player beside their log, because it must be erasable or is soon out of date."""

import msgspec
from msgspec import field, structs

from turnlog_domain.kernel import Command, Data
from turnlog_domain.kernel.log.canonical import digest
from turnlog_domain.players import commands
from turnlog_domain.players.aggregate import Player

MAX_UNCHANGED = 32
"""For each type of command, so that a run of renewals pushes out nothing else."""


class Unchanged(Data, frozen=True, array_like=True):
    """A command that was accepted and added nothing to the log. A resend must add nothing too."""

    id: str
    """A digest of the id."""
    mark: str
    version: int


class Notes(Data, frozen=True, omit_defaults=True):
    """Each command's notes replace the last ones, in the same transaction as its events."""

    name: str | None = None
    renewed: dict[int, int] = field(default_factory=dict)
    """By seek, the time until which it has been renewed."""
    origin: str | None = None
    """The last seek's. It goes once the player has neither a seek nor a match."""
    wait_until: int = 0
    """When the wait ends that the player's last no-show earned."""
    unchanged: tuple[Unchanged, ...] = ()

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

    def remembering(self, id: str, command: Command, version: int) -> "Notes":
        new = Unchanged(digest(id)[:16], mark(command), version)
        alike = [each for each in self.unchanged if each.mark.split()[0] == type(command).__name__]
        kept = (each for each in self.unchanged if each not in alike[: 1 - MAX_UNCHANGED])
        return structs.replace(self, unchanged=(*kept, new))

    def recall(self, id: str) -> Unchanged | None:
        key = digest(id)[:16]
        return next((each for each in self.unchanged if each.id == key), None)

    def is_resend(self, player: Player, command: Command, first_mark: str, version: int) -> bool:
        """Whether this is the command that was accepted at a version, as far as can be told.

        A name that has since been changed or erased cannot be compared.
        """
        if isinstance(command, commands.RegisterPlayer) and 0 < player.named_at <= version:
            return first_mark == mark(command) and command.name == self.name
        return first_mark == mark(command)


def notes_in(stored: str | None) -> Notes:
    name, _, rest = (stored or "").partition("\n")
    return structs.replace(msgspec.json.decode(rest or "{}", type=Notes), name=name or None)


def mark(command: Command) -> str:
    """What the log keeps of a command. Even a digest of a name or an origin would outlast it."""
    kind = type(command).__name__
    if isinstance(command, commands.RegisterPlayer):
        return kind
    if isinstance(command, commands.Seek):
        command = structs.replace(command, origin=None)
    return f"{kind} {digest(command)[:16]}"
