"""A clan goes out, at any point of play (C22, C30)."""

from turnlog_domain.games.clans import events
from turnlog_domain.games.clans.rules import battle, exploring
from turnlog_domain.games.clans.state import State
from turnlog_domain.kernel import Table


def retire(table: Table[State], seat: int) -> None:
    """The clan has resigned or run out of time, and loses any battle that it is in."""
    state, fight = table.state, table.state.battle
    if fight and state.groups[fight.defender].seat == seat:
        battle.resolve(table, "attacker_won")
        knock_out(table, seat, by=None)
        battle.engage(table, state.groups[fight.attacker], fight.cell)
        return
    if fight and state.groups[fight.attacker].seat == seat:
        battle.resolve(table, "defender_won")
    knock_out(table, seat, by=None)


def knock_out(table: Table[State], seat: int, by: int | None) -> None:
    table.emit(events.ClanEliminated(seat, by))
    for group in table.state.groups.values():
        exploring.claim(table, group)
