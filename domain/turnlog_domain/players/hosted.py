"""The player's side of the aggregate contract."""

from collections.abc import Iterator, Sequence

import msgspec
from msgspec import Raw, structs

from turnlog_domain import aggregates
from turnlog_domain.aggregates import (
    Audience,
    Decision,
    Hold,
    Journaled,
    Library,
    Moment,
    Recovery,
    Send,
)
from turnlog_domain.aggregates.effects import Effect, Erase, KeepNote, ListSeeks
from turnlog_domain.kernel import Command, Event, Refusal, Text, Viewer
from turnlog_domain.kernel.log.canonical import canonical, digest
from turnlog_domain.kernel.log.decoding import Decoder
from turnlog_domain.kernel.match.codec import union
from turnlog_domain.kernel.match.commands import Observe
from turnlog_domain.kernel.match.committing import Submission
from turnlog_domain.players import commands, decider, seeking
from turnlog_domain.players.aggregate import Player, stream_of
from turnlog_domain.players.notes import Notes, notes_in
from turnlog_domain.players.view import view

MAX_HISTORY = 200

_command = Decoder[Command](union((Observe, *commands.COMMANDS))).decode


class Reply(aggregates.Reply, kw_only=True):
    """The answer to a player's command. What is unset is left out."""

    player: str
    match: None
    seat: None


class HostedPlayer(Journaled[Player]):
    field = "player"
    id_type = Text
    state_type = Player
    lasts = True
    is_numerous = True

    def __init__(self, id: str, library: Library) -> None:
        super().__init__(id, library)
        self.notes = Notes()

    def command_in(self, body: Raw, seat: Viewer) -> Command | Refusal:
        command = _command(body)
        if isinstance(command, Observe):
            after, upto = command.span(self.version)
            if upto - after > MAX_HISTORY:
                limit = f"at most {MAX_HISTORY} versions apart for a player"
                return Refusal("too_large", f"`since` and `until` may be {limit}.")
        return command

    def rests_from(self, now: int) -> int | None:
        seeks = self.notes.applied_to(self.state).seeks.values()
        return max([now, *(each.until for each in seeks)]) if self.version else None

    def take_note(self, note: bytes | None) -> None:
        self.notes = notes_in((note or b"").decode())

    def decide(self, submission: Submission, moment: Moment) -> Decision | Refusal | Hold:
        player, command = self.state, submission.command
        decided = decider.decide(player, self.notes, command, submission.at, self.library)
        if isinstance(decided, Refusal):
            return Hold(decided) if decided is seeking.BEING_PAIRED else decided
        is_new, notes, seeks = not self.version, self.notes, self._seeks()
        effects: list[Effect] = []
        decision, self.notes = self.record(submission, decided.events, effects), decided.notes
        if isinstance(command, commands.ACCESS_COMMANDS) and decided.events:
            effects.append(restriction := self.state.restriction)
            self.notes = structs.replace(self.notes, restriction=restriction)
        if self.notes != notes or (is_new and decided.events):  # Every player has a note.
            effects.append(KeepNote(self.notes.stored().encode()))
        if isinstance(command, commands.ErasePlayer) and not is_new:
            effects.append(Erase())
        if (listed := self._seeks()) != seeks:
            effects.append(ListSeeks(seeks, listed))
        return decision

    def mark(self, command: Command) -> str:
        """Even a digest of a name, a list or an origin would outlast its erasure."""
        if isinstance(command, commands.RegisterPlayer | commands.AboutList):
            return type(command).__name__
        if isinstance(command, commands.Seek):
            command = structs.replace(command, origin=None)
        return super().mark(command)

    def events_if_same(self, line: bytes, command: Command) -> Sequence[Event] | None:
        """A name or a list can be compared only if it has not been changed or erased since."""
        version = self.commit_in(line).version
        renames = isinstance(command, commands.RegisterPlayer) and command.name != self.notes.name
        if renames and 0 < self.state.named_at <= version:
            return None
        if any(each.version == version and not each.is_from(command) for each in self.notes.lists):
            return None
        return super().events_if_same(line, command)

    def audiences(self) -> Sequence[Audience]:
        return ["owner"]

    def reply(self, id: str | None, viewer: Viewer, error: Refusal | None = None) -> Reply:
        return Reply(
            id=id,
            ok=error is None,
            error=error,
            player=self.id,
            match=None,
            seat=None,
            version=self.version,
            head=self.head or None,
        )

    def show(self, reply: Reply, now: int) -> None:
        reply.view = Raw(msgspec.json.encode(view(self.state, self.notes, now, self.library)))

    def shows_after(self, command: Command, is_asked: bool) -> bool:
        return isinstance(command, commands.OWN_COMMANDS)

    def resume(self, recovery: Recovery) -> Iterator[Send]:
        """Be freed of lost pairings and matches, and give back the rewards for lost endings."""
        player, stream = self.state, stream_of(self.id)
        bound = {*player.matches, *(each.claimed for each in player.seeks.values() if each.claimed)}
        for match in sorted(bound - recovery.heads(sorted(bound)).keys()):
            if not recovery.is_being_paired(match):
                yield Send(stream, f"Lost.{digest(match)[:24]}", commands.ReleaseSeek(match, False))
        earned = [m for m, each in player.rewards.items() if each and each.at >= recovery.since]
        for match in sorted(set(earned).difference(recovery.with_results(earned))):
            yield Send(stream, f"Unearned.{digest(match)[:24]}", commands.RevokeReward(match))

    @classmethod
    def effects_of(cls, note: bytes) -> list[Effect]:
        restriction = notes_in(note.decode()).restriction
        return [restriction] if restriction else []

    def _seeks(self) -> frozenset[bytes]:
        return frozenset(map(canonical, decider.waiting(self.state, self.notes, self.library)))
