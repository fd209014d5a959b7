"""The contract between a game and the kernel. docs/adding-a-game.md walks through it."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Sequence
from typing import Any, ClassVar, Generic, TypeVar

from turnlog_domain.kernel.content.faults import Fault
from turnlog_domain.kernel.content.packs import Content
from turnlog_domain.kernel.content.roster import Roster
from turnlog_domain.kernel.contract.data import Command, Data, Viewer
from turnlog_domain.kernel.contract.dice import Dice
from turnlog_domain.kernel.contract.fold import Fold
from turnlog_domain.kernel.contract.outcome import Outcome
from turnlog_domain.kernel.contract.progression import Progression
from turnlog_domain.kernel.contract.steps import Step
from turnlog_domain.kernel.contract.table import Table
from turnlog_domain.kernel.log.records import KERNEL
from turnlog_domain.kernel.match.commands import Clock

S = TypeVar("S")
C = TypeVar("C", bound=Content)
P = TypeVar("P", bound=Data)

Fielded = tuple[str, str]
"""The kind and the name of something that a seat played with, such as ("deck", "Embers")."""
TrialSetup = tuple[dict[str, Any], int]
"""The options and the number of seats for one match of the conformance suite."""


class Nothing(Data, frozen=True):
    """For a game that has no options, or whose seats bring nothing."""


class Setup(Data, Generic[C, P], frozen=True):
    """What is public and fixed before play starts."""

    rules: int
    """The match's version, one of `Game.rules`."""
    content: C
    """The pack."""
    options: P
    seats: int
    """How many there are."""
    kernel: int = KERNEL
    """The version of turnlog's own rulings, to pass to a `ListReader`."""


class Strategy(ABC, Generic[S]):
    """All that the `greedy` and `search` bots need to know about a game."""

    horizon: ClassVar[int] = 3
    """How many further commands it takes for a choice to show in the evaluation."""
    breadth: ClassVar[int] = 8
    """How many options, drawn by lot, a seat weighs for each of those commands."""
    budget: ClassVar[int] = 1000
    """The steps that `search` takes for a choice by default: well under a second's worth."""

    @abstractmethod
    def imagine(self, setup: Setup[Any, Any], view: Any, seat: int, dice: Dice) -> S:
        """A state that would give this seat this view, with what is hidden drawn by lot."""

    @abstractmethod
    def evaluate(self, state: S, seat: int) -> float:
        """How well the seat stands: about 1 for a clear lead, 0 for level, -1 for far behind."""

    def foresee(self, state: S, seat: int) -> float:
        """What `search` uses for `evaluate`. It may cost more, and work out the next turns."""
        return self.evaluate(state, seat)

    def turn(self, state: S) -> Hashable:
        """What names the turn, in a game whose choices are judged by how it ends.

        `search` then stops each play-out when this changes, if that is within the horizon.
        """
        return None


class Game(ABC, Generic[S]):
    """A game over states of type S. Instances hold nothing."""

    name: ClassVar[str]
    """The same as the name of its entry point."""
    summary: ClassVar[str]
    """A sentence for the lobby."""
    seats: ClassVar[Sequence[int]] = (2,)
    """The numbers of seats that it can be played with."""
    rules: ClassVar[Sequence[int]] = (1,)
    """Every rules version that it can still play. New matches take the last."""
    scale: ClassVar[int] = 1
    """Points to a unit of score, since the log holds integers only."""
    clocks: ClassVar[Sequence[Clock]] = (
        Clock(bank_seconds=600, increment_seconds=10),
        Clock(bank_seconds=180, increment_seconds=5),
        Clock(bank_seconds=1800, increment_seconds=20),
        Clock(move_seconds=24 * 3600),
    )
    """A few clocks to offer players. The first is the usual one, for a seek that names none."""

    content_type: ClassVar[type[Content]] = Content
    """Its shipped pack is the `pack.toml` in the game's own package."""
    options_type: ClassVar[type[Data]] = Nothing
    """The match's options. Every field needs a default."""
    seat_type: ClassVar[type[Data]] = Nothing
    """What a seat may bring, such as a deck. Every field needs a default."""
    overridden_by: ClassVar[Sequence[tuple[str, str]]] = ()
    """Pairs of a seat's fields. If the host fixes the first, a guest may not bring the second."""
    position_type: ClassVar[type[Data] | None] = None
    """What a scenario or a test gives to `arrange`."""
    view_type: ClassVar[type[Data]]
    """What `view` returns."""
    commands: ClassVar[Sequence[type[Command]]]
    """Every type of command that its questions take."""
    state_type: type[S]
    """The `Record` that `initial` returns."""
    fold: Fold[S]
    """It must have a handler for every event that the rules emit."""
    strategy: Strategy[S] | None = None
    """What the `greedy` and `search` bots need. Without it they do not play this game."""
    progression: Progression[S] | None = None
    """For a game whose players collect cards."""

    def usual_seats(self, options: Any) -> int:
        """How many seats to lay when a tool is not told."""
        return self.seats[0]

    def trials(self) -> Iterable[TrialSetup]:
        """The options and numbers of seats that the conformance suite plays."""
        return [({}, seats) for seats in self.seats]

    def setup_faults(self, setup: Setup[Any, Any]) -> Iterable[Fault]:
        """What is wrong with these options, for this pack and this number of seats."""
        return ()

    def seat_faults(self, setup: Setup[Any, Any], brings: Any) -> Iterable[Fault]:
        """Every limit that a seat's deck or army breaks."""
        return ()

    def roster(self, setup: Setup[Any, Any]) -> Roster | None:
        """What a seat's deck or army may be built from, in a game whose seats bring lists."""
        return None

    @abstractmethod
    def initial(self, setup: Setup[Any, Any]) -> S:
        """The state before any event."""

    @abstractmethod
    def start(self, table: Table[S], seats: Sequence[Any]) -> None:
        """Emit the opening events, given what each seat brought."""

    @abstractmethod
    def step(self, state: S) -> Step[S] | None:
        """The step that the state stands at, or None once the game is over."""

    @abstractmethod
    def points(self, state: S) -> Sequence[int]:
        """Each seat's points as they stand. Nobody is shown them before the match has ended."""

    @abstractmethod
    def outcome(self, state: S) -> Outcome:
        """How the game ended. Asked only once `step` is None."""

    @abstractmethod
    def view(self, state: S, viewer: Viewer) -> Data:
        """What the viewer may see, built up from what is allowed."""

    def views(self, state: S, viewers: Sequence[Viewer]) -> Sequence[Data]:
        """Each viewer's `view`. Override it to build once what they all see, for speed."""
        return [self.view(state, viewer) for viewer in viewers]

    def __init_subclass__(cls) -> None:
        """A game that changes another's `view` must not inherit a `views` that goes round it."""
        super().__init_subclass__()
        if "view" in vars(cls) and "views" not in vars(cls):
            cls.views = Game.views  # type: ignore[method-assign]

    @abstractmethod
    def redeal(self, state: S, viewer: Viewer, dice: Dice) -> None:
        """Change, in place, everything that the viewer may not know, and nothing else.

        The conformance suite then checks that the viewer cannot tell the difference. Work from the
        rulebook and never call `view`, or a leak in the view would count as knowledge.
        """

    def teams(self, state: S) -> Sequence[int]:
        """Each seat's team, as a number. By default every seat is its own.

        Partners share the best rank that `outcome` gives any of them, and win together. Nobody
        is shown the teams before the match has ended, so they may be secret, or change in play.
        """
        return tuple(range(len(self.points(state))))

    def playing(self, state: S, seat: int) -> bool:
        """Whether the seat is still in. Only a game that goes on without a seat needs this."""
        return True

    def retire(self, table: Table[S], seat: int) -> None:
        """Take out a seat that resigned or ran out of time, at any step, so that play goes on.

        In a game that lacks this, the match ends when a seat leaves, and that seat's team loses.
        """
        raise NotImplementedError(f"{self.name} cannot go on without a seat")

    def arrange(self, setup: Setup[Any, Any], position: Any, /) -> S:
        """The state that a scenario's position describes. Raises FaultsError for a bad one."""
        raise NotImplementedError(f"{self.name} has no position format")

    def first_mover(self, state: S) -> int | None:
        """The seat that has or had the first turn, or None if there is no such seat yet.

        Statistics use it, and so do tournaments, to even out who moves first.
        """
        return None

    def fielded(self, state: S, seat: int) -> Iterable[Fielded]:
        """What the seat played with, for statistics. The kinds are `deck`, `faction` and `card`."""
        return ()
