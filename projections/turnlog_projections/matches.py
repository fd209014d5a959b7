"""The list of matches, and the index that pages it under any mix of filters."""

import hashlib

import msgspec
from msgspec import Struct

from turnlog_domain.kernel.contract.outcome import Result
from turnlog_domain.kernel.log.canonical import canonical
from turnlog_domain.kernel.match.aggregate import BareMatch
from turnlog_domain.kernel.match.events import Leaver
from turnlog_domain.kernel.match.lifecycle import Status
from turnlog_projections.projection import BuiltIn, Change, Tag, Writes

RUNNING: tuple[Status, ...] = ("open", "playing", "resolving")
ENDED: tuple[Status, ...] = ("finished", "aborted")
EVERY_MATCH = b""


class Summary(Struct, frozen=True, omit_defaults=True):
    match: str
    game: str
    status: Status
    version: int
    created: int
    updated: int
    players: tuple[str | None, ...]
    bots: tuple[str | None, ...]
    labels: dict[str, str]
    result: Result | None
    pool: str | None = None
    private: bool = False
    paused: bool = False
    voided: bool = False
    waiting: tuple[int, ...] = ()
    left: tuple[Leaver, ...] = ()

    @property
    def everyone(self) -> set[str]:
        """The players who have a seat, and those who had one."""
        return set(filter(None, (*self.players, *(each.player for each in self.left))))


class MatchList(BuiltIn):
    name = "matches"

    def apply(self, change: Change, writes: Writes) -> None:
        writes.put(summary := summary_of(change.aggregate))
        is_as_it_was = change.earlier == summary.status != "open" and not summary.left
        if not is_as_it_was:  # A match gains players only while it is open, or by a handover.
            writes.tags[position(summary)] = tags_of(summary)

    def void(self, change: Change, writes: Writes) -> None:
        writes.put(msgspec.structs.replace(summary_of(change.aggregate), voided=True))


def summary_of(match: BareMatch) -> Summary:
    lifecycle = match.lifecycle
    return Summary(
        match=match.header.match,
        game=match.header.game,
        status=lifecycle.status,
        version=lifecycle.version,
        created=lifecycle.created,
        updated=lifecycle.at,
        players=lifecycle.players,
        bots=tuple(place.bot for place in lifecycle.places),
        labels=lifecycle.labels,
        result=lifecycle.result,
        pool=lifecycle.pool,
        private=lifecycle.private,
        paused=lifecycle.paused,
        waiting=lifecycle.waiting,
        left=lifecycle.left,
    )


def tags_of(summary: Summary) -> list[Tag]:
    """The entries by which a match is found: among all, and by each player and each label."""
    players = map(player_tag, summary.everyone)
    tags = {EVERY_MATCH, *players, *(label_tag(*each) for each in summary.labels.items())}
    facts = (position(summary), summary.private, summary.game, summary.status)
    return [Tag(tag, *facts) for tag in sorted(tags)]


def position(summary: Summary) -> str:
    """A match's place in every list. The newest sorts last."""
    return f"{summary.created:013d} {summary.match}"


def player_tag(player: str) -> bytes:
    return _tag(player)


def label_tag(name: str, value: str) -> bytes:
    return _tag([name, value])


def _tag(value: object) -> bytes:
    return hashlib.blake2b(canonical(value), digest_size=12).digest()
