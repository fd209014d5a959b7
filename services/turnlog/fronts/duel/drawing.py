"""Both sides of the table, with the viewer's own nearest, and then the viewer's hand."""

from collections import Counter
from collections.abc import Iterator, Sequence

from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.panel import Panel
from rich.table import Column, Table
from rich.text import Text

from turnlog.fronts.duel import words
from turnlog.fronts.front import mark, plain, style
from turnlog.fronts.layout import page, seat_title
from turnlog_domain.games.duel.content.faces import Face
from turnlog_domain.games.duel.content.vocabulary import Stat, Stats
from turnlog_domain.games.duel.content.wording import STAT_NAMES
from turnlog_domain.games.duel.state import SHIELDS
from turnlog_domain.games.duel.view import FighterView, View
from turnlog_domain.kernel.contract.prose import counted, listed

_NAME_WIDTH = 22
_COMBAT_STATS: tuple[Stat, ...] = ("attack", "defence", "arcane", "wisdom")


def draw(view: View, names: Sequence[str]) -> RenderableType:
    near = view.viewer or 0
    parts: list[RenderableType] = [_heading(view, names)]
    parts += [_side(view, seat, names[seat]) for seat in (1 - near, near)]
    for action in view.pending:
        parts.append(plain(f"Waiting to resolve: {words.action(action)}", "bold yellow"))
    if hand := view.sides[near].hand:
        parts.append(_hand(view, hand))
    return page(parts)


def _heading(view: View, names: Sequence[str]) -> Text:
    seat, verb = (view.verdict.winner, "has won") if view.verdict else (view.to_move, "to play")
    return plain(f"Turn {view.turn}: {mark(seat)} {names[seat]} {verb}", "bold")


def _side(view: View, seat: int, name: str) -> Panel:
    side = view.sides[seat]
    shields = "█" * side.shields + "·" * (SHIELDS - side.shields)
    piles = f"hand {side.hand_size}   deck {side.deck_size}   graveyard {len(side.graveyard)}"
    zones = Table.grid(Column(style="dim", no_wrap=True), Column(), padding=(0, 2))
    zones.add_row("Shields", plain(f"{shields} {side.shields}   {piles}"))
    for title, line in _zones(view, seat):
        zones.add_row(title, plain(line))
    field = [_fighter(view, fighter) for fighter in side.field] or [Text("The field is empty.")]
    heading = seat_title(seat, name)
    return Panel(Group(zones, *field), title=heading, title_align="left", border_style=style(seat))


def _zones(view: View, seat: int) -> Iterator[tuple[str, str]]:
    def explained(card: str) -> str:
        return f"{card}: {view.cards[card].text}"

    side = view.sides[seat]
    yield "Energy", f"untapped {_points(view, side.energy)}; tapped {_points(view, side.tapped)}"
    if view.spare and seat == view.to_move:
        yield "To spend", " or ".join(f"{points} {name}" for name, points in view.spare.items())
    if side.terrain:
        yield "Terrain", explained(side.terrain)
    if side.secrets is None and side.face_down:
        yield "Secrets", f"{counted(side.face_down, 'card')} face down"
    yield from (("Secret", explained(card)) for card in side.secrets or ())
    yield from (("Sprung", explained(card)) for card in side.sprung)
    yield from (("Spell", explained(card)) for card in side.spells)


def _points(view: View, cards: Sequence[str]) -> str:
    points: Counter[str] = Counter()
    for card in cards:
        points[words.types(view.cards[card])] += view.cards[card].value
    return ", ".join(f"{amount} {types}" for types, amount in points.items()) or "none"


def _fighter(view: View, fighter: FighterView) -> RenderableType:
    face, stats = view.cards[fighter.card], fighter.stats
    name = words.fighter(fighter) + (" (tapped)" if fighter.tapped else "")
    numbers = f"HP {fighter.hp}/{stats['hp']}  EG {fighter.eg}/{stats['eg']}  {_stats(stats)}"
    worn = [f"+ {card}: {view.cards[card].text}" for card in fighter.equipment]
    return _entry(name, numbers, [*_abilities(face), *worn])


def _hand(view: View, hand: Sequence[str]) -> Panel:
    entries = []
    for card, count in Counter(hand).items():
        face = view.cards[card]
        numbers = f"cost {face.cost}  value {face.value}"
        if stats := face.stats:
            numbers += f"  HP {stats['hp']}  EG {stats['eg']}  {_stats(stats)}"
        entries.append(_entry(words.copies(card, count), numbers, list(_abilities(face))))
    return Panel(Group(*entries), title="Your hand", title_align="left")


def in_full(face: Face) -> str:
    """All that is printed on a card but its name and its cost."""
    stats = face.stats
    numbers = [f"HP {stats['hp']}  EG {stats['eg']}  {_stats(stats)}"] if stats else []
    return "\n".join([*_abilities(face), *numbers, f"Worth {face.value} as energy."])


def _stats(stats: Stats) -> str:
    return "  ".join(f"{STAT_NAMES[stat]} {stats[stat]}" for stat in _COMBAT_STATS)


def _abilities(face: Face) -> Iterator[str]:
    kind = f"{words.types(face)} {face.kind}"
    affinities = (("weak to", face.weak), ("resists", face.resists))
    nature = [f"{verb} {listed(types)}" for verb, types in affinities if types]
    yield f"{', '.join([kind, *nature])}. {face.text}"
    for move in face.moves:
        yield f"{move.name} ({move.element} {move.style}, {move.cost} EG): {move.text}"


def _entry(name: str, numbers: str, details: Sequence[str]) -> RenderableType:
    heading = Text.assemble(plain(name.ljust(_NAME_WIDTH), "bold"), " ", numbers)
    return Group(heading, *(Padding(plain(line, "dim"), (0, 0, 0, 2)) for line in details))
