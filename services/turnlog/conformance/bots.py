"""Checks on what a game gives the bots."""

import math

from turnlog.conformance.trial import GameRef, expect, trials
from turnlog_domain.kernel import known


def check_imagining(game: GameRef) -> None:
    """An imagined state puts the seat's own question to it, and can be played on."""
    for trial in trials(game, 500):
        strategy, setup = trial.game.strategy, trial.match.setup()
        if strategy is None:
            return
        for seat, command in trial.moves():
            view = known(trial.match.view(seat))
            table = trial.copy(strategy.imagine(setup, view, seat, trial.dice))
            same = set(table.legal(seat)) == set(trial.match.ask(seat)[1])
            same = same and list(table.forms(seat)) == list(trial.match.offer(seat)[2])
            expect(same, f"an imagined state has other options at {trial.lifecycle.version}")
            for _ in range(strategy.horizon + 1):
                table.play(seat, command)
                table.settle()
                expect(math.isfinite(strategy.evaluate(table.state, seat)), "a bad evaluation")
                if table.over:
                    break
                seat = table.waiting[0]
                command = trial.dice.pick(table.legal(seat))
