"""The command handler for players."""

from msgspec import Raw

from turnlog.protocol.intake import Entry, malformed
from turnlog.protocol.messages import PlayerEnvelope, Reply
from turnlog.roles.worker.batch import Batch, encode
from turnlog.roles.worker.cache import REUSED, CachedPlayer, id_key
from turnlog.roles.worker.idempotency import IdempotentHandler
from turnlog.roles.worker.loader import Loader
from turnlog.roles.worker.replies import encoded, with_versions
from turnlog.runtime import catalog
from turnlog.runtime.guard import guarded
from turnlog.runtime.settings import Settings
from turnlog.store.errors import is_items_fault
from turnlog_domain.kernel import Command, Refusal
from turnlog_domain.kernel.log.canonical import canonical
from turnlog_domain.kernel.log.decoding import Decoder
from turnlog_domain.kernel.log.records import head_of
from turnlog_domain.kernel.match.codec import union
from turnlog_domain.kernel.match.commands import Observe
from turnlog_domain.players import commands, decider, seeking
from turnlog_domain.players.aggregate import Player, commit_in
from turnlog_domain.players.notes import Notes, mark, notes_in
from turnlog_domain.players.view import view

MAX_HISTORY = 200
MAX_HELD = 32

_commands = Decoder[Command](union((Observe, *commands.COMMANDS)))


class PlayerHandler(IdempotentHandler[CachedPlayer, PlayerEnvelope]):
    def __init__(self, loader: Loader, settings: Settings) -> None:
        self.loader = loader
        self._seek_ms = int(1000 * settings.seek_seconds)

    @property
    def _host(self) -> decider.Host:
        return decider.Host(catalog.games(), catalog.shipped_pack, self._seek_ms)

    def serve(
        self, cached: CachedPlayer, entry: Entry, envelope: PlayerEnvelope, batch: Batch
    ) -> None:
        try:
            reply = self._answer(cached, entry, envelope, batch)
        except Exception as error:
            if not is_items_fault(error):
                raise
            batch.set_aside(cached, error)
            cause = f"The command failed with {type(error).__name__}; nothing changed."
            reply = self._reply(cached, envelope, Refusal("internal", cause))
        if reply.error is seeking.BEING_PAIRED and cached.held < MAX_HELD:
            cached.held += 1
            batch.work.hold(cached.name, entry)
        else:
            batch.answer(entry, envelope.reply_to, reply)

    def _answer(
        self, cached: CachedPlayer, entry: Entry, envelope: PlayerEnvelope, batch: Batch
    ) -> Reply:
        try:
            command = _commands(envelope.command)
        except (ValueError, RecursionError) as error:
            return self._reply(cached, envelope, malformed(error, "$.command"))
        if cached.fault:
            cause = f"The player cannot be loaded here: {cached.fault}."
            return self._reply(cached, envelope, Refusal("internal", cause))
        if isinstance(command, Observe):
            reply = self._observe(cached, envelope, command)
        else:
            first = self._unchanged_before(cached, envelope, command)
            reply = first or self._decide_once(cached, envelope, command, entry.queued, batch)
        if reply.error == decider.NOBODY_TO_ERASE:
            reply.ok, reply.error, reply.events = True, None, encoded([])
        if isinstance(command, (Observe, *commands.OWN_COMMANDS)):
            self._add_view(reply, cached, batch)
        return reply

    def _unchanged_before(
        self, cached: CachedPlayer, envelope: PlayerEnvelope, command: Command
    ) -> Reply | None:
        """The first outcome of an id that was accepted and made no commit."""
        notes = _notes(cached)
        if (first := notes.recall(envelope.id)) is None:
            return None
        if not notes.is_resend(cached.player, command, first.mark, first.version):
            return self._reply(cached, envelope, REUSED)
        [line] = self.loader.commits(cached, first.version - 1, first.version)
        reply = self._reply(cached, envelope)
        reply.version, reply.head, reply.events = first.version, head_of(line), encoded([])
        return reply

    def _observe(self, cached: CachedPlayer, envelope: PlayerEnvelope, command: Observe) -> Reply:
        after = cached.version if command.since is None else command.since
        upto = cached.version if command.until is None else min(command.until, cached.version)
        if upto - after > MAX_HISTORY:
            cause = f"`since` and `until` may be at most {MAX_HISTORY} versions apart for a player."
            return self._reply(cached, envelope, Refusal("too_large", cause))
        reply, commits = self._reply(cached, envelope), self.loader.commits(cached, after, upto)
        reply.events = with_versions(((c.version, c.events) for c in map(commit_in, commits)), None)
        return reply

    def _reply(
        self, cached: CachedPlayer, envelope: PlayerEnvelope, error: Refusal | None = None
    ) -> Reply:
        return _reply_about(cached.player, envelope.id, error)

    def _add_view(self, reply: Reply, cached: CachedPlayer, batch: Batch) -> None:
        try:
            with guarded():
                reply.view = encoded(view(cached.player, _notes(cached), batch.now, self._host))
        except Exception as error:  # The command's outcome stands, even if it cannot be shown.
            batch.set_aside(cached, error)

    def _decide_new(
        self,
        cached: CachedPlayer,
        envelope: PlayerEnvelope,
        command: Command,
        queued: int,
        batch: Batch,
    ) -> Raw | Refusal:
        player, notes = cached.player, _notes(cached)
        with guarded():
            decision = decider.decide(player, notes, envelope.id, command, batch.now, self._host)
            if isinstance(decision, Refusal):
                return decision
            before, claims = self._waiting(player, notes), _claims(player)
        previous, events = player.head, decision.events
        if events:
            batch.touch_player(cached)
            cached.tail.append(
                player.commit(envelope.id, batch.now, mark(command), events, envelope.actor)
            )
            cached.accepted[id_key(None, envelope.id)] = player.version
        if decision.notes != notes or (events and not previous):
            cached.shown_name = decision.notes.stored()
            batch.work.set_name(cached.name, cached.shown_name)
        if isinstance(command, commands.ErasePlayer):
            batch.work.note_erasure()
        batch.work.replace_seeks(before, self._waiting(player, decision.notes))
        if claims - _claims(player):
            cached.held = 0
            batch.work.requeue_held(cached.name)
        if events and cached.audiences:
            update = _reply_about(player, None)
            update.prev, update.events = (
                previous or None,
                with_versions([(player.version, events)], None),
            )
            self._add_view(update, cached, batch)
            batch.work.push(cached.name, "owner", encode(update))
        return encoded(events)

    def _events_if_same(
        self,
        cached: CachedPlayer,
        envelope: PlayerEnvelope,
        command: Command,
        line: bytes,
        batch: Batch,
    ) -> Raw | None:
        commit = commit_in(line)
        is_same = _notes(cached).is_resend(cached.player, command, commit.command, commit.version)
        return encoded(commit.events) if is_same else None

    def _waiting(self, player: Player, notes: Notes) -> set[bytes]:
        return set(map(canonical, decider.waiting(player, notes, self._host)))


def _notes(cached: CachedPlayer) -> Notes:
    return notes_in(cached.shown_name)


def _claims(player: Player) -> set[str]:
    return {seek.claimed for seek in player.seeks.values() if seek.claimed}


def _reply_about(player: Player, id: str | None, error: Refusal | None = None) -> Reply:
    stands = (error is None, player.version, player.head or None)
    return Reply(id, None, None, *stands, error=error, player=player.id)
