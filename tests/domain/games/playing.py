"""Looking at a table and playing on at it, in the same way for every game."""

import msgspec
import pytest

from tests.support.tables import of_type, opened, play
from turnlog_domain.bots.choose import GreedyBot, SearchBot
from turnlog_domain.kernel import Dice, FaultsError, Setup


def view(table, viewer=None):
    return table.game.view(table.state, viewer)


def only(events, kind):
    (event,) = of_type(events, kind)
    return event


def result(table):
    assert table.over, "the match is still being played"
    return table.game.outcome(table.state).result()


def retire(table, seat):
    """Take a seat out, as resigning does among more than two, and return the events."""
    table.events.clear()
    table.game.retire(table, seat)
    table.advance()
    table.settle()
    return list(table.events)


def random_play(table, seed):
    """Play to the end, yielding the events of each command."""
    dice = Dice(seed)
    while not table.over:
        seat = dice.pick(table.waiting)
        yield play(table, seat, dice.pick(table.legal(seat)))


def setup_of(table):
    """For two seats. A game that keeps no options in its state has the default ones."""
    options = getattr(table.state, "options", None) or table.game.options_type()
    return Setup(table.game.rules[-1], table.state.content, options, 2)


def choice(table, seat=0, bot="greedy"):
    """What a bot would play."""
    seen, legal = view(table, seat), table.legal(seat)
    chooser = SearchBot(300) if bot == "search" else GreedyBot()
    return chooser.choose(table.game, setup_of(table), seat, seen, legal, Dice(b""))


def as_json(value):
    """As it would be read from a file, with no struct or tuple left."""
    return msgspec.json.decode(msgspec.json.encode(value))


def faults_in(load, *args, **kwargs):
    """Each fault, as "place: cause", for which `load` refuses its arguments."""
    with pytest.raises(FaultsError) as refused:
        load(*args, **kwargs)
    return [str(fault) for fault in refused.value.faults]


def silent(table, seat):
    """The plan of a seat that does nothing, as if its clock ran out at every question."""
    return table.question(seat).default(table.state, seat)


def played_against(plan, bot, name, seat, seed):
    """A finished table, at which the bot had this seat and the other seat followed the plan."""
    table = opened(name, key=seed.encode())
    setup, dice = setup_of(table), Dice(seed.encode(), 1)
    while not table.over:
        asked = table.waiting[0]
        if asked == seat:
            command = bot.choose(
                table.game, setup, seat, view(table, seat), table.legal(seat), dice
            )
        else:
            command = plan(table, asked)
        play(table, asked, command)
    return table
