"""The match's side of the aggregate contract."""

from collections.abc import Sequence
from typing import Any, cast

import msgspec
from msgspec import Raw

from turnlog_domain.aggregates import (
    Aggregate,
    Audience,
    DamagedError,
    Decision,
    Library,
    Moment,
    Outages,
    Recovery,
    Timer,
    TimerKind,
)
from turnlog_domain.aggregates.effects import (
    Announce,
    AwaitBot,
    Effect,
    KeepPack,
    PublishResult,
)
from turnlog_domain.kernel import Command, Event, Game, Refusal, Viewer, known, unknown
from turnlog_domain.kernel.log.audit import audit
from turnlog_domain.kernel.log.canonical import canonical
from turnlog_domain.kernel.log.chain import SECRET_BYTES, seeded_secret
from turnlog_domain.kernel.log.decoding import Decoder
from turnlog_domain.kernel.log.records import Commit, Header
from turnlog_domain.kernel.match import decider, support
from turnlog_domain.kernel.match.aggregate import BareMatch, Match
from turnlog_domain.kernel.match.commands import (
    AbortMatch,
    CreateMatch,
    HandOverSeat,
    JoinMatch,
    VoidMatch,
)
from turnlog_domain.kernel.match.committing import Accepted, Submission, ending
from turnlog_domain.kernel.match.lifecycle import Lifecycle
from turnlog_domain.matches import tasks, timers, voids
from turnlog_domain.matches.equipping import equip
from turnlog_domain.matches.messages import Reply, barring, feed_entry, result_of


class _Typed(msgspec.Struct):
    type: str


_encode = msgspec.json.Encoder().encode
_header = msgspec.json.Decoder(Header).decode
_type_of = msgspec.json.Decoder(_Typed).decode
_without_rules = Decoder[Command](CreateMatch | AbortMatch | VoidMatch).decode
_commit_without_rules = msgspec.json.Decoder[Commit[Any, Any]](Commit[Any, Raw]).decode


def opened(header_line: bytes, library: Library) -> Match[Any]:
    """The match at version 0. Raises if the installation lacks its rules or its pack."""
    header = _header(header_line)
    return Match(header, *library.rules_for(header))


class HostedMatch(Aggregate):
    field = "match"
    has_seats = True
    abort = AbortMatch()
    is_numerous = True

    def __init__(self, id: str, library: Library) -> None:
        super().__init__(id, library)
        self.match: BareMatch | None = None
        """None until it is created. It is a full `Match` unless it had to be salvaged."""
        self.void: voids.Void | None = None

    def command_in(self, body: Raw, seat: Viewer) -> Command | Refusal | None:
        """Which commands there are depends on the match's game."""
        if isinstance(match := self.match, Match):
            if seat is not None and seat >= len(match.lifecycle.places):
                return decider.no_such_seat(len(match.lifecycle.places), seat)
            return match.codec.command(body)
        name = _type_of(body).type
        if match is not None:
            return _without_rules(body) if name in ("AbortMatch", "VoidMatch") else None
        if name == "CreateMatch":
            return _without_rules(body)
        return Refusal("unknown_match", f"There is no match {self.id!r}.")

    def bars(self, seat: Viewer, player: str) -> Refusal | None:
        if self.match and self.match.lifecycle.left:
            return barring(self.match.lifecycle.holder(seat), player)
        return None

    def lacks(self, command: Command | None) -> str | None:
        games = self.library.games()
        if self.match is not None:
            header = self.match.header
            has_it = header.game in games and header.rules in games[header.game].rules
            return None if has_it else f"{header.game}@{header.rules}"
        is_unknown = isinstance(command, CreateMatch) and command.game not in games
        return f"{getattr(command, 'game', '')}@" if is_unknown else None

    @property
    def version(self) -> int:
        return self.match.lifecycle.version if self.match else 0

    @property
    def head(self) -> str:
        return self.match.lifecycle.head if self.match else ""

    @property
    def ended(self) -> bool:
        return self.match is not None and self.match.lifecycle.outcome is not None

    @property
    def playable(self) -> Match[Any]:
        """The match with its game's rules."""
        if not isinstance(self.match, Match):
            raise DamagedError("its rules cannot be loaded")
        return self.match

    def rests_from(self, now: int) -> int | None:
        """A running match changes too often for the archive to copy it."""
        return now if self.ended else None

    def header(self) -> bytes:
        return canonical(known(self.match).header)

    def open(self, header: bytes) -> None:
        self.match = opened(header, self.library)

    def commit_in(self, line: bytes) -> Commit[Any, Any]:
        if isinstance(self.match, Match):
            commit: Commit[Any, Any] = self.match.codec.commit(line)
            return commit
        return _commit_without_rules(line)

    def fold(self, commits: Sequence[Commit[Command, Event]]) -> None:
        self.playable.apply(commits)

    def take_note(self, note: bytes | None) -> None:
        self.void = voids.void_in(note) if note else None

    def salvage(self, header: bytes, lines: Sequence[bytes], head: str) -> None:
        """Without its rules, a match can still be aborted and voided."""
        (bare := BareMatch(_header(header))).read(lines)
        bare.lifecycle.head, self.match = head, bare

    def freeze(self) -> bytes | None:
        """A game whose state is not plain data has its matches folded from the start."""
        try:
            match = self.playable
            state = b"" if match.state is None else match.codec.freeze(match.state)
        except Exception:
            return None
        return msgspec.msgpack.encode((match.codec.shape, match.lifecycle, state))

    def thaw(self, frozen: bytes) -> None:
        match = self.playable
        shape, lifecycle, state = msgspec.msgpack.decode(frozen, type=tuple[str, Lifecycle, bytes])
        if shape != match.codec.shape:
            raise DamagedError("its snapshot is out of date")
        match.lifecycle = lifecycle
        match.state = match.codec.thaw(state, match.content) if state else None

    def audit(self, header: bytes, lines: Sequence[bytes]) -> str | None:
        self.open(header)
        verdict = audit(self.playable, lines)
        return f"commit {verdict.version} is not sound" if verdict.status == "failed" else None

    def plan(self, submission: Submission, moment: Moment) -> Sequence[Submission]:
        match = self.match
        if isinstance(match, Match) and (match.lifecycle.clocks or match.lifecycle.countdown):
            return timers.with_refund(match, submission, moment, self.library.periods)
        return (submission,)

    def decide(self, submission: Submission, moment: Moment) -> Decision | Refusal:
        match, command = self.match, submission.command
        if match is None:
            return self._create(submission, moment)
        match.sealer = moment.sealer
        if match.lifecycle.outcome and isinstance(command, VoidMatch) and submission.seat is None:
            asked = voids.Void(
                submission.id, submission.at, command.reason, submission.actor, submission.via
            )
            decision = voids.decide(self.void, asked)
            if not self.void:
                assert isinstance(decision, Decision)
                decision.effects = [*decision.effects, *tasks.after_void(match)]
            self.void = self.void or asked
            return decision
        if not isinstance(match, Match):
            return _decision(match, submission, support.decide(match, submission))
        if isinstance(command, JoinMatch):
            submission = equip(match, submission, self.library, moment)
        elif type(command) is HandOverSeat and (
            refusal := self._unknown_bot(match.game, command.bot, "bot")
        ):
            return refusal
        return _decision(match, submission, decider.decide(match, submission))

    def _create(self, submission: Submission, moment: Moment) -> Decision | Refusal:
        command, library = submission.command, self.library
        assert isinstance(command, CreateMatch)
        if (game := library.games().get(command.game)) is None:
            return Refusal(
                "unknown_game", f"game: {unknown('game', command.game, library.games())}"
            )
        pack, seed = command.pack, command.seed
        content = library.shipped_pack(game) if pack is None else library.added_pack(game, pack)
        if content is None:
            return Refusal("invalid_setup", f"pack: {game.name} has none of that name here")
        for seat, given in enumerate(command.seats):
            if refusal := self._unknown_bot(game, given.get("bot"), f"seats[{seat}].bot"):
                return refusal
        secret = moment.secret(SECRET_BYTES) if seed is None else seeded_secret(seed)
        match = Match.new(self.id, game, content, secret, command.rules)
        match.sealer = moment.sealer
        submission = equip(match, submission, library, moment)
        decision = _decision(match, submission, decider.decide(match, submission))
        if isinstance(decision, Decision):
            self.match, decision.effects = match, [KeepPack(content), *decision.effects]
        return decision

    def _unknown_bot(self, game: Game[Any], name: object, place: str) -> Refusal | None:
        """The kernel does not ask this, so that a match audits where its bots are not installed."""
        if name is None or name in (names := list(self.library.bots_for(game))):
            return None
        return Refusal("invalid_setup", f"{place}: {unknown(f'{game.name} bot', name, names)}")

    def events_if_same(self, line: bytes, command: Command) -> Sequence[Event] | None:
        match, commit = known(self.match), self.commit_in(line)
        if isinstance(match, Match):
            return commit.events if commit.command == command else None
        if commit.command != msgspec.to_builtins(command):
            return None
        # Without its rules a match accepts only an abort, whose one event is the ending.
        return [ending(match, known(match.lifecycle.outcome))]

    def audiences(self) -> Sequence[Audience]:
        if self.match is None or self.ended:
            return []
        return ["public", "spectator", *range(len(self.match.lifecycle.places))]

    def reply(self, id: str | None, viewer: Viewer, error: Refusal | None = None) -> Reply:
        if self.match is None:
            return Reply(id=id, match=self.id, seat=viewer, ok=False, version=0, error=error)
        lifecycle = self.match.lifecycle
        return Reply(
            id=id,
            ok=error is None,
            version=lifecycle.version,
            head=lifecycle.head,
            error=error,
            match=self.id,
            seat=viewer,
            status=lifecycle.status,
            waiting=lifecycle.waiting,
            deadlines=lifecycle.deadlines,
            result=lifecycle.result if lifecycle.outcome else None,
            banks=lifecycle.banks if lifecycle.clocks else None,
            paused=lifecycle.paused,
            voided=self.void is not None,
            draw=lifecycle.draw.agreed if lifecycle.draw else None,
        )

    def show(self, reply: Reply, now: int) -> None:
        self.show_all((reply,), now)

    def show_all(self, replies: Sequence[Reply], now: int) -> None:
        """What comes from a game is encoded at once, so that a fault in it fails one message."""
        if not (replies and isinstance(match := self.match, Match)):
            return
        lifecycle, viewers = match.lifecycle, [reply.seat for reply in replies]
        seats = [place.public() for place in lifecycle.places]
        for reply, view in zip(replies, match.views(viewers), strict=True):
            prompt, legal, forms = match.offer(reply.seat)
            reply.view, reply.legal = Raw(_encode(view)), Raw(_encode(list(legal)))
            reply.prompt = cast(Any, prompt and Raw(_encode(prompt)))
            reply.game, reply.private, reply.seats = match.header.game, lifecycle.private, seats
            reply.forced = len(legal) == 1 and not forms
            if forms:
                reply.forms = Raw(_encode(forms))
            if lifecycle.left:
                reply.holder = lifecycle.holder(reply.seat)

    def timer(self) -> Timer | None:
        return timers.timer(self.match.lifecycle, self.library.periods) if self.match else None

    def wake(self, kind: TimerKind, queued: int, moment: Moment) -> Command | int:
        outages = Outages() if kind == "effect" else moment.outages(self.id)
        return timers.wake(kind, self.playable.lifecycle, queued, outages, self.library.periods)

    def resume(self, recovery: Recovery) -> Sequence[Effect]:
        if self.match is None or not self.ended:
            return ()
        return tasks.after_ending(self.match) + (tasks.after_void(self.match) if self.void else [])


def _decision(
    match: BareMatch, submission: Submission, outcome: Accepted | Refusal
) -> Decision | Refusal:
    """Check that a new commit can be stored and shown, and say what must follow from it."""
    if not isinstance(outcome, Accepted):
        return outcome
    lifecycle, shown = match.lifecycle, match.check(outcome.line, outcome.events)
    effects: list[Effect] = [Announce(_encode(feed_entry(match, outcome.previous, shown[None])))]
    if lifecycle.bots or lifecycle.left:
        is_asked = not lifecycle.bots.isdisjoint(lifecycle.waiting)
        effects.append(AwaitBot(is_asked and not lifecycle.paused))
    if lifecycle.outcome:
        effects.append(PublishResult(_encode(result_of(match))))
        effects += tasks.after_ending(match)
    return Decision(outcome.line, outcome.events, effects, shown[submission.seat])
