"""Running processes that span several aggregates, by sending commands and waiting for the replies.

A process stores nothing but its task. Each command's id is derived from that task, so after a crash
the process is simply run again: what was done before gets its first outcome.
"""

from collections.abc import Callable, Generator, Sequence
from typing import Any

import msgspec

from turnlog import catalog
from turnlog.protocol.envelopes import envelope_for
from turnlog.protocol.intake import Entry
from turnlog.roles.role import Role, Wait
from turnlog.runtime.faults import report
from turnlog.store.errors import is_items_fault
from turnlog.store.players import Later, Task, TaskQueue
from turnlog_domain.aggregates import Send
from turnlog_domain.aggregates.streams import stream_of
from turnlog_domain.kernel import Refusal

POLL_SECONDS = 0.1
RESEND_SECONDS = 2.0
MAX_RUNNING = 200


Process = Generator[Sequence[Send], list[Refusal | None], Later | None]
"""It yields commands, and is given each one's refusal or None. It may return a task to follow."""


_FIELDS: list[Any] = [("id", str), ("error", Refusal | None, None)]
_FIELDS += ((kind, str | None, None) for kind in catalog.KINDS)
_answer: Callable[[bytes], Any] = msgspec.json.Decoder(msgspec.defstruct("Answer", _FIELDS)).decode


class _Running:
    def __init__(self, process: Process) -> None:
        self.process = process
        self.sends: Sequence[Send] = ()
        self.outcomes: dict[tuple[str, str], Refusal | None] = {}
        self.send_at = 0.0

    def unanswered(self) -> list[Send]:
        return [each for each in self.sends if each[:2] not in self.outcomes]


class ProcessManager:
    def __init__(self, role: Role, queue: TaskQueue, start: Callable[[Task], Process]) -> None:
        self._role = role
        self._store = role.store
        self._queue = queue
        self._start = start
        self._reply_to = f"matchmaker-{role.random.randbytes(8).hex()}"
        self._cursor = b"0-0"
        self._arrived: list[Entry] = []
        self._running: dict[Task, _Running] = {}
        self._poll_at = 0.0

    def turn(self) -> Wait:
        try:
            self._hear()
            finished = self._advance()
            self._store.players.finish(self._queue, finished)
            self._send()
            if finished or self._role.clock.elapsed() >= self._poll_at:
                self._take_up()
        except BaseException:
            self._running.clear()
            raise
        if any(not each.sends for each in self._running.values()):
            return Wait()
        return Wait(POLL_SECONDS, self._wait if self._running else None)

    def _wait(self, seconds: float) -> None:
        self._arrived = self._store.outbox.replies(self._reply_to, self._cursor, seconds)

    def _take_up(self) -> None:
        held, self._poll_at = sorted(self._role.held), self._role.clock.elapsed() + POLL_SECONDS
        due = self._store.players.due(self._queue, held, MAX_RUNNING)
        fresh = [task for task in due if task not in self._running]
        if fresh := fresh[: MAX_RUNNING - len(self._running)]:
            # Nothing may follow from a task that a failover could still undo.
            self._store.replication.confirm(held)
            self._running |= {task: _Running(self._start(task)) for task in fresh}

    def _hear(self) -> None:
        arrived, self._arrived = self._arrived, []
        if self._running and not arrived:
            arrived = self._store.outbox.replies(self._reply_to, self._cursor)
        awaited = {s[:2]: each for each in self._running.values() for s in each.unanswered()}
        for entry in arrived:
            self._cursor, answer = entry.id, _answer(entry.body or b"")
            named = (stream_of(k, id) for k in catalog.KINDS if (id := getattr(answer, k, None)))
            key = (next(named, ""), answer.id)
            may_pass = answer.error and answer.error.code in ("internal", "wrong_partition")
            if key in awaited and not may_pass:
                awaited[key].outcomes[key] = answer.error

    def _advance(self) -> dict[Task, Later | None]:
        finished: dict[Task, Later | None] = {}
        for task, each in list(self._running.items()):
            try:
                while not each.unanswered():
                    outcomes: Any = [each.outcomes[send[:2]] for send in each.sends] or None
                    each.sends, each.send_at = each.process.send(outcomes), 0
            except StopIteration as end:
                finished[task] = end.value
            except Exception as error:
                if not is_items_fault(error):
                    raise
                self._store.set_aside.add(
                    "matchmaker", task.name, report("matchmaker", task.match, error)
                )
                finished[task] = None
        for task in finished:
            del self._running[task]
        return finished

    def _send(self) -> None:
        now, bodies = self._role.clock.elapsed(), []
        for each in self._running.values():
            if now >= each.send_at:
                each.send_at = now + RESEND_SECONDS
                bodies += [(send.stream, self._body(send)) for send in each.unanswered()]
        self._store.commands.submit(bodies)

    def _body(self, send: Send) -> bytes:
        sender = {"reply_to": self._reply_to, "actor": "matchmaker"}
        return envelope_for(send.stream, id=send.id, command=send.command, **sender)
