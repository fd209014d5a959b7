"""The `search` bot: successive halving over play-outs in imagined worlds."""

from collections.abc import Sequence

from turnlog_domain.bots.lookahead import Lookahead, World
from turnlog_domain.kernel import Command, Dice, known

FINALISTS = 8

Rival = tuple[float, Command]
"""An option, after the sum of its play-outs so far."""


def search(ahead: Lookahead, options: Sequence[Command], budget: int) -> Command:
    """Shortlist greedily, then keep halving the list on the evidence of more play-outs."""
    shortlist = ahead.by_worth(ahead.imagine(), ahead.seat, options)[:FINALISTS]
    rivals = [(0.0, command) for command in shortlist]
    while len(rivals) > 1 and ahead.steps < budget:
        rounds_left = (len(rivals) - 1).bit_length()
        until = ahead.steps + (budget - ahead.steps) / rounds_left
        while ahead.steps < until:
            rivals = _tried_once_more(ahead, rivals, budget)
        del rivals[(len(rivals) + 1) // 2 :]
    return rivals[0][1]


def _tried_once_more(ahead: Lookahead, rivals: list[Rival], budget: int) -> list[Rival]:
    """Best first. The leader is always tried, and those that the budget does not reach drop out."""
    world, tried = ahead.imagine(), []
    for total, command in rivals:
        tried.append((total + _play_out(ahead, world, command), command))
        if ahead.steps >= budget:
            break
    return sorted(tried, key=lambda rival: -rival[0])


def _play_out(ahead: Lookahead, world: World, first: Command) -> float:
    """The mean worth along a line of play, which evens out who happened to move last."""
    table = ahead.after(world, ahead.seat, first)
    worths = [ahead.worth(table, ahead.seat)]
    for depth in range(ahead.strategy.horizon):
        if not table.over:
            whims = Dice(world.luck, 1 + depth)
            # A rival that chooses at the same time goes first, so that our choice shows.
            seat = min(table.waiting, key=lambda each: each == ahead.seat)
            question = known(table.question(seat))
            options = question.options(table.state, seat)
            if len(options) > ahead.strategy.breadth:
                options = [whims.pick(options) for _ in range(ahead.strategy.breadth)]
                options.append(question.default(table.state, seat))
            if len(options) > 1:
                options = ahead.by_worth(ahead.fork(table.state, whims), seat, options)
            ahead.steps += 1
            table.play(seat, options[0])
            table.settle()
        worths.append(ahead.worth(table, ahead.seat))
    return sum(worths) / len(worths)
