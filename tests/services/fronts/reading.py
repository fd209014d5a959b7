"""What a viewer reads at a table, from its game's front end."""

from rich.console import Console

from turnlog.fronts import front_for
from turnlog_domain.kernel.match.aggregate import seen

NAMES = ("North", "South", "East", "West")


def drawn(table, viewer=None, names=NAMES):
    """In a terminal so wide that only the front end's own limit holds the drawing in."""
    console = Console(width=200, color_system=None)
    with console.capture() as capture:
        console.print(front_for(table.game.name).draw(table.view(viewer), names))
    return "\n".join(line.rstrip() for line in capture.get().splitlines())


def told(table, happened, viewer=None, names=NAMES):
    front, now = front_for(table.game.name), table.view(viewer)
    return [text for event in seen(happened, viewer) if (text := front.tell(event, now, names))]


def labelled(table, seat, *commands):
    """The labels of these commands, or else of all that are legal."""
    front, now = front_for(table.game.name), table.view(seat)
    return [front.label(command, now) for command in commands or table.legal(seat)]
