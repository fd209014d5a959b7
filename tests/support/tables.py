"""Setting a game out at a position and playing it, as rule tests do."""

from turnlog import catalog
from turnlog_domain.kernel import Table, parse
from turnlog_domain.kernel.content.scenario import Scenario, set_out
from turnlog_domain.kernel.contract.dice import ScriptedDice
from turnlog_domain.kernel.match.seating import lay


def table_at(name, position, *, options=None, seats=None, dice=(), content=None, rules=None):
    """A table at a scenario position, with scripted dice."""
    game = catalog.game_named(name)
    scenario = Scenario(name, position, options=options, seats=seats, rules=rules, dice=tuple(dice))
    return set_out(game, content or catalog.shipped_pack(game), scenario)


def opened(name, seats=({}, {}), *, options=None, dice=(), key=b"", content=None, rules=None):
    """A table just after the opening deal."""
    game = catalog.game_named(name)
    setup = lay(game, content or catalog.shipped_pack(game), options, len(seats), rules)
    table = Table(game, game.initial(setup), ScriptedDice(dice, key))
    game.start(table, [parse(seat, game.seat_type) for seat in seats])
    table.advance()
    return table


def play(table, seat, command):
    """Play a command that must be legal, resolve timed effects, and return the events."""
    assert table.objection(seat, command) is None, table.objection(seat, command)
    table.events.clear()
    table.play(seat, command)
    table.settle()
    return list(table.events)


def broken_rule(table, seat, command):
    """The rule for which a command is refused."""
    refusal = table.objection(seat, command)
    assert refusal is not None, f"{command} is accepted"
    assert command not in table.legal(seat)
    return refusal.rule


def of_type(events, kind):
    return [event for event in events if isinstance(event, kind)]
