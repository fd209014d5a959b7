"""Where a squad could go if it were chosen, by the rules' own question, asked of a view."""

from collections.abc import Sequence
from types import SimpleNamespace
from typing import Any, cast

import msgspec

from turnlog_domain.games.hexwar.commands import SelectSquad
from turnlog_domain.games.hexwar.content.pack import Options
from turnlog_domain.games.hexwar.rules.movement import ChooseDestination
from turnlog_domain.games.hexwar.state import Squad, State
from turnlog_domain.games.hexwar.tasks import Moving
from turnlog_domain.games.hexwar.versions import Rulings
from turnlog_domain.games.hexwar.view import View
from turnlog_domain.kernel import Command


def sequel(command: Command, view: View) -> Sequence[Command]:
    if not isinstance(command, SelectSquad):
        return ()
    state = _battlefield(view)
    state.task = Moving(command.squad, state.movement(state.squads[command.squad]))
    return ChooseDestination().options(state, view.active)


def _battlefield(view: View) -> State:
    """As much of the state as a move depends on. Of the pack, that is only the profiles."""
    profiles = {name: face.profile for name, face in view.profiles.items()}
    content = cast(Any, SimpleNamespace(profiles=profiles))
    squads = msgspec.convert(view.squads, list[Squad], from_attributes=True)
    return State(content, Options(), Rulings(), view.map, [], squads, active=view.active)
