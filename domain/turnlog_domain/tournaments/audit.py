"""Verifying a tournament: each command decided again, and each match held against its pairing."""

from collections.abc import Collection, Sequence
from typing import Any

import msgspec

from turnlog_domain.kernel import Command, Event, Refusal
from turnlog_domain.kernel.log.audit import LoggedSeal, Proof, Verdict, differences
from turnlog_domain.kernel.log.canonical import canonical
from turnlog_domain.kernel.log.chain import commitment
from turnlog_domain.kernel.match.aggregate import Match
from turnlog_domain.kernel.match.codec import union
from turnlog_domain.kernel.match.commands import CancelMatch, SupportCommand
from turnlog_domain.kernel.match.committing import Submission
from turnlog_domain.tournaments import commands, decider, events, fixtures
from turnlog_domain.tournaments.aggregate import Tournament
from turnlog_domain.tournaments.swiss import Field

_command = msgspec.json.Decoder(union(commands.COMMANDS)).decode


class ForgeryError(Exception):
    """The export is not what the rules would have made."""


class Audit:
    """Give it each of the tournament's commits, then each match, and ask for its verdict."""

    def __init__(self, id: str, receipts: Collection[str], keys: Collection[str]) -> None:
        self.tournament = Tournament(id)
        self._keys = keys
        self._unmet = set(receipts)
        self._tied_to = 0
        self._ids: set[str] = set()
        self._sealed_with: str | None = None
        self._checked: set[str] = set()
        self._rulings = 0

    def commit(self, line: bytes) -> None:
        tournament, found = self.tournament, Tournament.commit_in(line)
        if found.id in self._ids:
            raise ForgeryError(f"the command id {found.id!r} was applied twice")
        self._ids.add(found.id)
        command = _command(found.command)
        happened = self._decide(command, found.at, found.events)
        sent = Submission(found.id, None, command, at=found.at, actor=found.actor, via=found.via)
        sealer = LoggedSeal(found.seal) if found.seal else None
        again = tournament.chain(sent, found.command, happened, sealer)
        expected, logged = msgspec.json.decode(again), msgspec.json.decode(canonical(found))
        is_chained = expected.pop("head") == logged.pop("head", None)
        for difference in differences(expected, logged, ""):
            raise ForgeryError(difference)
        if not is_chained:
            raise ForgeryError(f"the chain breaks: expected the head {tournament.head}")
        if sealer and sealer.broken:
            raise ForgeryError("the seal is broken: this is not the log that its key signed")
        self._sealed_with = found.seal.key if found.seal else None
        self._rulings += isinstance(command, commands.AdjudicatePairing)
        if tournament.head in self._unmet:
            self._unmet.remove(tournament.head)
            self._tied_to = tournament.version

    def match(self, match: Match[Any], lines: Sequence[bytes]) -> None:
        """Take a match that has passed its own audit, and is at version 0."""
        tournament, name = self.tournament, match.header.match
        if name not in tournament.slots or name in self._checked:
            raise ForgeryError("the tournament has no such match, or it is in the file twice")
        first, last = match.codec.commit(lines[0]), match.codec.commit(lines[-1])
        if first.command != fixtures.creation(tournament, name):
            players = " and ".join(tournament.seated(name))
            raise ForgeryError(f"it is not the match that was paired, between {players}")
        match.read(lines)
        fixture = tournament.fixture(name)
        if (recorded := fixture.report) is None:
            return
        report = fixtures.report_of(match.lifecycle, last, recorded.voided)
        if report.head != recorded.head:
            raise ForgeryError(f"its last head is not the one that was recorded, {recorded.head}")
        if report != recorded:
            raise ForgeryError("its result is not the one that the tournament recorded")
        self._checked.add(name)
        if isinstance(last.command, CancelMatch):
            was_cut_short = not 0 < fixture.opened <= last.at - tournament.terms.sit_ms
        else:
            was_cut_short = isinstance(last.command, SupportCommand)
        self._rulings += was_cut_short or recorded.voided

    def verdict(self) -> Verdict:
        tournament, key = self.tournament, self._sealed_with
        reached = (tournament.version, tournament.head or None, None, self._tied_to)
        lost = tournament.slots.keys() - tournament.logged()
        if not tournament.ended or tournament.unfinished:
            message = f"the log stops at commit {tournament.version}, before the tournament's end"
            return Verdict(tournament.id, "incomplete", message, *reached)
        if self._unmet:
            message = f"the receipt {min(self._unmet)} is not in the tournament's chain"
            return Verdict(tournament.id, "failed", message, *reached)
        if missing := tournament.slots.keys() - self._checked - lost:
            message = f"the file lacks {len(missing)} of the matches, such as {min(missing)}"
            return Verdict(tournament.id, "incomplete", message, *reached)
        unsealed: Proof = "receipt" if self._tied_to else "consistency"
        proof: Proof = "seal" if key in self._keys else unsealed
        message = f"its matches ({len(self._checked)}), pairings and standings keep the rules"
        message += {
            "seal": ", and it is sealed with the operator's key",
            "receipt": f", and it is tied to a receipt up to commit {self._tied_to}",
            "consistency": ", but anyone could have written it: no known key has sealed it",
        }[proof]
        if rulings := self._rulings + len(lost):
            message += f". Results that rest on the operator's word: {rulings}"
        return Verdict(tournament.id, "verified", message, *reached, proof, key)

    def _decide(self, command: Command, at: int, logged: Sequence[Event]) -> Sequence[Event]:
        tournament = self.tournament
        if not tournament.version:
            tournament.fold(tournament, created := _creation(command, logged[0]))
            return [created]
        if isinstance(command, commands.PairRound) and tournament.awaits_pairing:
            _check_fairness(Field(tournament), command)
        happened = decider.decide(tournament, command, at)
        if isinstance(happened, Refusal):
            raise ForgeryError(f"expected a refusal ({happened.code}): {happened.message}")
        return happened


def _creation(command: Command, event: Event) -> Event:
    """The defaults were the installation's, so only what was asked for can be compared."""
    if not (
        isinstance(command, commands.CreateTournament)
        and isinstance(event, events.TournamentCreated)
    ):
        raise ForgeryError("expected the tournament's creation")
    for name in ("game", "format", "rounds", "best_of"):
        if getattr(command, name) != getattr(event.terms, name):
            raise ForgeryError(f"its `{name}` is not what it was created with")
    if commitment(bytes.fromhex(event.secret)) != event.commitment:
        raise ForgeryError("the secret is not the one that was committed to")
    return event


def _check_fairness(field: Field, command: commands.PairRound) -> None:
    """Only costs are compared, so it does not matter which of two equal pairings was chosen."""
    if fault := command.pairs and field.fault(command.pairs):
        raise ForgeryError(f"the pairing is unfair: {fault}")
    best = field.best()
    if best and not command.pairs:
        raise ForgeryError("a round was dropped that could have been paired")
    if field.cost(command.pairs) != field.cost(best):
        raise ForgeryError("the pairing is unfair: the scores, the seats and the lots give another")
