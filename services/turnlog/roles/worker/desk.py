"""Answering one command for one match: one id, one outcome."""

import secrets
from typing import Any

import msgspec
from msgspec import UNSET

from turnlog.errors import UnsupportedError
from turnlog.protocol.intake import malformed
from turnlog.protocol.messages import Envelope, Reply
from turnlog.roles.worker.batch import Batch, encode
from turnlog.roles.worker.hosted import Hosted, Refused, id_key
from turnlog.roles.worker.loader import ArchivedError, Loader
from turnlog.runtime import catalog
from turnlog.runtime.guard import OverrunError, guarded
from turnlog.runtime.set_aside import blame
from turnlog.store.errors import is_items_fault
from turnlog.store.store import Store
from turnlog_domain.kernel import Command, Refusal, known
from turnlog_domain.kernel.log.canonical import digest
from turnlog_domain.kernel.log.chain import SECRET_BYTES, seeded_secret
from turnlog_domain.kernel.log.decoding import Decoder
from turnlog_domain.kernel.log.records import head_of
from turnlog_domain.kernel.match import decider
from turnlog_domain.kernel.match.aggregate import Match, seen
from turnlog_domain.kernel.match.commands import AbortMatch, CreateMatch, Observe
from turnlog_domain.kernel.match.decider import Accepted, Submission

UNREMEMBERED = frozenset({"malformed", "too_large", "wrong_partition", "unknown_match", "internal"})


class _Typed(msgspec.Struct):
    type: str


_type_of = msgspec.json.Decoder(_Typed).decode
_sound_refusal = msgspec.json.Decoder(Refusal).decode
_gameless = Decoder[Command](CreateMatch | AbortMatch)


class Desk:
    def __init__(self, store: Store) -> None:
        self._store = store
        self.loader = Loader(store)

    def answer(
        self,
        hosted: Hosted,
        envelope: Envelope,
        command: Command | Refusal,
        queued: int,
        batch: Batch,
    ) -> Reply:
        """Raises ArchivedError, having changed nothing, if it needs a log that has gone."""
        try:
            if isinstance(command, Refusal):
                return _reply(hosted, envelope, command)
            if isinstance(command, Observe):
                return self._observe(hosted, envelope, command)
            key, reply = id_key(envelope.seat, envelope.id), None
            if key in hosted.accepted or key in hosted.refused:
                reply = self._again(hosted, envelope, command, key)
            reply = reply or self._first(hosted, envelope, command, queued, batch)
        except Exception as error:
            if isinstance(error, ArchivedError) or not is_items_fault(error):
                raise
            return _reply(hosted, envelope, _internal(hosted, error, batch))
        events, reply.events = reply.events, UNSET
        try:
            with guarded():
                if events is not UNSET:
                    reply.events = _encoded(seen(events, envelope.seat))
                if envelope.observe and hosted.match:
                    _show(hosted.match, envelope.seat, reply)
        except Exception as error:  # The command's outcome stands, even if it cannot be shown.
            _internal(hosted, error, batch)
        return reply

    def decide(self, hosted: Hosted, submission: Submission, batch: Batch) -> Accepted | Refusal:
        """Apply a submission and put its commit in the batch. If a rule fails, nothing changes."""
        bare, match = known(hosted.bare), hosted.match
        batch.touch(hosted, bare.lifecycle)
        try:
            with guarded():
                outcome = (
                    decider.decide(match, submission) if match else decider.abort(bare, submission)
                )
                if not isinstance(outcome, Accepted):
                    return _sound_refusal(encode(outcome))
                if match:
                    match.check(outcome.line, outcome.events)
                batch.record(hosted, bare, outcome)
        except Exception as error:
            if hosted.accepted:
                self.loader.reload(hosted)
            return _internal(hosted, error, batch)
        hosted.accepted[id_key(submission.seat, submission.id)] = bare.lifecycle.version
        return outcome

    def _first(
        self, hosted: Hosted, envelope: Envelope, command: Command, queued: int, batch: Batch
    ) -> Reply:
        submission = Submission(
            envelope.id, envelope.seat, command, queued, batch.now, envelope.expect
        )
        if hosted.bare is None:
            assert isinstance(command, CreateMatch)
            outcome = self._create(hosted, command, submission, batch)
        elif isinstance(command, CreateMatch):
            outcome = Refusal("match_exists", "A match with this id exists already.")
        else:
            outcome = self.decide(hosted, submission, batch)
        if isinstance(outcome, Accepted):
            reply = _reply(hosted, envelope)
            reply.events = list(outcome.events)
            return reply
        reply = _reply(hosted, envelope, outcome)
        if outcome.code not in UNREMEMBERED:
            key = id_key(envelope.seat, envelope.id)
            refused = Refused(key, digest(command), outcome, reply.version, reply.head, batch.now)
            batch.refuse(hosted, refused)
        return reply

    def _create(
        self, hosted: Hosted, command: CreateMatch, submission: Submission, batch: Batch
    ) -> Accepted | Refusal:
        try:
            game = catalog.game_named(command.game)
        except UnsupportedError as error:
            return Refusal("unknown_game", f"game: {error}")
        content = catalog.shipped_pack(game)
        if command.pack is not None:
            source = self._store.redis.hget(self._store.keys.packs, f"{game.name}/{command.pack}")
            if source is None:
                return Refusal("invalid_setup", f"pack: {game.name} has none of that name here")
            content = catalog.stored_pack(game, source)
        seed = command.seed
        secret = secrets.token_bytes(SECRET_BYTES) if seed is None else seeded_secret(seed)
        hosted.hold(Match.new(hosted.name, game, content, secret))
        outcome = self.decide(hosted, submission, batch)
        if isinstance(outcome, Refusal):
            hosted.hold(None)
            hosted.fault = None
        return outcome

    def _again(
        self, hosted: Hosted, envelope: Envelope, command: Command, key: str
    ) -> Reply | None:
        """The first outcome of an id that has one."""
        reused = Refusal("id_reused", "This `id` was already used for another command.")
        if version := hosted.accepted.get(key):
            [line] = self.loader.commits(hosted, version - 1, version)
            first, events = _made_by(hosted, line)
            if first != command:
                return _reply(hosted, envelope, reused)
            reply = _reply(hosted, envelope)
            reply.version, reply.head = version, head_of(line)
            reply.events = list(events)
            return reply
        if refused := hosted.refusal(key, self._store.now()):
            if refused.command != digest(command):
                return _reply(hosted, envelope, reused)
            reply = _reply(hosted, envelope, refused.error)
            reply.version, reply.head = refused.version, refused.head
            return reply
        return None

    def _observe(self, hosted: Hosted, envelope: Envelope, command: Observe) -> Reply:
        match, reply = known(hosted.match), _reply(hosted, envelope)
        since = match.lifecycle.version if command.since is None else command.since
        commits = map(match.codec.commit, self.loader.commits(hosted, since, reply.version))
        with guarded():
            events = [
                msgspec.to_builtins(event) | {"version": commit.version}
                for commit in commits
                for event in seen(commit.events, envelope.seat)
            ]
            reply.events = _encoded(events)
            _show(match, envelope.seat, reply)
        return reply


def command_in(envelope: Envelope, hosted: Hosted) -> Command | Refusal:
    """Which commands there are depends on the match."""
    try:
        if match := hosted.match:
            return decider.no_such_seat(
                len(match.lifecycle.places), envelope.seat
            ) or match.codec.command(envelope.command)
        kind = _type_of(envelope.command).type
        if hosted.fault is None and kind != "CreateMatch":
            return Refusal("unknown_match", f"There is no match {hosted.name!r}.")
        if hosted.fault and not (hosted.bare and kind == "AbortMatch"):
            return Refusal("internal", f"The match cannot be loaded here: {hosted.fault}.")
        return _gameless(envelope.command)
    except (ValueError, RecursionError) as error:
        return malformed(error, "$.command")
    except Exception as error:  # A command's class may have code of its own.
        return Refusal("malformed", f"The command cannot be read ({type(error).__name__}).")


def _made_by(hosted: Hosted, line: bytes) -> tuple[Command | None, Any]:
    """A commit's command and events. Of a match that cannot be loaded, only an abort is known."""
    if match := hosted.match:
        commit = match.codec.commit(line)
        return commit.command, commit.events
    bare = known(hosted.bare)
    aborted = msgspec.json.decode(line)["command"] == {"type": "AbortMatch"}
    return (
        (AbortMatch(), [decider.ending(bare, known(bare.lifecycle.outcome))])
        if aborted
        else (None, ())
    )


def _reply(hosted: Hosted, envelope: Envelope, error: Refusal | None = None) -> Reply:
    if hosted.bare is None:
        return Reply(envelope.id, envelope.match, envelope.seat, False, 0, error=error)
    lifecycle = hosted.bare.lifecycle
    return Reply(
        envelope.id,
        envelope.match,
        envelope.seat,
        error is None,
        lifecycle.version,
        lifecycle.head,
        lifecycle.status,
        lifecycle.waiting,
        lifecycle.deadlines,
        lifecycle.result,
        error=error,
    )


def _show(match: Match[Any], seat: int | None, reply: Reply) -> None:
    prompt, legal = match.ask(seat)
    shown = _encoded(match.view(seat)), _encoded(legal), prompt and _encoded(prompt)
    reply.view, reply.legal, reply.prompt = shown


def _encoded(value: object) -> Any:
    """What a game gives is encoded at once, so that a fault in it fails one reply and no more."""
    return msgspec.Raw(encode(value))


def _internal(hosted: Hosted, error: Exception, batch: Batch) -> Refusal:
    batch.set_aside(hosted, error)
    if isinstance(error, OverrunError):  # Trying again would hold everyone up again.
        hosted.disable(blame(error))
    return Refusal("internal", f"The rules failed with {type(error).__name__}; nothing changed.")
