"""A match in a test's own process, with no server. docs/testing-a-game.md is the guide."""

import copy
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, cast

import msgspec

from turnlog import catalog
from turnlog.logfile import Log
from turnlog_domain.aggregates import NEVER, Outages, Periods
from turnlog_domain.bots import Bot
from turnlog_domain.bots.selfplay import choice_at
from turnlog_domain.kernel import (
    Command,
    Content,
    Dice,
    Event,
    Form,
    Game,
    Refusal,
    Setup,
    Step,
    Viewer,
    known,
)
from turnlog_domain.kernel.content.scenario import arranged
from turnlog_domain.kernel.contract.dice import ScriptedDice
from turnlog_domain.kernel.contract.outcome import Result
from turnlog_domain.kernel.contract.table import Table
from turnlog_domain.kernel.log.canonical import canonical
from turnlog_domain.kernel.log.chain import seeded_secret
from turnlog_domain.kernel.match.aggregate import Match, seen
from turnlog_domain.kernel.match.commands import Clock, CreateMatch
from turnlog_domain.kernel.match.committing import Accepted, Submission
from turnlog_domain.kernel.match.decider import decide
from turnlog_domain.kernel.match.seating import lay
from turnlog_domain.matches import timers

__all__ = ["LocalMatch", "RefusedError"]

MAX_MOVES = 20_000
"""A match that `moves` has not ended after so many is taken to be endless."""
_NO_EXPIRY = Periods(open=NEVER, idle=NEVER, outage=0, seek=0, sit=0)


class RefusedError(AssertionError):
    """A command that a test took to be legal was refused."""

    refusal: Refusal
    """Why, with the rule that it breaks."""

    def __init__(self, what: object, refusal: Refusal) -> None:
        super().__init__(f"{what} is refused ({refusal.rule or refusal.code}): {refusal.message}")
        self.refusal = refusal


class Driver:
    """Decides a match's commands and keeps its log, for `LocalMatch` and the conformance suite."""

    def __init__(self, match: Match[Any]) -> None:
        self.match = match
        self.lines: list[bytes] = []

    def submit(
        self, seat: int | None, command: Command, queued: int, **more: Any
    ) -> Accepted | Refusal:
        sent = Submission(f"c{len(self.lines)}", seat, command, queued, **more)
        if isinstance(outcome := decide(self.match, sent), Accepted):
            self.lines.append(outcome.line)
        return outcome

    def log(self) -> Log:
        return Log.stored([canonical(self.match.header), *self.lines], self.match.content.source)


class _Rigged(Match[Any]):
    script: ScriptedDice | None = None

    def table(self) -> Table[Any]:
        table = super().table()
        table.dice = self.script or table.dice
        return table


class LocalMatch:
    """A match that is decided by the same code as on a server, on a clock that the test moves.

    A command is one of the game's `Command`s, or a dict as a client would send it, such as
    `{"type": "Resign"}`.
    """

    game: Game[Any]
    """The game that is being played."""
    events: list[Event]
    """All the game's events so far, with their secrets."""

    def __init__(
        self,
        game: str | Game[Any],
        seats: int | Sequence[Mapping[str, Any]] | None = None,
        *,
        seed: str = "",
        position: Mapping[str, Any] | None = None,
        dice: Sequence[int] | None = None,
        options: Mapping[str, Any] | None = None,
        clock: Clock | None = None,
        content: Content | None = None,
        rules: int | None = None,
    ) -> None:
        """Start a match of a game, which is given as an instance or by its installed name.

        `seats` is a number, or what each seat brings. The deal is the one that a server makes from
        the same `seed`, unless `dice` scripts the first rolls, as `script` does. A `position`,
        in the game's scenario format, takes the place of the deal. `content` is a pack, in place
        of the shipped one, and `rules` is a version, in place of the newest.
        """
        self.game = game = catalog.game_named(game) if isinstance(game, str) else game
        content = content or catalog.shipped_pack(game)
        count = len(seats) if isinstance(seats, Sequence) else seats
        setup = lay(game, content, options, count, rules)
        brought = seats if isinstance(seats, Sequence) else [{}] * setup.seats
        self.events = []
        self._match = _Rigged(
            Match.new("local", game, content, seeded_secret(seed), rules).header, game, content
        )
        self._driver = Driver(self._match)
        self._seed, self._now = seed, 0
        self._whims = Dice(seed.encode(), 1)
        if dice is not None or position is not None:
            self.script(*dice or ())
        if position is not None:
            self._match.game = _starting_at(game, arranged(game, setup, position))
        given: Any = {"options": options, "clock": clock, "seed": seed, "rules": rules}
        self._create(CreateMatch(game.name, tuple(map(dict, brought)), **given))
        self._match.game = game

    @property
    def state(self) -> Any:
        """The game's whole state."""
        return self._match.state

    @property
    def setup(self) -> Setup[Any, Any]:
        """The rules version, the pack, the options and the number of seats."""
        return self._match.setup()

    @property
    def step(self) -> Step[Any] | None:
        """The step that the game stands at."""
        return self._match.table().step

    @property
    def waiting(self) -> Sequence[int]:
        """The seats that are being asked something, in the list or tuple that `asked` gave."""
        return () if self.over else self._match.table().waiting

    @property
    def over(self) -> bool:
        """Whether the match has ended."""
        return self.result is not None

    @property
    def result(self) -> Result | None:
        """Once the match has ended, its `ranks` and `scores` by seat, and the `reason`."""
        return self._match.lifecycle.result

    def view(self, viewer: Viewer = None) -> Any:
        """What a seat sees, or by default a spectator."""
        return self._match.view(viewer)

    def seen(self, viewer: Viewer = None) -> list[Event]:
        """The game's events so far, as a seat or a spectator was told them."""
        return seen(self.events, viewer)

    def legal(self, seat: int) -> Sequence[Command]:
        """The seat's legal commands. There are none unless it is being asked."""
        return () if self.over else self._match.table().legal(seat)

    def forms(self, seat: int) -> Sequence[Form]:
        """The answers that the seat may fill in. `legal` ends with their examples."""
        return self._match.offer(seat)[2]

    def default(self, seat: int) -> Command:
        """What would be played for a seat that is being asked, if its time ran out."""
        return known(self._match.table().question(seat)).default(self.state, seat)

    def choice(self, seat: int, bot: str | Bot = "random") -> Command:
        """What a bot would play for a seat that is being asked. It is an instance or a name."""
        bot = catalog.bot_named(bot, self.game) if isinstance(bot, str) else bot
        return choice_at(self._match.table(), self.setup, seat, bot, self._whims)

    def play(self, seat: int | None, command: Command | Mapping[str, Any]) -> list[Event]:
        """Send a command, run the `Timed` steps that follow, and return the game's new events.

        Raises `RefusedError` if it is refused. With `None` for the seat, the back end sends it.
        """
        return self.send(seat, command) + self.wait(0)

    def send(self, seat: int | None, command: Command | Mapping[str, Any]) -> list[Event]:
        """Like `play`, but it stops before a `Timed` step. `wait` then runs that."""
        try:
            read = self._match.codec.command(msgspec.json.encode(command))
        except msgspec.ValidationError as error:
            raise RefusedError(command, Refusal("malformed", str(error))) from None
        return self._decide(seat, read)

    def refusal(self, seat: int | None, command: Command | Mapping[str, Any]) -> Refusal:
        """Send a command that must be refused, and return why. Raises AssertionError otherwise."""
        try:
            self.send(seat, command)
        except RefusedError as error:
            if seat in self.waiting and command in self.legal(known(seat)):
                raise AssertionError(f"{command} is refused, yet listed as legal") from error
            return error.refusal
        raise AssertionError(f"{command} is accepted")

    def script(self, *faces: int) -> None:
        """Have the next draws show these faces, counted from 1. Shuffles take none of them.

        For `Dice.pick`, a face is a place in the list. Later draws still depend on the seed alone.
        """
        key = self._seed.encode() + b"." * len(self._driver.lines)
        self._match.script = ScriptedDice(faces, key)

    def wait(self, seconds: float) -> list[Event]:
        """Let time pass, and return the game's events from whatever falls due."""
        if seconds < 0:
            raise ValueError("time cannot go back")
        events, until, lifecycle = [], self._now + round(1000 * seconds), self._match.lifecycle
        while (timer := timers.timer(lifecycle, _NO_EXPIRY)) and timer.due <= until:
            self._now = max(self._now, timer.due)
            command = timers.wake(timer.kind, lifecycle, self._now, Outages(), _NO_EXPIRY)
            assert isinstance(command, Command)
            events += self._decide(None, command)
        self._now = until
        return events

    def moves(self, *bots: str | Bot) -> Iterator[list[Event]]:
        """Let bots play to the end, and yield the events of each move.

        Give a bot for each seat in turn; the last fills the rest. By default all are `random`.
        """
        bots = bots or ("random",)
        for _ in range(MAX_MOVES):
            if self.over:
                return
            seat = self._whims.pick(self.waiting)
            yield self.play(seat, self.choice(seat, bots[min(seat, len(bots) - 1)]))
        raise AssertionError(f"the match has not ended after {MAX_MOVES} moves")

    def finish(self, *bots: str | Bot) -> Result:
        """Play all of `moves`, and return the `result`."""
        for _ in self.moves(*bots):
            pass
        return known(self.result)

    def log(self) -> bytes:
        """The match as `turnlog export` writes it, for `turnlog audit` and `turnlog replay`."""
        if self._match.script:
            raise ValueError("a match with a position or scripted dice has no log that verifies")
        return self._driver.log().text()

    def _create(self, command: CreateMatch) -> None:
        self.play(None, command)

    def _decide(self, seat: int | None, command: Command, **more: Any) -> list[Event]:
        if isinstance(outcome := self._driver.submit(seat, command, self._now, **more), Refusal):
            raise RefusedError(command if self._driver.lines else "The setup", outcome)
        events = [event for event in outcome.events if type(event) in self.game.fold.handlers]
        self.events += events
        return events


def _starting_at(game: Game[Any], state: object) -> Game[Any]:
    """A copy of the game that begins with this state, and so needs no decks and deals nothing."""
    staged: Any = copy.copy(game)
    staged.initial, staged.start = lambda setup: state, lambda table, seats: None
    staged.seat_faults = lambda setup, brings: ()
    return cast(Game[Any], staged)
