"""Answering VoidMatch. An ended match's log is closed, so its void is recorded beside it."""

from turnlog.protocol.messages import Envelope, Reply
from turnlog.roles.worker.batch import Batch
from turnlog.roles.worker.cache import REUSED, CachedMatch
from turnlog.roles.worker.replies import reply_about
from turnlog.store.store import Store
from turnlog.store.voids import Void
from turnlog_domain.kernel import Refusal
from turnlog_domain.kernel.match.commands import VoidMatch

NOT_PROJECTED = Refusal("internal", "Nothing changed: the projector has yet to list this match.")
_VOIDED = Refusal("stale", "The match has been voided already.")


def applies(cached: CachedMatch, envelope: Envelope) -> bool:
    """If not, the command is refused like any other."""
    has_ended = cached.archived or bool(cached.bare and cached.bare.lifecycle.outcome)
    return has_ended and envelope.seat is None


def answer(
    store: Store, cached: CachedMatch, envelope: Envelope, command: VoidMatch, batch: Batch
) -> Reply:
    """So as not to wait for the archive, it describes an archived match from its summary."""
    name = cached.name
    reply = reply_about(cached.bare, envelope.id, name, None)
    if cached.archived:
        summary = next(iter(store.read_models.summaries([name])), None)
        if summary is None or summary.result is None:
            return reply_about(None, envelope.id, name, None, NOT_PROJECTED)
        reply.version, reply.status, reply.result = summary.version, summary.status, summary.result
        reply.head = store.events.head(name)
    first = batch.voids.get(name) or store.voids.of([name]).get(name)
    if first is None:
        batch.voids[name] = void = Void(envelope.id, batch.now, command.reason, envelope.actor)
        batch.work.void(name, void)
    elif (first.id, first.reason) != (envelope.id, command.reason):
        reply.error = REUSED if first.id == envelope.id else _VOIDED
    cached.voided = reply.voided = True
    reply.ok = reply.error is None
    return reply
