"""What happens in a battle. Everyone sees all of it, and every die is in an event."""

from turnlog_domain.games.hexwar.board.hexes import Facing, Hex
from turnlog_domain.games.hexwar.board.terrain import Map
from turnlog_domain.games.hexwar.content.profiles import Charm
from turnlog_domain.games.hexwar.rules.sequence import Roll
from turnlog_domain.games.hexwar.state import Ending, TurnPhase
from turnlog_domain.games.hexwar.tasks import Gait
from turnlog_domain.kernel import Event


class FieldLaid(Event, frozen=True):
    map: Map


class ArmyMustered(Event, frozen=True):
    """`squads` are profiles' names. They take the next free numbers, in this order."""

    seat: int
    faction: str
    ready_list: str | None
    command_points: int
    squads: tuple[str, ...]


class InitiativeRolled(Event, frozen=True):
    """`first` is null when the seats must roll again."""

    dice: tuple[tuple[int, ...], ...]
    first: int | None


class SquadCalled(Event, frozen=True):
    squad: int
    depth: int


class SquadLeftOut(Event, frozen=True):
    squad: int


class TurnBegan(Event, frozen=True):
    round: int
    seat: int


class PhaseBegan(Event, frozen=True):
    phase: TurnPhase


class SkillUsed(Event, frozen=True):
    seat: int
    skill: str
    target: int
    cost: int


class SquadSelected(Event, frozen=True):
    squad: int
    allowance: int


class WithdrawalTested(Event, frozen=True):
    squad: int
    die: int
    passed: bool
    allowance: int


class SquadHeld(Event, frozen=True):
    squad: int


class DestinationChosen(Event, frozen=True):
    squad: int
    gait: Gait
    to: Hex
    facings: tuple[Facing, ...]
    target: int | None


class SquadMoved(Event, frozen=True):
    """`target` is that of a charge."""

    squad: int
    gait: Gait
    facing: Facing
    hexes: tuple[Hex, ...]
    target: int | None = None


class EngagementOffered(Event, frozen=True):
    squad: int


class FlierLanded(Event, frozen=True):
    """It engages every enemy beside it, unless it is avoiding them."""

    squad: int
    avoiding: tuple[int, ...]


class CounterChargeTested(Event, frozen=True):
    squad: int
    die: int
    need: int
    passed: bool


class ChargeStruck(Event, frozen=True):
    squad: int
    target: int
    pieces: int


class ShotDeclared(Event, frozen=True):
    squad: int
    target: int
    pieces: int


class MeleeDeclared(Event, frozen=True):
    squad: int
    target: int
    pieces: int


class StruckBack(Event, frozen=True):
    """`pieces` is 0 if no survivor is in range."""

    squad: int
    target: int
    pieces: int


class AttackRolled(Event, frozen=True):
    target: int
    rolls: tuple[Roll, ...]
    damage: int


class DamageTaken(Event, frozen=True):
    """`wounds` are those of the next piece; `left_over` is what a dead squad could not take."""

    squad: int
    damage: int
    killed: int
    pieces: int
    wounds: int
    left_over: int


class HealOffered(Event, frozen=True):
    squad: int
    left_over: int


class SquadHealed(Event, frozen=True):
    squad: int
    health: int
    wounds: int


class HealDeclined(Event, frozen=True):
    squad: int


class SpellCast(Event, frozen=True):
    squad: int
    spell: str
    target: int
    dice: tuple[int, ...]
    need: int
    passed: bool


class DispelTried(Event, frozen=True):
    squad: int
    dice: tuple[int, ...]
    need: int
    passed: bool


class SpellTookEffect(Event, frozen=True):
    spell: str
    target: int


class SquadMended(Event, frozen=True):
    squad: int
    health: int


class CharmLaid(Event, frozen=True):
    squad: int
    charm: Charm


class MoraleTested(Event, frozen=True):
    squad: int
    dice: tuple[int, ...]
    need: int
    fled: int
    pieces: int


class BattleEnded(Event, frozen=True):
    ending: Ending
