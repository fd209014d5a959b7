"""A whole game between bots, with no server and no log."""

from collections.abc import Sequence
from typing import Any

from turnlog_domain.bots.choose import Bot, RandomBot
from turnlog_domain.kernel import Data, Dice, Fault, FaultsError, Game, Setup, Table
from turnlog_domain.kernel.log.chain import seeded_secret


def play_out(
    game: Game[Any], setup: Setup[Any, Any], seats: Sequence[Data], bots: Sequence[Bot], seed: str
) -> tuple[Table[Any], int]:
    """The table once the game is over, and the number of commands that it took."""
    key = seeded_secret(seed)
    table = Table(game, game.initial(setup), Dice(key))
    game.start(table, seats)
    table.advance()
    table.settle()
    bot_dice, commands = Dice(key, 1), 0
    while not table.over:
        seat = table.waiting[0]
        legal = table.legal(seat)
        if type(bots[seat]) is RandomBot:  # It needs no view.
            command = bot_dice.pick(legal)
        else:
            command = bots[seat].choose(
                game, setup, seat, game.view(table.state, seat), legal, bot_dice
            )
            if refusal := table.objection(seat, command):
                chose = f"{type(bots[seat]).__name__} chose {command!r}"
                raise FaultsError([Fault("bot", f"{chose}: {refusal.message}")])
        table.play(seat, command)
        table.settle()
        commands += 1
    return table, commands
