"""What a group comes upon: finds, events and unowned foundations (C7, C11, C22)."""

from turnlog_domain.games.clans import events
from turnlog_domain.games.clans.board import FINDS, UNOWNED_FOUNDATION, Find
from turnlog_domain.games.clans.content import faces
from turnlog_domain.games.clans.content.shape import MapEvent
from turnlog_domain.games.clans.rules import healing
from turnlog_domain.games.clans.state import Group, State
from turnlog_domain.kernel import Table

SURE_REVEALS = (2, 4)
SURE_FOUNDATIONS = 2


def reveal(table: Table[State], team: Group) -> None:
    content = table.state.content
    find = _draw(table, team.seat)
    table.emit(events.TileRevealed(team.seat, team.id, team.cell, find))
    if find == "event":
        _apply_event(table, team, table.dice.weighted(content.pack.events, content.event_odds))


def claim(table: Table[State], group: Group) -> None:
    """Give an unowned foundation to the clan of the group that has stopped on it (C22)."""
    if table.state.tiles[group.cell] == UNOWNED_FOUNDATION:
        table.emit(events.FoundationClaimed(group.seat, group.cell))


def _draw(table: Table[State], seat: int) -> Find:
    clan = table.state.clans[seat]
    if clan.reveals + 1 in SURE_REVEALS and clan.foundations_found < SURE_FOUNDATIONS:
        return "foundation"
    return table.dice.weighted(FINDS, table.state.content.odds)


def _apply_event(table: Table[State], team: Group, event: MapEvent) -> None:
    state, seat = table.state, team.seat
    table.emit(events.EventDrawn(seat, event.name, faces.event_text(event)))
    _change_gold(table, seat, event.gold)
    for rival in state.seats_in():
        if rival != seat:
            _change_gold(table, rival, event.rivals_gold)
    for group in state.groups_of(seat):
        healing.heal(table, group, event.heal)
    if event.wound:
        table.emit(events.TeamWounded(seat, team.id, event.wound))
    if team.hp <= 0:
        table.emit(events.TeamLost(seat, team.id))
    elif event.send_home:
        table.emit(events.TeamSentHome(seat, team.id))


def _change_gold(table: Table[State], seat: int, wanted: int) -> None:
    if change := max(wanted, -table.state.clans[seat].gold):
        table.emit(events.GoldChanged(seat, change))
