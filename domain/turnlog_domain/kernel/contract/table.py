"""A game in play: its state, its dice and the step that it stands at.

A table knows nothing of versions, clocks or the chain, so scenarios and bots use it bare.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Generic, TypeVar

from turnlog_domain.kernel.contract.data import Command, Event
from turnlog_domain.kernel.contract.dice import Dice
from turnlog_domain.kernel.contract.forms import Form, read
from turnlog_domain.kernel.contract.outcome import Outcome
from turnlog_domain.kernel.contract.refusal import Refusal, illegal
from turnlog_domain.kernel.contract.steps import Automatic, Question, Step, Timed

if TYPE_CHECKING:
    from turnlog_domain.kernel.contract.game import Game

S = TypeVar("S")

MAX_AUTOMATIC_STEPS = 10_000


class Table(Generic[S]):
    """What a step is given. Rules read its `state`, draw from its `dice`, and `emit` events.

    Its other members drive the game, and are for a `Strategy` that plays an imagined state on.
    """

    __slots__ = ("_handlers", "dice", "events", "game", "state", "step", "steps_run")

    def __init__(self, game: Game[S], state: S, dice: Dice, step: Step[S] | None = None) -> None:
        """`step` saves working out where the state stands, if that is known."""
        self.game = game
        self.state = state
        self.dice = dice
        self.events: list[Event] = []
        self.step: Step[S] | None = step or game.step(state)
        self.steps_run = 0
        self._handlers = game.fold.handlers

    def emit(self, event: Event) -> None:
        """Record an event and fold it in at once, so that the rules can build on it."""
        try:
            handler = self._handlers[type(event)]
        except KeyError:
            name = type(event).__name__
            raise LookupError(f"{name} has no handler: use `fold.on` or `fold.ignore`") from None
        handler(self.state, event)
        self.events.append(event)

    def advance(self) -> None:
        """Run automatic steps until a seat or a timed effect is awaited, or the game is over."""
        limit = self.steps_run + MAX_AUTOMATIC_STEPS
        while isinstance(step := self.game.step(self.state), Automatic):
            step.run(self)
            self.steps_run += 1
            if self.steps_run > limit:
                raise RuntimeError(f"the step {type(step).__name__} makes no progress")
        self.step = step

    @property
    def over(self) -> bool:
        return self.step is None

    def outcome(self) -> Outcome:
        """How a game that is over has ended, with its teams."""
        return self.game.outcome(self.state).shared(self.game.teams(self.state))

    @property
    def waiting(self) -> Sequence[int]:
        return self.step.asked(self.state) if isinstance(self.step, Question) else ()

    def question(self, seat: int | None) -> Question[S] | None:
        """What the seat is being asked, if anything."""
        step = self.step
        return step if isinstance(step, Question) and seat in step.asked(self.state) else None

    def legal(self, seat: int) -> Sequence[Command]:
        """The seat's options, and then the example of each of its forms."""
        return self.offer(seat)[0]

    def forms(self, seat: int) -> Sequence[Form]:
        """The answers that the seat may fill in."""
        question = self.question(seat)
        return question.forms(self.state, seat) if question else ()

    def offer(self, seat: int) -> tuple[Sequence[Command], Sequence[Form]]:
        """Both `legal` and `forms`, for the cost of one."""
        if (question := self.question(seat)) is None:
            return (), ()
        options, forms = question.options(self.state, seat), question.forms(self.state, seat)
        return [*options, *(form.example for form in forms)] if forms else options, forms

    def draws(self, seat: int, form: Form, dice: Dice, tries: int) -> list[Command]:
        """The different legal answers that come of filling a form in at random so many times."""
        drawn = dict.fromkeys(form.draw(dice) for _ in range(tries))
        return [command for command in drawn if self.objection(seat, command) is None]

    def objection(self, seat: int, command: Command) -> Refusal | None:
        """Why the command would be refused, or None if it is legal."""
        question = self.question(seat)
        if question is None:
            if self.over:
                return Refusal("match_over", "The match is over.")
            return Refusal("not_your_turn", f"Seat {seat} is not being asked anything now.")
        if (forms := question.forms(self.state, seat)) and (filled := read(forms, command)):
            if isinstance(filled, Command):
                return question.objection(self.state, seat, filled)
            if command not in question.options(self.state, seat):
                return illegal(question.rule, filled)
        if refusal := question.objection(self.state, seat, command):
            return refusal
        if question.objects_to_all or command in question.options(self.state, seat):
            return None
        return question.not_an_option()

    def play(self, seat: int, command: Command) -> None:
        """Carry out a command that is known to be legal."""
        assert isinstance(self.step, Question)
        if forms := self.step.forms(self.state, seat):
            command = filled if isinstance(filled := read(forms, command), Command) else command
        self.step.answer(self, seat, command)
        self.advance()

    def play_defaults(self) -> None:
        """Play every waiting seat's default, again and again, until the match is at a new step."""
        question, steps_run = self.step, self.steps_run
        assert isinstance(question, Question)
        for _ in range(MAX_AUTOMATIC_STEPS):
            seat = self.waiting[0]
            self.play(seat, question.default(self.state, seat))
            if self.step is not question or self.steps_run != steps_run:
                return
        raise RuntimeError(f"the defaults of {type(question).__name__} never bring it to an end")

    def resolve(self) -> None:
        """Carry out the timed effect that is due."""
        assert isinstance(self.step, Timed)
        self.step.run(self)
        self.advance()

    def settle(self) -> None:
        """Resolve timed effects at once, as play without a server does."""
        while isinstance(self.step, Timed):
            self.resolve()
