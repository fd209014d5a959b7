"""Before deployment: the map, the armies and the initiative (H4, H5, H25)."""

from collections.abc import Sequence

from turnlog_domain.games.hexwar import events
from turnlog_domain.games.hexwar.content.army import FORMATS
from turnlog_domain.games.hexwar.content.pack import Options, Seat
from turnlog_domain.games.hexwar.content.profiles import Profile
from turnlog_domain.games.hexwar.state import SEATS, State
from turnlog_domain.kernel import DeckList, Table, known


def open_battle(table: Table[State], seats: Sequence[Seat]) -> None:
    content, options = table.state.content, table.state.options
    name = options.map or table.dice.pick(list(content.maps))
    table.emit(events.FieldLaid(known(content.map_named(name))))
    for seat, brought in enumerate(seats):
        army = brought.army or table.dice.pick(content.ready_for(options.points))
        table.emit(_muster(table.state, seat, army))
    first = None
    while first is None:
        dice = tuple(tuple(table.dice.roll() for _ in range(3)) for _ in SEATS)
        first = _first(dice)
        table.emit(events.InitiativeRolled(dice, first))


def command_points(options: Options, squads: Sequence[Profile]) -> int:
    free = FORMATS[options.points].command_points[options.command_scale]
    return free + sum(each.command_points for each in squads)


def _muster(state: State, seat: int, army: DeckList) -> events.ArmyMustered:
    content = state.content
    reading = content.read(army, state.options.points, state.kernel)
    faction = content.faction_of[reading.cards[0]].name
    points = command_points(state.options, [content.profiles[name] for name in reading.cards])
    return events.ArmyMustered(seat, faction, reading.ready, points, reading.cards)


def _first(dice: Sequence[Sequence[int]]) -> int | None:
    """The higher total, then a six, then a pair."""
    merits = [(sum(faces), 6 in faces, len(set(faces)) < len(faces)) for faces in dice]
    return None if merits[0] == merits[1] else merits.index(max(merits))
