"""Building what a viewer is sent: the reply to a command, or an update after a commit.

Whatever comes from a game is encoded at once, so that a fault in it fails one message and no more.
"""

from collections.abc import Iterable
from typing import Any

import msgspec
from msgspec import Raw

from turnlog.protocol.messages import Reply
from turnlog_domain.kernel import Event, Refusal, Viewer
from turnlog_domain.kernel.match.aggregate import BareMatch, Match, seen

_encode = msgspec.json.Encoder().encode


def reply_about(
    match: BareMatch | None, id: str | None, name: str, seat: Viewer, error: Refusal | None = None
) -> Reply:
    """A reply that says how the match stands."""
    if match is None:
        return Reply(id, name, seat, False, 0, error=error)
    lifecycle = match.lifecycle
    return Reply(
        id,
        name,
        seat,
        error is None,
        lifecycle.version,
        lifecycle.head,
        lifecycle.status,
        lifecycle.waiting,
        lifecycle.deadlines,
        lifecycle.result,
        error=error,
        banks=lifecycle.banks,
        paused=lifecycle.paused,
    )


def add_view(reply: Reply, match: Match[Any]) -> None:
    """Add what the reply's viewer sees, and what it may do."""
    prompt, legal = match.ask(reply.seat)
    shown: Any = encoded(match.view(reply.seat)), encoded(legal), prompt and encoded(prompt)
    reply.view, reply.legal, reply.prompt = shown
    reply.game, reply.private, reply.forced = (
        match.header.game,
        match.lifecycle.private,
        len(legal) == 1,
    )
    reply.seats = [place.public() for place in match.lifecycle.places]


def with_versions(commits: Iterable[tuple[int, Iterable[Event]]], viewer: Viewer) -> Raw:
    """The events of some commits as a viewer sees them, each with its commit's `version`."""
    events = [
        b'%b,"version":%d}' % (_encode(event)[:-1], version)
        for version, events in commits
        for event in seen(events, viewer)
    ]
    return Raw(b"[%b]" % b",".join(events))


def encoded(value: object) -> Raw:
    return Raw(_encode(value))
