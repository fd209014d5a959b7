"""A whole game between bots, with no server and no log."""

from collections.abc import Sequence
from typing import Any

from turnlog_domain.bots.choose import Bot, RandomBot, answer
from turnlog_domain.kernel import Command, Data, Dice, Fault, FaultsError, Game, Setup, Table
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
        table.play(seat, choice_at(table, setup, seat, bots[seat], bot_dice))
        table.settle()
        commands += 1
    return table, commands


def choice_at(
    table: Table[Any], setup: Setup[Any, Any], seat: int, bot: Bot, dice: Dice
) -> Command:
    """What a bot plays for a seat that is being asked. Raises FaultsError if that is illegal."""
    legal, forms = table.offer(seat)
    if type(bot) is RandomBot and not forms:  # It needs no view.
        return dice.pick(legal)
    asked = (bot, table.game, setup, seat, table.game.view(table.state, seat), legal)
    command = answer(*asked, forms, dice)
    if forms and table.objection(seat, command):
        command = answer(*asked, (), dice)
    if refusal := table.objection(seat, command):
        chose = f"{type(bot).__name__} chose {command!r}"
        raise FaultsError([Fault("bot", f"{chose}: {refusal.message}")])
    return command
