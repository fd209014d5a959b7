"""The state of a battle. Nothing in it is hidden."""

from typing import Literal, TypeVar

from turnlog_domain.games.hexwar.board.formation import Formation, formation
from turnlog_domain.games.hexwar.board.hexes import Facing, Hex
from turnlog_domain.games.hexwar.board.terrain import Field, Map, field_of
from turnlog_domain.games.hexwar.content.pack import HexwarContent, Options
from turnlog_domain.games.hexwar.content.profiles import Charm, Profile
from turnlog_domain.games.hexwar.tasks import Dying, Gait, Task
from turnlog_domain.games.hexwar.versions import Rulings
from turnlog_domain.kernel import Record

T = TypeVar("T", bound=Task)

SEATS = (0, 1)

TurnPhase = Literal["activation", "movement", "shooting", "melee", "magic", "morale"]
Phase = Literal["deployment", TurnPhase]
Conduct = Literal["ran", "charged", "withdrew", "stumbled"]
"""What a squad did that limits the rest of its turn. To stumble is to fail the test of H9."""
CONDUCT_AFTER: dict[Gait, Conduct] = {"run": "ran", "charge": "charged"}
Ending = Literal["wiped_out", "round_limit"]


class Squad(Record):
    id: int
    seat: int
    profile: str
    pieces: int
    lead: Hex | None = None
    facing: Facing = "east"
    hexes: tuple[Hex, ...] = ()
    """Lead first. Empty before the squad deploys, and once it is gone."""
    wounds: int = 0
    """The damage on the piece that dies next."""
    lost: int = 0
    """The pieces killed this turn."""
    acted: bool = False
    """Whether it has acted in this phase."""
    conduct: Conduct | None = None
    healed: bool = False
    avoiding: tuple[int, ...] = ()
    """The enemies that this flier stopped beside without engaging them."""
    charms: tuple[Charm, ...] = ()


class Army(Record):
    faction: str
    command_points: int
    ready_list: str | None = None


class State(Record):
    content: HexwarContent
    options: Options
    rulings: Rulings
    map: Map
    armies: list[Army]
    squads: list[Squad]
    """Every squad, at the index of its id. A destroyed squad stays in the list."""
    first: int = 0
    round: int = 0
    active: int = 0
    phase: Phase = "deployment"
    task: Task | None = None
    dying: Dying | None = None
    ending: Ending | None = None
    kernel: int = 1
    """The match's `Setup.kernel`, which says how the deal reads a list."""

    @property
    def field(self) -> Field:
        return field_of(self.map)

    def doing(self, kind: type[T]) -> T:
        """The task in hand, for a step that is reached only with a task of that kind."""
        assert isinstance(self.task, kind)
        return self.task

    def profile(self, squad: Squad) -> Profile:
        return self.content.profiles[squad.profile]

    def formation(self, squad: Squad) -> Formation:
        profile = self.profile(squad)
        return formation(profile.shape, profile.hexes_filled(squad.pieces))

    def movement(self, squad: Squad) -> int:
        return self.profile(squad).movement(squad.charms)

    def on_field(self, seat: int) -> list[Squad]:
        return [squad for squad in self.squads if squad.seat == seat and squad.hexes]

    def standing(self, number: int) -> Squad | None:
        """The squad on the field that a command means, if there is one."""
        found = 0 <= number < len(self.squads) and self.squads[number].hexes
        return self.squads[number] if found else None
