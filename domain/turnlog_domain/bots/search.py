"""The `search` bot: successive halving over short play-outs in imagined worlds."""

from collections.abc import Sequence

from turnlog_domain.bots.lookahead import Lookahead, World
from turnlog_domain.kernel import Command, Dice, known

FINALISTS = 8
BREADTH = 8
"""How many options a seat weighs at each step of a play-out, besides its default."""


def search(ahead: Lookahead, options: Sequence[Command], budget: int) -> Command:
    """Shortlist greedily, then keep halving the list on the evidence of more play-outs."""
    rivals = ahead.by_worth(ahead.imagine(), ahead.seat, options)[:FINALISTS]
    totals = [0.0] * len(rivals)
    alive = list(range(len(rivals)))
    while len(alive) > 1 and ahead.steps < budget:
        rounds_left = (len(alive) - 1).bit_length()
        until = ahead.steps + (budget - ahead.steps) / rounds_left
        while ahead.steps < until:
            world = ahead.imagine()
            for index in alive:
                totals[index] += _play_out(ahead, world, rivals[index])
        alive = sorted(alive, key=lambda index: -totals[index])[: (len(alive) + 1) // 2]
    return rivals[alive[0]]


def _play_out(ahead: Lookahead, world: World, first: Command) -> float:
    """The mean worth along a short line, which evens out who happened to move last."""
    table = ahead.after(world, ahead.seat, first)
    worths = [ahead.worth(table, ahead.seat)]
    for depth in range(ahead.strategy.horizon):
        if not table.over:
            whims = Dice(world.luck, 1 + depth)
            # A rival that chooses at the same time goes first, so that our choice shows.
            seat = min(table.waiting, key=lambda each: each == ahead.seat)
            question = known(table.question(seat))
            options = question.options(table.state, seat)
            if len(options) > BREADTH:
                options = [whims.pick(options) for _ in range(BREADTH)]
                options.append(question.default(table.state, seat))
            if len(options) > 1:
                options = ahead.by_worth(ahead.fork(table.state, whims), seat, options)
            ahead.steps += 1
            table.play(seat, options[0])
            table.settle()
        worths.append(ahead.worth(table, ahead.seat))
    return sum(worths) / len(worths)
