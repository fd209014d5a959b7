"""Within the phase `decide`: taking each request to the handler, and its answer to its place."""

from msgspec import UNSET, Struct

from turnlog.host.handler import ARCHIVE_AWAY, MAX_HELD, UNREMEMBERED, Elsewhere, Handler
from turnlog.host.hosted import Hosted
from turnlog.host.moment import AsleepError
from turnlog.host.showing import encode
from turnlog.host.writer import Writer
from turnlog.protocol.envelopes import Inbound, open_envelope
from turnlog.protocol.intake import Entry, dead_letter, sender_of
from turnlog.runtime import tracing
from turnlog.store.logs.unit_of_work import UnitOfWork
from turnlog_domain.aggregates import Reply
from turnlog_domain.kernel import Refusal

_BUSY = Refusal("internal", "Nothing changed: too many commands are waiting for old events.")


class Request(Struct, gc=False):
    entry: Entry
    queued: int
    stream: str
    """Empty if the envelope was refused."""
    envelope: Inbound | Refusal


class Serving:
    """It serves for one batch."""

    def __init__(
        self, handler: Handler, writer: Writer, work: UnitOfWork, full_queues: set[str]
    ) -> None:
        self._handler = handler
        self._writer = writer
        self._work = work
        self._full_queues = full_queues
        self._waking: set[str] = set()
        """The streams whose commands wait for the archive. Later ones wait behind those."""
        self.outcomes: list[str] = []
        self.spans: list[tracing.Span] = []

    def take(self, hosted: Hosted | None, request: Request) -> bool:
        """Serve a request, after any commands held before it. False leaves it to another worker."""
        if hosted is None or isinstance(envelope := request.envelope, Refusal):
            self._refuse(request)
            return True
        if hosted.held:
            self._retry_held(hosted, request, may_wait=envelope.timer != "unwoken")
        waiting = len(hosted.held)
        head = waiting and hosted.aggregate.head
        if not self._serve(hosted, request, envelope):
            return False
        if len(hosted.held) > waiting:
            self._work.hold(hosted.stream, hosted.held)
        elif waiting and hosted.aggregate.head != head:
            self._retry_held(hosted, request)
        return True

    def _retry_held(self, hosted: Hosted, request: Request, *, may_wait: bool = True) -> None:
        if hosted.stream in self._waking:
            return
        bodies, hosted.held = hosted.held, []
        for body in bodies:
            if not isinstance(opened := open_envelope(body), Refusal):
                again = Request(Entry(request.entry.id, body), request.queued, *opened)
                if not self._serve(hosted, again, opened[1], may_wait):
                    hosted.held.append(body)
        self._work.hold(hosted.stream, hosted.held)

    def _serve(
        self, hosted: Hosted, request: Request, envelope: Inbound, may_wait: bool = True
    ) -> bool:
        span, head, outcome = None, "", ""
        if envelope.traceparent and tracing.is_on():
            name, head = "alarm" if envelope.timer else "command", hosted.aggregate.head
            self.spans.append(span := tracing.Span(name, envelope.traceparent, request.queued))
        answer = self._answer(hosted, envelope, request.queued, may_wait)
        if type(answer) is Elsewhere:
            if answer is Elsewhere.ANOTHER_WORKER:
                return False
            answer = self._pass_on(hosted, request.entry, envelope, answer)
        if isinstance(answer, Reply):
            outcome = self._send(hosted, request.entry, envelope, answer)
        if span:
            span.note(stream=hosted.stream, version=hosted.aggregate.version, outcome=outcome)
            if hosted.aggregate.head != head:
                self._work.note_trace(hosted.stream, hosted.aggregate.head, span.traceparent)
        return True

    def _answer(
        self, hosted: Hosted, envelope: Inbound, queued: int, may_wait: bool
    ) -> Reply | Elsewhere | None:
        if timer := envelope.timer:
            if timer == "woken" or timer == "unwoken":
                return None
            return self._handler.wake(hosted, timer, queued)
        if hosted.stream in self._waking:
            return Elsewhere.HELD
        try:
            return self._handler.answer(hosted, envelope, queued)
        except AsleepError as error:
            if not may_wait or "waking" in self._full_queues:
                return hosted.aggregate.reply(envelope.id, envelope.seat, ARCHIVE_AWAY)
            self._waking.add(hosted.stream)
            self._work.messages.pass_on("waking", encode([hosted.stream, *error.streams]))
            return Elsewhere.HELD

    def _pass_on(
        self, hosted: Hosted, entry: Entry, envelope: Inbound, where: Elsewhere
    ) -> Reply | None:
        if where is Elsewhere.HELD and len(hosted.held) < MAX_HELD:
            hosted.held.append(entry.body or b"")
        elif where is Elsewhere.HELD or where.value in self._full_queues:
            return hosted.aggregate.reply(envelope.id, envelope.seat, _BUSY)
        else:
            self._work.messages.pass_on(where.value, entry.body or b"")
        return None

    def _send(self, hosted: Hosted, entry: Entry, envelope: Inbound, reply: Reply) -> str:
        """A bad entry that has nowhere for its reply to go becomes a dead letter."""
        self.outcomes.append(outcome := reply.error.code if reply.error else "ok")
        by_update = envelope.by_update and reply.view is UNSET
        if by_update and self._writer.reply_by_update(hosted, envelope.seat, reply):
            return outcome
        if envelope.reply_to:
            self._work.messages.reply(envelope.reply_to, encode(reply))
        elif reply.error and outcome in UNREMEMBERED:
            self._work.messages.dead_letter(dead_letter(self._work.stream, entry, reply.error))
        return outcome

    def _refuse(self, request: Request) -> None:
        """Answer an entry that reached no aggregate, with as much of it as can be read."""
        entry, refusal, messages = request.entry, request.envelope, self._work.messages
        assert isinstance(refusal, Refusal)
        if (sender := sender_of(entry.body)).reply_to:
            reply = sender.echo() | {"ok": False, "version": 0, "error": refusal}
            messages.reply(sender.reply_to, encode(reply))
        else:
            messages.dead_letter(dead_letter(self._work.stream, entry, refusal))
        self.outcomes.append(refusal.code)
