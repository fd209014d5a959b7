"""Answering one command for one match: one id, one outcome."""

import secrets
from typing import Any

import msgspec

from turnlog import catalog
from turnlog.errors import UnsupportedError
from turnlog.intake import malformed
from turnlog.protocol import Envelope, Reply
from turnlog.runtime.logs import log, whereabouts
from turnlog.store.connection import AWAY
from turnlog.store.store import Store
from turnlog.worker.batch import Batch, encode
from turnlog.worker.hosted import Hosted, Refused, id_key
from turnlog.worker.loader import ArchivedError, Loader
from turnlog_domain.kernel import Command, Refusal, known, referee
from turnlog_domain.kernel.canonical import digest
from turnlog_domain.kernel.chain import SECRET_BYTES, seeded_secret
from turnlog_domain.kernel.commands import AbortMatch, CreateMatch, Observe
from turnlog_domain.kernel.log import head_of
from turnlog_domain.kernel.match import Match, seen
from turnlog_domain.kernel.referee import Accepted, Order

UNREMEMBERED = frozenset({"malformed", "too_large", "wrong_partition", "unknown_match", "internal"})


class _Typed(msgspec.Struct):
    type: str


_type_of = msgspec.json.Decoder(_Typed).decode
_gameless = msgspec.json.Decoder[Command](CreateMatch | AbortMatch).decode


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
        except (*AWAY, ArchivedError):
            raise
        except Exception as error:
            return _reply(hosted, envelope, _internal(hosted, error))
        if envelope.observe and hosted.match:
            try:
                _show(hosted.match, envelope.seat, reply)
            except Exception as error:  # The command's outcome stands, even with no view of it.
                _internal(hosted, error)
        return reply

    def decide(self, hosted: Hosted, order: Order, batch: Batch) -> Accepted | Refusal:
        """Apply an order and put its commit in the batch. A rule that raises fails only it."""
        ledger, match = known(hosted.ledger), hosted.match
        batch.touch(hosted, ledger.progress)
        try:
            outcome = referee.decide(match, order) if match else referee.abort(ledger, order)
            if isinstance(outcome, Accepted):
                batch.record(hosted, ledger, outcome)
                hosted.accepted[id_key(order.seat, order.id)] = ledger.progress.version
        except Exception as error:
            if hosted.accepted:
                self.loader.reload(hosted)
            return _internal(hosted, error)
        return outcome

    def _first(
        self, hosted: Hosted, envelope: Envelope, command: Command, queued: int, batch: Batch
    ) -> Reply:
        order = Order(envelope.id, envelope.seat, command, queued, batch.now, envelope.expect)
        if hosted.ledger is None:
            assert isinstance(command, CreateMatch)
            outcome = self._create(hosted, command, order, batch)
        elif isinstance(command, CreateMatch):
            outcome = Refusal("match_exists", "A match with this id exists already.")
        else:
            outcome = self.decide(hosted, order, batch)
        if isinstance(outcome, Accepted):
            reply = _reply(hosted, envelope)
            reply.events = seen(outcome.events, envelope.seat)
            return reply
        reply = _reply(hosted, envelope, outcome)
        if outcome.code not in UNREMEMBERED:
            key = id_key(envelope.seat, envelope.id)
            refused = Refused(key, digest(command), outcome, reply.version, reply.head, batch.now)
            batch.refuse(hosted, refused)
        return reply

    def _create(
        self, hosted: Hosted, command: CreateMatch, order: Order, batch: Batch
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
        outcome = self.decide(hosted, order, batch)
        if isinstance(outcome, Refusal):
            hosted.hold(None)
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
            reply.events = seen(events, envelope.seat)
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
        since = match.progress.version if command.since is None else command.since
        commits = map(match.codec.commit, self.loader.commits(hosted, since, reply.version))
        reply.events = [
            msgspec.to_builtins(event) | {"version": commit.version}
            for commit in commits
            for event in seen(commit.events, envelope.seat)
        ]
        _show(match, envelope.seat, reply)
        return reply


def command_in(envelope: Envelope, hosted: Hosted) -> Command | Refusal:
    """Which commands there are depends on the match."""
    try:
        if match := hosted.match:
            return referee.no_such_seat(
                len(match.progress.places), envelope.seat
            ) or match.codec.command(envelope.command)
        kind = _type_of(envelope.command).type
        if hosted.fault is None and kind != "CreateMatch":
            return Refusal("unknown_match", f"There is no match {hosted.name!r}.")
        if hosted.fault and not (hosted.ledger and kind == "AbortMatch"):
            return Refusal("internal", f"The match cannot be loaded here: {hosted.fault}.")
        return _gameless(envelope.command)
    except ValueError as error:
        return malformed(error, "$.command")


def _made_by(hosted: Hosted, line: bytes) -> tuple[Command | None, Any]:
    """A commit's command and events. Of a match that cannot be loaded, only an abort is known."""
    if match := hosted.match:
        commit = match.codec.commit(line)
        return commit.command, commit.events
    ledger = known(hosted.ledger)
    aborted = msgspec.json.decode(line)["command"] == {"type": "AbortMatch"}
    return (
        (AbortMatch(), [referee.ending(ledger, known(ledger.progress.outcome))])
        if aborted
        else (None, ())
    )


def _reply(hosted: Hosted, envelope: Envelope, error: Refusal | None = None) -> Reply:
    if hosted.ledger is None:
        return Reply(envelope.id, envelope.match, envelope.seat, False, 0, error=error)
    progress = hosted.ledger.progress
    return Reply(
        envelope.id,
        envelope.match,
        envelope.seat,
        error is None,
        progress.version,
        progress.head,
        progress.status,
        progress.waiting,
        progress.deadlines,
        progress.result,
        error=error,
    )


def _show(match: Match[Any], seat: int | None, reply: Reply) -> None:
    """The view is encoded at once, so that a fault in it fails this reply and not the batch."""
    view = msgspec.Raw(encode(match.view(seat)))
    reply.prompt, reply.legal = match.ask(seat)
    reply.view = view


def _internal(hosted: Hosted, error: Exception) -> Refusal:
    log.error("a command failed", match=hosted.name, error=whereabouts(error))
    return Refusal("internal", f"The rules failed with {type(error).__name__}; nothing changed.")
