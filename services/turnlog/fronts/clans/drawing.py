"""The map, with the clans beside it and any battle below."""

from collections.abc import Iterator, Sequence

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from turnlog.fronts.clans.words import (
    group_by_id,
    group_name,
    health,
    soldier_name,
    spot,
    tile_name,
)
from turnlog.fronts.front import mark, plain, style
from turnlog.fronts.layout import page, seat_title
from turnlog_domain.games.clans.scenarios.sketch import SIGNS
from turnlog_domain.games.clans.view import BattleView, GroupView, OwnView, TileView, View
from turnlog_domain.kernel.contract.prose import counted

MAP_WIDTH = 59
SIDE_WIDTH = 39
FOG = "░░░░"


def draw(view: View, names: Sequence[str]) -> RenderableType:
    sides = Table.grid(padding=(0, 1))
    sides.add_column(width=MAP_WIDTH, no_wrap=True)
    sides.add_column(max_width=SIDE_WIDTH, overflow="fold")
    sides.add_row(Group(*_map(view)), Group(*_clans(view, names)))
    parts: list[RenderableType] = [_heading(view), sides, *_legend(view)]
    if view.own:
        parts += _faction(view.own)
    if view.battle:
        parts += _battle(view, view.battle)
    return page(parts, MAP_WIDTH + 1 + SIDE_WIDTH)


def _heading(view: View) -> Text:
    heading = Text(f"Turn {view.turn}" + (f" of {view.turns}" if view.turns else ""), "bold")
    if view.phase:
        heading += Text.assemble(": ", _name(view, view.to_move), f", {view.phase.title()} phase")
    return heading


def _name(view: View, seat: int) -> Text:
    return seat_title(seat, view.clans[seat].name)


def _map(view: View) -> Iterator[Text]:
    tiles = {tile.cell: tile for tile in view.board}
    lines = range(view.size)
    yield Text("   " + "".join(f"{column:<4}" for column in lines), "dim")
    for row in lines:
        line = Text.assemble((f"{row:>2} ", "dim"))
        for column in lines:
            tile = tiles.get((row, column))
            line += _tile(view, tile) if tile else Text(FOG, "dim")
        yield line


def _tile(view: View, tile: TileView) -> Text:
    """One tile in four characters: two for its site and owner, and two for the group on it."""
    sign = SIGNS[tile.kind].lower() if tile.level == 1 else SIGNS[tile.kind]
    if tile.owner is None:
        drawn = Text.assemble(f"{sign} ")
    else:
        drawn = Text.assemble((sign + mark(tile.owner), style(tile.owner)))
    groups = [group for group in view.groups if group.cell == tile.cell]
    if not groups:
        return drawn + "  "
    seat, soldiers = groups[0].seat, sum(len(each.soldiers) for each in groups if not each.team)
    count = "t" if not soldiers else str(soldiers) if soldiers < 10 else "+"
    return drawn + Text(mark(seat) + count, f"reverse {style(seat)}")


def _clans(view: View, names: Sequence[str]) -> Iterator[Text]:
    for seat, clan in enumerate(view.clans):
        player = "" if names[seat] == clan.name else f" ({names[seat]})"
        yield Text.assemble(_name(view, seat), plain(player))
        if seat in view.out:
            yield Text("  is out", "dim")
            continue
        yield plain(f"  {clan.faction or 'No faction'}, {counted(view.scores[seat], 'point')}")
        yield Text(
            f"  gold {clan.gold}, mines {clan.mines}, seats {clan.soldiers}/{clan.inn_seats}"
        )
        yield from (_group(group) for group in view.groups if group.seat == seat)


def _group(group: GroupView) -> Text:
    notes = [f"{sum(soldier.hp for soldier in group.soldiers)} HP"]
    if not group.team:
        notes.insert(0, f"{len(group.soldiers)}/{group.places or '-'}")
    if group.took_gold:
        notes.append("took gold")
    if group.steps:
        notes.append(f"{group.steps}→")
    return Text(f"  {group_name(group)} at {spot(group.cell)}: {', '.join(notes)}")


def _legend(view: View) -> Iterator[Text]:
    """Explains the signs that are on the map now."""
    shown = {tile.kind: tile.level for tile in view.board}
    signs = [
        f"{sign.lower() if shown[kind] else sign} {tile_name(kind)}"
        for kind, sign in SIGNS.items()
        if kind in shown
    ]
    if any(shown.values()):
        signs.append("an upgraded building is in capitals")
    yield Text(", ".join([f"{FOG[0]} unknown", *signs]), "dim")
    groups = f"{mark(0)}t miner team, {mark(0)}3 three soldiers"
    yield Text(f"{groups}, 2→ two steps left. Tiles go by row,column.", "dim")


def _faction(own: OwnView) -> Iterator[Text]:
    yield Text(f"Your income is {own.income} gold a turn.")
    for title, traits in (("Advantages", own.advantages), ("Drawbacks", own.drawbacks)):
        if traits:
            yield Text(f"{title}: {'; '.join(traits)}.")


def _battle(view: View, battle: BattleView) -> Iterator[RenderableType]:
    yield Text(f"\nBattle at {spot(battle.cell)}, round {battle.round} of {battle.rounds}", "bold")
    faces = {face.kind: face for face in view.catalogue.soldiers}
    order = {fighter.id: place for place, fighter in enumerate(battle.queue)}
    for role, number in (("attacks", battle.attacker), ("defends", battle.defender)):
        group = group_by_id(view, number)
        yield Text.assemble(_name(view, group.seat), f" {role} with {group_name(group)}")
        for soldier in group.soldiers:
            cue = "▶" if order.get(soldier.id) == 0 else "·" if soldier.id in order else " "
            stance = "guards" if soldier.id in battle.guarding else ""
            stats = f"{soldier_name(soldier):<16}{health(soldier):>6} HP {stance:<7}"
            yield Text.assemble(f" {cue} {stats}", (faces[soldier.kind].text, "dim"))
    yield Text("▶ acts now  · has yet to act", "dim")
