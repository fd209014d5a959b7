"""Checks on legality, folding, the audit, time-outs and resigning."""

import msgspec

from turnlog.conformance.near_misses import near_misses
from turnlog.conformance.trial import GameRef, expect, trials
from turnlog_domain.kernel import Command, Refusal, known
from turnlog_domain.kernel.contract.forms import read
from turnlog_domain.kernel.log.audit import audit
from turnlog_domain.kernel.log.canonical import canonical
from turnlog_domain.kernel.match.aggregate import Match
from turnlog_domain.kernel.match.commands import Clock, Resign

MAX_LEGAL = 2000


def check_legal(game: GameRef) -> None:
    """What `legal` lists can be sent as it is and is accepted, and every match ends."""
    for trial in trials(game, 1500):
        for seat, chosen in trial.moves():
            table = trial.match.table()
            legal = table.legal(seat)
            expect(len(legal) < MAX_LEGAL, f"`legal` has {len(legal)} entries: use a `Form`")
            expect(len(set(legal)) == len(legal), "`legal` lists a command twice")
            question = known(table.question(seat))
            is_lasting = not trial.lifecycle.countdown or trial.game.step(table.state) is question
            expect(is_lasting, "make a timed question once, or each answer restarts it")
            default = question.default(table.state, seat)
            is_offered = default in legal or isinstance(read(table.forms(seat), default), Command)
            expect(is_offered, f"the default {default} is not in `legal`")
            for command in [chosen, *trial.dice.shuffled(legal)[:8]]:
                expect(trial.match.codec.command(canonical(command)) == command, f"{command}")
                refusal = table.objection(seat, command)
                expect(refusal is None, f"{command} is listed, but gets {refusal}")


def check_near_misses(game: GameRef) -> None:
    """What is not listed is refused with a rule number, and changes nothing."""
    for trial in trials(game, 600):
        earlier: list[Command] = []
        for seat, command in trial.moves():
            before = trial.copy().state
            for miss in near_misses(trial, trial.match.table(), seat, earlier):
                refusal = trial.attempt(seat, miss)
                expect(isinstance(refusal, Refusal) and refusal.rule, f"{miss} got {refusal}")
            for other in set(trial.seats).difference(trial.lifecycle.waiting):
                refusal = trial.attempt(other, command)
                expect(isinstance(refusal, Refusal), f"seat {other} moved out of turn")
            expect(trial.match.state == before, "a refusal changed the state")
            earlier.append(command)


def check_folding(game: GameRef) -> None:
    """The stored events fold to the live state, and a reloaded state plays on identically."""
    for trial in trials(game, 1000):
        live = trial.match
        folded = Match(live.header, trial.game, live.content)
        for seat in trial.questions():
            folded.read(trial.lines[folded.lifecycle.version :])
            expect(folded.state == live.state, f"the fold differs at {live.lifecycle.version}")
            reloaded = trial.copy()
            legal = live.ask(seat)[1]
            expect(list(reloaded.legal(seat)) == legal, "a reloaded state lists other commands")
            forms = list(live.offer(seat)[2])
            expect(list(reloaded.forms(seat)) == forms, "a reloaded state has other forms")
            view = live.view(seat)
            expect(
                trial.game.view(reloaded.state, seat) == view, "a reloaded state looks different"
            )
            sent = msgspec.json.decode(canonical(view), type=trial.game.view_type)
            expect(sent == view, "a view does not match its declared type")
            if live.lifecycle.version % 5 == 0:
                apart = [live.view(viewer) for viewer in (None, *trial.seats)]
                together = list(live.views((None, *trial.seats)))
                expect(together == apart, "`views` does not give each viewer's `view`")
            trial.send(seat, command := trial.pick(seat))
            reloaded.play(seat, command)
            expect(reloaded.state == live.state, f"a reloaded state plays {command} differently")
        folded.read(trial.lines[folded.lifecycle.version :])
        expect((folded.state, folded.lifecycle) == (live.state, live.lifecycle), "the fold differs")


def check_audit(game: GameRef) -> None:
    """A finished match verifies against its last receipt, and its log holds integers only."""

    def no_floats(text: str) -> None:
        expect(False, f"the log holds the fraction {text}")

    decode = msgspec.json.Decoder(float_hook=no_floats).decode
    for trial in trials(game, 1000):
        trial.finish()
        live = trial.match
        verdict = audit(
            Match(live.header, trial.game, live.content), trial.lines, [live.lifecycle.head]
        )
        expect(verdict.ok, verdict.message)
        for line in (live.content.source, *trial.lines):
            decode(line)


def check_defaults(game: GameRef) -> None:
    """With `default_move`, a time-out can be played at any question, and defaults end a match."""
    for trial in trials(game, 1500, Clock(1, "default_move")):
        silent_from = trial.dice.pick([0, trial.dice.below(200)])
        for seat in trial.questions():
            if trial.lifecycle.version < silent_from:
                trial.send(seat, trial.pick(seat))
            elif trial.lifecycle.clocks[seat].silences:  # Or it would soon forfeit.
                table = trial.match.table()
                trial.send(seat, known(table.question(seat)).default(table.state, seat))
            else:
                trial.time_out()


def check_resigning(game: GameRef) -> None:
    """A seat may resign at any step. It is asked nothing more, and does not rank first."""
    for trial in trials(game, 1500):
        resigned: list[int] = []
        for seat in trial.questions():
            expect(seat not in resigned, f"seat {seat} is asked after resigning")
            leaver = trial.dice.pick(trial.seats)
            if trial.dice.below(40) == 0 and trial.game.playing(trial.match.state, leaver):
                trial.send(leaver, Resign())
                resigned.append(leaver)
            else:
                trial.send(seat, trial.pick(seat))
        ranks = known(known(trial.lifecycle.outcome).ranks)
        expect(
            all(ranks[seat] > 1 for seat in resigned),
            f"{resigned} resigned, yet the ranks are {ranks}: a seat that leaves never wins",
        )
