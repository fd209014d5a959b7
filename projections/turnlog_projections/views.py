"""What each viewer sees of a match. Most of a view is the same for all, and is kept once."""

from typing import Any

import msgspec
from msgspec import Raw, Struct

from turnlog_domain.kernel import Viewer
from turnlog_domain.kernel.match.aggregate import Match

Fields = dict[str, Raw]

_encode = msgspec.json.Encoder().encode
_fields = msgspec.json.Decoder(Fields).decode


class Views(Struct, frozen=True):
    version: int
    shared: Fields | None
    """None until play has started."""
    spectator: Fields
    seats: list[Fields]

    def seen_by(self, viewer: Viewer) -> Fields | None:
        own = self.spectator if viewer is None else self.seats[viewer]
        return None if self.shared is None else self.shared | own


def views_of(match: Match[Any]) -> Views:
    version, seats = match.lifecycle.version, range(len(match.lifecycle.places))
    if match.state is None:
        return Views(version, None, {}, [{} for _ in seats])
    views = [_fields(_encode(match.view(viewer))) for viewer in (None, *seats)]
    shared = views[0]
    for view in views[1:]:
        shared = {name: value for name, value in shared.items() if view.get(name) == value}
    spectator, *own = ({name: view[name] for name in view if name not in shared} for view in views)
    return Views(version, shared, spectator, own)
