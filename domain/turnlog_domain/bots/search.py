"""The `search` bot: successive halving over play-outs in imagined worlds."""

from collections.abc import Sequence
from typing import Any

from turnlog_domain.bots.lookahead import Lookahead, World
from turnlog_domain.kernel import Command, Dice, Table, known

FINALISTS = 8

Candidate = tuple[float, Command]
"""The summed worth of an option's play-outs so far, and the option."""


def search(ahead: Lookahead, options: Sequence[Command], budget: int) -> Command:
    """Shortlist greedily, then keep halving the list on the evidence of more play-outs."""
    ahead.look_further()
    shortlist = ahead.by_worth(ahead.imagine(), ahead.seat, options)[:FINALISTS]
    candidates = [(0.0, command) for command in shortlist]
    while len(candidates) > 1 and ahead.steps < budget:
        rounds_left = (len(candidates) - 1).bit_length()
        until = ahead.steps + (budget - ahead.steps) / rounds_left
        while ahead.steps < until:
            candidates = _tried_once_more(ahead, candidates, budget)
        del candidates[(len(candidates) + 1) // 2 :]
    return candidates[0][1]


def _tried_once_more(ahead: Lookahead, candidates: list[Candidate], budget: int) -> list[Candidate]:
    """Play each candidate out once more, and sort them best first. The budget may drop the last."""
    world, tried = ahead.imagine(), []
    for total, command in candidates:
        tried.append((total + _play_out(ahead, world, command), command))
        if ahead.steps >= budget:
            break
    return sorted(tried, key=lambda each: -each[0])


def _play_out(ahead: Lookahead, world: World, first: Command) -> float:
    """The worth at the turn's end; or the mean of a few commands, so the last counts for little."""
    strategy = ahead.strategy
    table = ahead.after(world, ahead.seat, first)
    if world.turn is not None:
        for depth in range(strategy.horizon):
            if table.over or strategy.turn(table.state) != world.turn:
                break
            _play_on(ahead, table, Dice(world.dice_key, 1 + depth))
        return ahead.worth(table, ahead.seat)
    worths = [ahead.worth(table, ahead.seat)]
    for depth in range(strategy.horizon):
        if not table.over:
            _play_on(ahead, table, Dice(world.dice_key, 1 + depth))
        worths.append(ahead.worth(table, ahead.seat))
    return sum(worths) / len(worths)


def _play_on(ahead: Lookahead, table: Table[Any], dice: Dice) -> None:
    """Play one command, the best of a few."""
    # An opponent that chooses at the same time goes first, so that our choice shows.
    seat = min(table.waiting, key=lambda each: each == ahead.seat)
    question = known(table.question(seat))
    options, forms = table.offer(seat)
    for form in forms:
        options = [*options, *table.draws(seat, form, dice, ahead.strategy.breadth)]
    if len(options) > ahead.strategy.breadth:
        options = [dice.pick(options) for _ in range(ahead.strategy.breadth)]
        options.append(question.default(table.state, seat))
    if len(options) > 1:
        options = ahead.by_worth(ahead.fork(table.state, dice), seat, options)
    ahead.steps += 1
    table.play(seat, options[0])
    table.settle()
