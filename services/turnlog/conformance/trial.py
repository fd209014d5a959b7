"""A seeded match played through the decider, with no server."""

import itertools
from collections.abc import Iterator
from typing import Any

from msgspec import structs

from turnlog import catalog
from turnlog.testing import Driver
from turnlog_domain.kernel import Command, Dice, Game, Refusal, Table, Words
from turnlog_domain.kernel.log.chain import seeded_secret
from turnlog_domain.kernel.match.aggregate import Match
from turnlog_domain.kernel.match.commands import Clock, CreateMatch, ResolveEffect, TimeOut
from turnlog_domain.kernel.match.committing import Accepted

MAX_COMMITS = 20_000
AWKWARD_TEXT = '<b>{0}[/] %s "é\\😀 '
"""What would break rules or a front that took text for markup or for a format."""

GameRef = str | Game[Any]


def expect(condition: object, breach: str) -> None:
    """Like `assert`, but it also holds under `python -O`."""
    if not condition:
        raise AssertionError(breach)


class Trial(Driver):
    """A match whose seats answer by lot."""

    def __init__(
        self,
        game: Game[Any],
        options: dict[str, Any],
        seats: int,
        seed: str,
        clock: Clock | None = None,
        rules: int | None = None,
    ) -> None:
        self.game = game
        self.seats = range(seats)
        self.dice = Dice(seeded_secret(f"choices {seed}"))
        content = catalog.shipped_pack(game)
        super().__init__(Match.new("trial", game, content, seeded_secret(seed), rules))
        self.lifecycle = self.match.lifecycle
        given: Any = {"clock": clock, "seed": seed, "rules": rules}
        self.send(None, CreateMatch(game.name, ({},) * seats, options, **given))

    def attempt(self, seat: int | None, command: Command, delay: int = 1) -> Accepted | Refusal:
        now = self.lifecycle.at + delay
        return self.submit(seat, command, now, at=now)

    def send(self, seat: int | None, command: Command, delay: int = 1) -> None:
        outcome = self.attempt(seat, command, delay)
        expect(isinstance(outcome, Accepted), f"{command} from seat {seat} got {outcome}")

    def time_out(self) -> None:
        """Let time pass until the first deadline."""
        due = min(each for each in self.lifecycle.deadlines if each is not None)
        self.send(None, TimeOut(), delay=due - self.lifecycle.at)

    def questions(self) -> Iterator[int]:
        """Yield a seat that is being asked until the match ends, resolving effects on the way.

        A question that has a length of its own is sometimes left to run out.
        """
        while self.lifecycle.outcome is None:
            expect(len(self.lines) < MAX_COMMITS, f"no end after {MAX_COMMITS} commits")
            if self.lifecycle.countdown and self.dice.below(2 * len(self.seats) + 2) == 0:
                self.time_out()
            elif self.lifecycle.waiting:
                yield self.dice.pick(self.lifecycle.waiting)
            else:
                self.send(None, ResolveEffect())

    def pick(self, seat: int) -> Command:
        """A legal answer by lot. A form is filled in, at times with long and awkward text."""
        table = self.match.table()
        legal, forms = table.offer(seat)
        expect(legal, f"seat {seat} is asked, but has no options and no forms")
        command = self.dice.pick(legal)
        for form in (each for each in forms if each.example == command):
            filled = form.draw(self.dice)
            for name, blank in form.blanks.items():
                if isinstance(blank, Words) and self.dice.below(3) == 0:
                    text = (AWKWARD_TEXT * blank.most)[: blank.most]
                    filled = structs.replace(filled, **{name: text})
            if table.objection(seat, filled) is None:
                return filled
        return command

    def moves(self) -> Iterator[tuple[int, Command]]:
        """Play at random to the end, yielding each move just before it is made."""
        for seat in self.questions():
            command = self.pick(seat)
            yield seat, command
            self.send(seat, command)

    def finish(self) -> None:
        for _ in self.moves():
            pass

    def copy(self, state: object = None) -> Table[Any]:
        """The game as it stands, stored and reloaded, with the dice of the next commit."""
        codec, live = self.match.codec, self.match.table()
        state = codec.thaw(codec.freeze(state or live.state), self.match.content)
        return Table(self.game, state, live.dice)


def game_of(ref: GameRef) -> Game[Any]:
    return catalog.game_named(ref) if isinstance(ref, str) else ref


def trials(ref: GameRef, commits: int, clock: Clock | None = None) -> Iterator[Trial]:
    """Fresh matches: each setup once, then more of them until about `commits` have been played."""
    game = game_of(ref)
    for round_ in itertools.count():
        for options, seats in game.trials():
            trial = Trial(game, options, seats, f"{round_} {seats} {options}", clock)
            yield trial
            commits -= len(trial.lines)
        if commits <= 0:
            return
