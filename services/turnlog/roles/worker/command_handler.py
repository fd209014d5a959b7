"""The command handler: it answers one command for one match.

The match's own decider says whether a command is allowed. This adds what a host must: one outcome
for each id, pushing updates, and seeing that a game's fault changes nothing.
"""

from random import Random
from typing import cast

import msgspec
from msgspec import UNSET, Raw, UnsetType

from turnlog.errors import UnsupportedError
from turnlog.protocol.intake import malformed
from turnlog.protocol.messages import Envelope, Reply
from turnlog.roles.health import blame
from turnlog.roles.worker import voids
from turnlog.roles.worker.batch import Batch, encode
from turnlog.roles.worker.cache import CachedMatch, id_key
from turnlog.roles.worker.equipping import equip
from turnlog.roles.worker.idempotency import IdempotentHandler
from turnlog.roles.worker.loader import Loader, SlowReadError
from turnlog.roles.worker.replies import add_view, encoded, reply_about, with_versions
from turnlog.runtime import catalog
from turnlog.runtime.guard import LOG_SECONDS, OverrunError, guarded
from turnlog.store.errors import is_items_fault
from turnlog.store.store import Store
from turnlog_domain.kernel import Command, Refusal, known
from turnlog_domain.kernel.log.chain import SECRET_BYTES, seeded_secret
from turnlog_domain.kernel.log.decoding import Decoder
from turnlog_domain.kernel.log.records import Sealer
from turnlog_domain.kernel.match import decider, support
from turnlog_domain.kernel.match.aggregate import Match, seen
from turnlog_domain.kernel.match.commands import (
    AbortMatch,
    CreateMatch,
    JoinMatch,
    Observe,
    VoidMatch,
)
from turnlog_domain.kernel.match.committing import Accepted, Submission, ending

MAX_HISTORY = 200
"""The most commits that an Observe reads in the loop that decides commands."""

_EXISTS = Refusal("match_exists", "A match with this id exists already.")


class _Typed(msgspec.Struct):
    type: str


_type_of = msgspec.json.Decoder(_Typed).decode
_validate_refusal = msgspec.json.Decoder(Refusal).decode
_decode_without_game = Decoder[Command](CreateMatch | AbortMatch | VoidMatch)


class CommandHandler(IdempotentHandler[CachedMatch, Envelope]):
    def __init__(
        self,
        store: Store,
        random: Random,
        sealer: Sealer | None = None,
        max_history: float = MAX_HISTORY,
    ) -> None:
        self._store = store
        self._sealer = sealer
        self._random = random
        self._max_history = max_history
        self.loader = Loader(store.events)

    def answer(
        self,
        cached: CachedMatch,
        envelope: Envelope,
        command: Command | Refusal,
        queued: int,
        batch: Batch,
    ) -> Reply:
        """Raises SlowReadError, having changed nothing, if `SlowCommands` must answer it."""
        is_void = isinstance(command, VoidMatch) and voids.applies(cached, envelope)
        if cached.archived and not is_void:
            raise SlowReadError
        try:
            if isinstance(command, Refusal):
                return self._reply(cached, envelope, command)
            if isinstance(command, Observe):
                return self._observe(cached, envelope, command)
            if is_void and not self._earlier_outcome(cached, envelope, command, batch):
                reply = voids.answer(self._store, cached, envelope, cast(VoidMatch, command), batch)
            else:
                reply = self._decide_once(cached, envelope, command, queued, batch)
        except Exception as error:
            if isinstance(error, SlowReadError) or not is_items_fault(error):
                raise
            return self._reply(cached, envelope, _internal(cached, error, batch))
        if envelope.observe and cached.match:
            try:
                with guarded():
                    add_view(reply, cached.match)
            except Exception as error:  # The command's outcome stands, even if it cannot be shown.
                _internal(cached, error, batch)
        return reply

    def decide(self, cached: CachedMatch, submission: Submission, batch: Batch) -> Raw | Refusal:
        """Have the match decide, put its commit in the batch, and give the sender's events.

        If a rule fails, nothing changes.
        """
        bare, match = known(cached.bare), cached.match
        batch.touch(cached, bare.lifecycle)
        bare.sealer = self._sealer
        try:
            with guarded():
                outcome = (
                    decider.decide(match, submission) if match else support.decide(bare, submission)
                )
                if not isinstance(outcome, Accepted):
                    return _validate_refusal(encode(outcome))
                shown = bare.check(outcome.line, outcome.events)
                batch.record(cached, bare, outcome, shown[None])
        except Exception as error:
            if cached.accepted:
                self.loader.reload(cached)
            return _internal(cached, error, batch)
        cached.accepted[id_key(submission.seat, submission.id)] = bare.lifecycle.version
        if cached.audiences:
            _push(cached, outcome, batch)
        return shown[submission.seat]

    def _reply(
        self, cached: CachedMatch, envelope: Envelope, error: Refusal | None = None
    ) -> Reply:
        reply = reply_about(cached.bare, envelope.id, envelope.match, envelope.seat, error)
        reply.voided = cached.voided
        return reply

    def _decide_new(
        self, cached: CachedMatch, envelope: Envelope, command: Command, queued: int, batch: Batch
    ) -> Raw | Refusal:
        submission = Submission(
            envelope.id, envelope.seat, command, queued, batch.now, envelope.expect, envelope.actor
        )
        if isinstance(command, CreateMatch):
            return _EXISTS if cached.bare else self._create(cached, command, submission, batch)
        if isinstance(command, JoinMatch) and cached.match:
            submission = equip(self.loader, cached.match, submission)
        return self.decide(cached, submission, batch)

    def _create(
        self, cached: CachedMatch, command: CreateMatch, submission: Submission, batch: Batch
    ) -> Raw | Refusal:
        try:
            game = catalog.game_named(command.game)
        except UnsupportedError as error:
            return Refusal("unknown_game", f"game: {error}")
        if command.pack is None:
            content = catalog.shipped_pack(game)
        elif source := self._store.packs.source(game.name, command.pack):
            content = catalog.stored_pack(game, source)
        else:
            return Refusal("invalid_setup", f"pack: {game.name} has none of that name here")
        seed = command.seed
        secret = self._random.randbytes(SECRET_BYTES) if seed is None else seeded_secret(seed)
        match = Match.new(cached.name, game, content, secret, command.rules)
        submission = equip(self.loader, match, submission)
        cached.hold(match)
        outcome = self.decide(cached, submission, batch)
        if isinstance(outcome, Refusal):
            cached.hold(None)
            cached.fault = None
        return outcome

    def _events_if_same(
        self, cached: CachedMatch, envelope: Envelope, command: Command, line: bytes, batch: Batch
    ) -> Raw | UnsetType | None:
        if match := cached.match:
            commit = match.codec.commit(line)
            is_same, events = commit.command == command, commit.events
        else:  # Without its rules a match accepts only an abort, whose one event is the ending.
            is_same = msgspec.json.decode(line)["command"] == msgspec.to_builtins(command)
            outcome = known(cached.bare).lifecycle.outcome
            events = (ending(known(cached.bare), outcome),) if outcome else ()
        try:
            with guarded():
                return encoded(seen(events, envelope.seat)) if is_same else None
        except Exception as error:  # The command's outcome stands, even if it cannot be shown.
            _internal(cached, error, batch)
            return UNSET

    def _observe(self, cached: CachedMatch, envelope: Envelope, command: Observe) -> Reply:
        match, reply = known(cached.match), self._reply(cached, envelope)
        after = reply.version if command.since is None else command.since
        upto = reply.version if command.until is None else min(command.until, reply.version)
        if upto - after > self._max_history:
            raise SlowReadError
        commits = map(match.codec.commit, self.loader.commits(cached, after, upto))
        with guarded(LOG_SECONDS if upto - after > MAX_HISTORY else None):
            reply.events = with_versions(
                ((each.version, each.events) for each in commits), reply.seat
            )
            add_view(reply, match)
        return reply


def command_in(envelope: Envelope, cached: CachedMatch) -> Command | Refusal:
    """Decode an envelope's command. Which commands there are depends on the match."""
    try:
        if match := cached.match:
            absent = decider.no_such_seat(len(match.lifecycle.places), envelope.seat)
            return absent or match.codec.command(envelope.command)
        kind = _type_of(envelope.command).type
        if kind == "VoidMatch" and (cached.archived or cached.bare):
            return _decode_without_game(envelope.command)
        if cached.fault is None and kind != "CreateMatch":
            return Refusal("unknown_match", f"There is no match {cached.name!r}.")
        if cached.fault and not (cached.bare and kind == "AbortMatch"):
            return Refusal("internal", f"The match cannot be loaded here: {cached.fault}.")
        return _decode_without_game(envelope.command)
    except (ValueError, RecursionError) as error:
        return malformed(error, "$.command")
    except Exception as error:  # A command's class may have code of its own.
        return Refusal("malformed", f"The command cannot be read ({type(error).__name__}).")


def _push(cached: CachedMatch, accepted: Accepted, batch: Batch) -> None:
    """Send a commit's update to each audience that someone is listening for."""
    for audience in sorted(cached.audiences, key=str):
        seat = audience if isinstance(audience, int) else None
        update = reply_about(cached.bare, None, cached.name, seat)
        update.prev = accepted.previous
        try:
            with guarded():
                update.events = with_versions([(update.version, accepted.events)], seat)
                if cached.match and audience != "public":
                    add_view(update, cached.match)
        except Exception as error:  # Without `prev` it shows a gap, and Observe then says why.
            _internal(cached, error, batch)
            update.prev = None
        batch.work.push(cached.name, audience, encode(update))


def _internal(cached: CachedMatch, error: Exception, batch: Batch) -> Refusal:
    batch.set_aside(cached, error)
    if isinstance(error, OverrunError):  # Trying again would hold everyone up again.
        cached.disable(blame(error))
    return Refusal("internal", f"The rules failed with {type(error).__name__}; nothing changed.")
