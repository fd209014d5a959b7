"""A toy kind of aggregate, to show that a kind is one file and one registration."""

import msgspec

from turnlog_domain import aggregates
from turnlog_domain.aggregates import Journal, Journaled, Timer
from turnlog_domain.kernel import Command, Event, Fold, Refusal
from turnlog_domain.kernel.match.commands import Observe

HOUR = 3600_000


class Bake(Command, frozen=True):
    loaves: int


class PutOut(Command, frozen=True):
    pass


class Baked(Event, frozen=True):
    loaves: int
    at: int


class WentOut(Event, frozen=True):
    pass


class Oven(Journal):
    fold = Fold()
    loaves: int = 0
    hot_until: int = 0
    is_out: bool = False


@Oven.fold.on(Baked)
def baked(oven, event):
    oven.loaves, oven.hot_until = oven.loaves + event.loaves, event.at + HOUR


@Oven.fold.on(WentOut)
def went_out(oven, event):
    oven.is_out = True


class Reply(aggregates.Reply, kw_only=True):
    oven: str


class HostedOven(Journaled):
    """It goes out for good when it is put out, or an hour after its last loaves."""

    field = "oven"
    state_type = Oven

    ended = property(lambda self: self.state.is_out)

    def command_in(self, body, seat):
        return msgspec.json.decode(body, type=Bake | PutOut | Observe)

    def decide(self, submission, moment):
        if self.ended:
            return Refusal("forbidden", "The oven is out.")
        if isinstance(command := submission.command, PutOut):
            return self.record(submission, [WentOut()])
        if command.loaves < 0:
            return Refusal("forbidden", "Bread cannot be unbaked.")
        return self.record(submission, [Baked(command.loaves, moment.now)] * bool(command.loaves))

    def audiences(self):
        return ["baker"]

    def reply(self, id, viewer, error=None):
        stands = {"version": self.version, "head": self.head or None}
        return Reply(id=id, ok=error is None, error=error, oven=self.id, **stands)

    def show(self, reply, now):
        reply.view = {"loaves": self.state.loaves}

    def timer(self):
        return Timer("idle", self.state.hot_until) if self.version and not self.ended else None

    def wake(self, kind, queued, moment):
        return PutOut()
