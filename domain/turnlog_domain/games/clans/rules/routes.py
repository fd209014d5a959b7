"""Where a group can go, and by which way (C8, C9, C19, C21, C24)."""

from turnlog_domain.games.clans.board import NEIGHBOURS, Cell, Path
from turnlog_domain.games.clans.state import Group, State


class Routes:
    """The ways open to one group with the steps that it has left."""

    __slots__ = ("barred", "enemies", "friends", "group", "state", "trails")

    def __init__(self, state: State, group: Group) -> None:
        self.state = state
        self.group = group
        self.friends: set[Cell] = set()
        """Tiles that it may cross, but neither stop on nor attack from."""
        self.enemies: set[Cell] = set()
        for other in state.groups.values():
            if other is not group:
                (self.friends if other.seat == group.seat else self.enemies).add(other.cell)
        self.friends.discard(state.clans[group.seat].fortress)
        self.barred: set[Cell] = set()
        if group.team and not state.rulings.teams_enter_fortresses:
            rivals = (seat for seat in state.seats_in() if seat != group.seat)
            self.barred = {state.clans[seat].fortress for seat in rivals}
        self.trails = self._walk()
        """The shortest way to each tile that it can enter with no reveal and no battle."""

    def destinations(self) -> dict[Cell, Path]:
        """Every cell where a move may end, with the shortest way there."""
        trails, group = self.trails, self.group
        found = {cell: way for cell, way in trails.items() if way and cell not in self.friends}
        for cell, way in trails.items():
            if len(way) == group.steps:
                break
            for near in NEIGHBOURS[cell]:
                if near in trails or near in found or near in self.barred:
                    continue
                attacks = near in self.enemies and cell not in self.friends
                explores = group.team and near not in self.state.tiles
                if attacks or explores:
                    found[near] = (*way, near)
        return found

    def can_approach(self, cell: Cell) -> bool:
        """Whether it can get next to the cell with a step to spare."""
        ways = (self.trails[near] for near in NEIGHBOURS[cell] if near in self.trails)
        return any(len(way) < self.group.steps for way in ways)

    def _walk(self) -> dict[Cell, Path]:
        tiles, closed = self.state.tiles, self.enemies | self.barred
        trails: dict[Cell, Path] = {self.group.cell: ()}
        queue = [self.group.cell]
        for cell in queue:
            way = trails[cell]
            if len(way) == self.group.steps:
                break
            for near in NEIGHBOURS[cell]:
                if near in tiles and near not in trails and near not in closed:
                    trails[near] = (*way, near)
                    queue.append(near)
        return trails
