"""Voiding a match. An ended match's log is closed, so its void is the note beside that log."""

import msgspec

from turnlog_domain.aggregates import Decision
from turnlog_domain.aggregates.effects import Amend, KeepNote
from turnlog_domain.kernel import Refusal
from turnlog_domain.kernel.contract.refusal import REUSED


class Void(msgspec.Struct, frozen=True, omit_defaults=True):
    id: str
    """The id of the command that made it."""
    at: int
    reason: str
    actor: str | None
    via: str | None = None


void_in = msgspec.json.Decoder(Void).decode


def decide(first: Void | None, asked: Void) -> Decision | Refusal:
    if first is None:
        note = KeepNote(msgspec.json.encode(asked))
        return Decision(effects=[note, Amend("void")])
    if first.id != asked.id:
        return Refusal("stale", "The match has been voided already.")
    return Decision() if first.reason == asked.reason else REUSED
