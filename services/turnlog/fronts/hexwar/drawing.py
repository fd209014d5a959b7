"""The field, the two armies, and the rules text that bears on the present question."""

from collections.abc import Iterator, Sequence

from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from turnlog.fronts.front import mark, plain, style
from turnlog.fronts.hexwar.words import called, tag
from turnlog.fronts.layout import WIDTH, page, seat_title
from turnlog_domain.games.hexwar import tasks
from turnlog_domain.games.hexwar.board.hexes import Hex, named
from turnlog_domain.games.hexwar.content.profiles import Weapon
from turnlog_domain.games.hexwar.view import SquadView, View
from turnlog_domain.kernel.contract.prose import counted

_MARGIN = 3

_LOOKS = {
    "open": (" · ", "dim"),
    "forest": ("♣ ♣", "green"),
    "sea": ("≈≈≈", "blue"),
    "wall": ("███", ""),
    "crag": ("/^\\", "bold"),
    "hedge": ("===", "yellow"),
    "stakes": ("xxx", "yellow"),
}


def draw(view: View, names: Sequence[str]) -> RenderableType:
    parts = (_heading(view, names), _field(view), _key(view), *_armies(view, names), *_notes(view))
    return page(parts)


def _heading(view: View, names: Sequence[str]) -> Text:
    now = f"{mark(view.active)} {names[view.active]}: {view.phase}"
    when = f"round {view.round} of {view.rounds}" if view.round else "before the battle"
    return plain(f"{view.map.name} · {when} · {'over' if view.ending else now}", "bold")


def _field(view: View) -> Text:
    columns = len(view.map.rows[0])
    pitch = 4 if _MARGIN + 4 * columns + 2 <= WIDTH else 3
    pieces = _pieces(view)
    letters = "".join(f" {named(column, 0)[0]}".ljust(pitch) for column in range(columns))
    field = Text(no_wrap=True, overflow="ellipsis").append(" " * _MARGIN + letters, "dim")
    for row, symbols in enumerate(view.map.rows):
        field.append(f"\n{row + 1:>2} " + " " * (pitch // 2) * (row % 2), "dim")
        for column, symbol in enumerate(symbols):
            sign, look = pieces.get(named(column, row)) or _LOOKS[view.legend[symbol].name]
            field.append(sign.ljust(3), look).append(" " * (pitch - 3))
    return field


def _pieces(view: View) -> dict[Hex, tuple[str, str]]:
    signs = {
        each: (tag(view, squad.id), style(squad.seat) + (" reverse" if each == squad.lead else ""))
        for squad in view.squads
        for each in squad.hexes
    }
    if isinstance(view.task, tasks.Turning):
        signs[view.task.to] = (" ? ", "bold reverse")
    return signs


def _key(view: View) -> Text:
    key = Text()
    for symbol, terrain in view.legend.items():
        if any(symbol in row for row in view.map.rows):
            key.append(*_LOOKS[terrain.name]).append(f" {terrain.name}  ", "dim")
    return key.append("(even rows lie half a hex east)", "dim")


def _armies(view: View, names: Sequence[str]) -> Iterator[RenderableType]:
    for seat, army in enumerate(view.armies):
        won = counted(view.scores[seat], "point")
        standing = f"{won} won, {counted(army.command_points, 'command point')}"
        yield Text()
        yield seat_title(seat, f"{names[seat]}, {army.faction}: {standing}")
        roster = Table(box=None, header_style="dim", pad_edge=False, padding=(0, 1, 0, 0))
        for title in ("", "squad", "at", "pieces", "health", "move", "melee", "shot"):
            roster.add_column(title, no_wrap=True, max_width=20)
        roster.add_column("")
        for squad in view.squads:
            if squad.seat == seat and squad.pieces:
                roster.add_row(
                    plain(tag(view, squad.id), style(seat)), *map(plain, _row(view, squad))
                )
        yield roster


def _row(view: View, squad: SquadView) -> tuple[str, ...]:
    profile = view.profiles[squad.profile].profile
    notes = [f"{charm.by:+} {charm.stat}" for charm in squad.charms]
    if squad.conduct:
        notes.append(squad.conduct)
    if squad.engaged:
        notes.append(f"fights {' '.join(tag(view, each) for each in squad.engaged)}")
    return (
        profile.name,
        squad.lead or "",
        f"{squad.pieces}/{profile.pieces}",
        f"{squad.health}/{squad.health + squad.wounds}",
        str(profile.move),
        _dice(profile.melee),
        f"{_dice(profile.shot)}, range {profile.shot.range}" if profile.shot else "",
        ", ".join(notes),
    )


def _dice(weapon: Weapon) -> str:
    return f"{weapon.attacks} at {weapon.hit}+" if weapon.hit else f"{weapon.attacks} sure"


def _notes(view: View) -> Iterator[Text]:
    notes: list[tuple[str, str]] = []
    if view.ending:
        return
    if in_hand := view.dying or view.task:
        face = view.profiles[view.squads[in_hand.squad].profile]
        notes.append((called(view, in_hand.squad), face.text))
    if view.phase == "activation":
        notes += [(face.skill.name, face.text) for face in view.armies[view.active].skills]
    if view.phase == "magic":
        casters = (each for each in view.squads if each.seat == view.active and each.pieces)
        known = {name for each in casters for name in view.profiles[each.profile].profile.spells}
        notes += [(name, face.text) for name, face in view.spells.items() if name in known]
    if notes:
        yield Text()
    for title, text in notes:
        yield Text.assemble(plain(f"{title}: ", "bold"), plain(text))
