"""The command handler for players."""

from msgspec import Raw

from turnlog.protocol.intake import Entry, malformed
from turnlog.protocol.messages import PlayerEnvelope, Reply
from turnlog.roles.worker.batch import Batch, encode
from turnlog.roles.worker.cache import CachedPlayer, id_key
from turnlog.roles.worker.idempotency import IdempotentHandler
from turnlog.roles.worker.loader import Loader
from turnlog.roles.worker.replies import encoded, with_versions
from turnlog.runtime import catalog
from turnlog.runtime.guard import guarded
from turnlog.runtime.settings import Settings
from turnlog.store.errors import is_items_fault
from turnlog_domain.kernel import Command, Refusal
from turnlog_domain.kernel.log.canonical import canonical, digest
from turnlog_domain.kernel.log.decoding import Decoder
from turnlog_domain.kernel.match.codec import union
from turnlog_domain.kernel.match.commands import Observe
from turnlog_domain.players import collecting, commands, decider, seeking
from turnlog_domain.players.aggregate import Player, commit_in
from turnlog_domain.players.pairing import Waiting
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
            reply = self._decide_once(cached, envelope, command, entry.queued, batch)
        if isinstance(command, (Observe, *commands.OWN_COMMANDS)):
            self._add_view(reply, cached, batch)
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
                reply.view = encoded(view(cached.player, cached.shown_name, batch.now, self._host))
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
        player = cached.player
        with guarded():
            events = decider.decide(player, command, batch.now, self._host)
            if isinstance(events, Refusal):
                return events
            if not events:
                return encoded(events)
            before, claims = self._waiting(player), _claims(player)
        previous = player.head
        batch.touch_player(cached)
        cached.tail.append(
            player.commit(envelope.id, batch.now, _mark(command), events, envelope.actor)
        )
        cached.accepted[id_key(None, envelope.id)] = player.version
        if isinstance(command, commands.RegisterPlayer | commands.ErasePlayer) or not previous:
            cached.shown_name = getattr(command, "name", None)
            batch.work.set_name(cached.name, cached.shown_name)
        if isinstance(command, commands.ErasePlayer):
            batch.work.note_erasure()
        batch.work.replace_seeks(before, self._waiting(player))
        if claims - _claims(player):
            cached.held = 0
            batch.work.requeue_held(cached.name)
        if cached.audiences:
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
        """A name that has since been changed or erased cannot be compared."""
        commit = commit_in(line)
        is_current = commit.version == cached.player.named_at
        differs = is_current and getattr(command, "name", None) != cached.shown_name
        return None if differs or commit.command != _mark(command) else encoded(commit.events)

    def _waiting(self, player: Player) -> set[bytes]:
        """The seeks that the matchmaker should know of."""
        found = set()
        for number, seek in player.seeks.items():
            if not seek.claimed and (game := catalog.games().get(seek.terms.game)):
                level = collecting.level(player, game, catalog.shipped_pack(game))
                known = level if game.name in player.collections else None
                found.add(
                    canonical(Waiting(player.id, number, seek.terms, seek.since, seek.until, known))
                )
        return found


def _claims(player: Player) -> set[str]:
    return {seek.claimed for seek in player.seeks.values() if seek.claimed}


def _mark(command: Command) -> str:
    """What the log keeps of a command. Even a digest of a name would outlast its erasure."""
    kind = type(command).__name__
    return (
        kind if isinstance(command, commands.RegisterPlayer) else f"{kind} {digest(command)[:16]}"
    )


def _reply_about(player: Player, id: str | None, error: Refusal | None = None) -> Reply:
    stands = (error is None, player.version, player.head or None)
    return Reply(id, None, None, *stands, error=error, player=player.id)
