"""Setting up: fortresses, factions, teams and the first clan (C1, C3 to C5, C33)."""

from collections.abc import Sequence

from turnlog_domain.games.clans import events
from turnlog_domain.games.clans.board import CORNERS
from turnlog_domain.games.clans.content.pack import Seat
from turnlog_domain.games.clans.rules import turn
from turnlog_domain.games.clans.state import State
from turnlog_domain.kernel import Table


def settle(table: Table[State], seats: Sequence[Seat]) -> None:
    pack = table.state.content.pack
    lots = table.dice.shuffled(pack.factions)
    for seat, (brings, corner) in enumerate(zip(seats, CORNERS[len(seats)], strict=True)):
        faction = pack.female_faction if brings.gender == "female" else lots.pop()
        name, gold = brings.name or pack.clan_names[seat], pack.numbers.starting_gold
        table.emit(events.ClanSettled(seat, name, corner, gold, faction.name, faction.traits))
        turn.muster_teams(table, seat)
    first = table.dice.below(len(seats))
    table.emit(events.FirstClanDrawn(first))
    gold = pack.numbers.later_clan_gold
    if gold and table.state.rulings.pays_the_later_clans:
        for seat in range(len(seats)):
            if seat != first:
                table.emit(events.GoldChanged(seat, gold))
    turn.begin(table, first, 1)
