"""The position in a terminal: the board between its seats, any fight, and the viewer's cards."""

from collections import Counter
from collections.abc import Iterator, Sequence

from rich import box
from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from turnlog.fronts.front import mark, plain, style
from turnlog.fronts.layout import page, seat_title
from turnlog.fronts.shields.words import at, card, cards
from turnlog_domain.games.shields.board import SEATS
from turnlog_domain.games.shields.rules.ending import TROPHIES_TO_WIN
from turnlog_domain.games.shields.state import Phase, Role, Stage
from turnlog_domain.games.shields.view import (
    AssaultView,
    BattleView,
    SpaceView,
    StackView,
    View,
)
from turnlog_domain.kernel.contract.prose import counted

WIDTH = 97

_PHASES: dict[Phase, str] = {
    "redraw": "opening hands",
    "draw": "drawing",
    "organise": "organising",
    "initiative": "initiative",
    "move": "moving and fighting",
    "terrain": "settling terrain",
}
_STAGES: dict[Stage, str] = {
    "command": "each side may pick a command creature in secret",
    "primary": "each side picks a creature in secret",
    "window": "each side may add to the match-up",
    "secondary": "creatures left over may attack survivors",
    "total": "the survivors are added up",
    "retreat": "the loser retreats",
}
_ROLES: dict[Role, str] = {
    "command": "in command",
    "primary": "matched",
    "ranged": "ranged",
    "secondary": "secondary",
    "unplayed": "unplayed",
}


def draw(view: View, names: Sequence[str]) -> RenderableType:
    return page(_parts(view, names), WIDTH)


def _parts(view: View, names: Sequence[str]) -> Iterator[RenderableType]:
    yield plain(f"Round {view.round} of {view.last_round}: {_PHASES[view.phase]}", "bold")
    yield plain(
        "Win with all six lands, five enemy shields, or the enemy Guardian's defeat.", "dim"
    )
    yield _seat(view, 0, names[0])
    yield _board(view)
    yield _seat(view, 1, names[1])
    if view.battle:
        yield _battle(view, view.battle, names)
    if view.assault:
        yield _assault(view, view.assault, names)
    yield from _card_list("In play", view, _in_play(view))
    yield from _card_list("Your hand", view, Counter(view.hand))


def _seat(view: View, seat: int, name: str) -> Text:
    player = view.players[seat]
    guardian = player.guardian
    top = f" ({player.top} on top)" if player.top else ""
    standing = (
        f"{counted(view.scores[seat], 'land')}, trophies {len(player.trophies)}/{TROPHIES_TO_WIN},"
        f" {counted(player.stones, 'stone')}, hand {player.hand}, deck {player.deck}{top}"
    )
    return _lines(
        seat_title(seat, f"{name}: ") + plain(standing, "not bold"),
        plain(f"  {guardian.name}, vitality {guardian.vitality}. {guardian.text}", "dim"),
    )


def _board(view: View) -> Table:
    table = _grid(3, show_header=False, show_lines=True)
    for row in range(4):
        table.add_row(*(_space(view, place) for place in view.board if place.space[0] == row))
    return table


def _space(view: View, place: SpaceView) -> Text:
    what: str = place.kind
    if ground := place.terrain:
        what = f"{'face-down card' if ground.face_down else ground.card} {mark(ground.owner)}"
    elif place.kind == "stronghold" and place.space[1] == 1:
        what = "Guardian's stronghold"
    heading = plain(f"{mark(place.owner)} {at(place.space)} {what}", f"dim {style(place.owner)}")
    return _lines(heading, *(_stack(view, stack) for stack in place.stacks), least=2)


def _stack(view: View, stack: StackView) -> Text:
    cover = "no shield" if not stack.shield else "turned shield" if stack.turned else "shield"
    heading = seat_title(stack.seat, f"{counted(stack.count, 'creature')}, {cover}")
    if not stack.creatures:
        return heading
    creatures = f"{stack.vitality}: {cards(stack.creatures, view)}"
    return _lines(heading, plain(creatures, style(stack.seat)))


def _battle(view: View, battle: BattleView, names: Sequence[str]) -> RenderableType:
    table = _grid(2, show_header=True, show_lines=False)
    for seat, column in zip(SEATS, table.columns, strict=True):
        role = "attacking" if seat == battle.attacker else "defending"
        column.header = plain(f"{mark(seat)} {names[seat]}, {role}", style(seat))
    table.add_row(*(_lines(*_side(view, battle, seat)) for seat in SEATS))
    return Group(plain(f"Battle on {at(battle.space)}: {_STAGES[battle.stage]}", "bold"), table)


def _side(view: View, battle: BattleView, seat: int) -> Iterator[Text]:
    side = battle.sides[seat]
    for place, fighter in enumerate(side.line):
        entry = f"{place + 1}. {card(fighter.card, view)}"
        if fighter.fate != "standing":
            yield plain(f"{entry}, {fighter.fate}", "dim")
        elif battle.strengths and place == side.front:
            aid = f", with {', '.join(side.aid)}" if side.aid else ""
            yield plain(f"{entry}, fighting at {battle.strengths[seat]}{aid}", "bold")
        else:
            pressed = f", {fighter.pressure} against it" if fighter.pressure else ""
            yield plain(f"{entry}, {_ROLES[fighter.role]}{pressed}")
    if side.count:
        yield plain(f"Not shown: {cards(side.waiting, view) if side.waiting else side.count}")
    if side.chosen:
        yield plain(f"Has picked {side.pick}" if side.pick else "Has chosen", "italic")


def _assault(view: View, assault: AssaultView, names: Sequence[str]) -> Text:
    guardian = view.players[1 - assault.attacker].guardian
    facing = card(assault.facing, view) if assault.facing else "nobody yet"
    return _lines(
        plain(f"{names[assault.attacker]} attacks {guardian.name}", "bold"),
        plain(f"It falls to more than {guardian.vitality + assault.boost} vitality in all."),
        plain(f"Met: {cards(assault.met, view)}. Facing: {facing}. To come: {assault.count}."),
    )


def _in_play(view: View) -> dict[str, int]:
    """The cards whose text bears on the viewer's choice: in a battle, those on its space alone."""
    names: list[str] = []
    for place in view.board:
        if view.battle is None or place.space == view.battle.space:
            if place.terrain and place.terrain.card and not place.terrain.face_down:
                names.append(place.terrain.card)
            names += (name for stack in place.stacks for name in stack.creatures or ())
    for side in view.battle.sides if view.battle else ():
        names += (*(each.card for each in side.line if each.fate == "standing"), *side.aid)
    return dict.fromkeys(names, 1)


def _card_list(title: str, view: View, copies: dict[str, int]) -> Iterator[RenderableType]:
    if not copies:
        return
    table = Table(box=None, show_header=False)
    faces = sorted((view.cards[name] for name in copies), key=lambda f: (f.kind, -f.number))
    for face in faces:
        name = f"{face.name} ×{copies[face.name]}" if copies[face.name] > 1 else face.name
        kind = f"{face.nature} {face.number}" if face.nature else face.kind
        table.add_row(plain(name), plain(kind, "dim"), plain(face.text))
    yield plain(title, "bold")
    yield table


def _grid(columns: int, *, show_header: bool, show_lines: bool) -> Table:
    table = Table(box=box.ROUNDED, expand=True, show_header=show_header, show_lines=show_lines)
    for _ in range(columns):
        table.add_column(ratio=1, overflow="fold")
    return table


def _lines(*lines: Text, least: int = 0) -> Text:
    return Text("\n").join([*lines, *[Text()] * (least - len(lines))])
