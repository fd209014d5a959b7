"""What a seat or a spectator sees. Zones hold names, and `cards` has the face of each."""

from collections.abc import Iterator

from turnlog_domain.games.duel.content.faces import Face
from turnlog_domain.games.duel.content.vocabulary import FieldStats, Stats
from turnlog_domain.games.duel.rules import ending
from turnlog_domain.games.duel.rules.stats import eg_left, field_stats, hp_left
from turnlog_domain.games.duel.state import Action, Bonus, Fighter, Player, State, Verdict
from turnlog_domain.kernel import Data, Viewer


class FighterView(Data, frozen=True):
    id: int
    card: str
    hp: int
    eg: int
    stats: Stats
    """With every bonus counted in. Its `hp` and `eg` are the most that the fighter can have."""
    tapped: bool
    equipment: tuple[str, ...]
    bonuses: tuple[Bonus, ...]


class Side(Data, frozen=True):
    """A seat's zones. `hand` and `secrets` are null for every other viewer."""

    deck_size: int
    shields: int
    hand_size: int
    hand: tuple[str, ...] | None
    energy: tuple[str, ...]
    """The untapped part of the energy zone."""
    tapped: tuple[str, ...]
    field: tuple[FighterView, ...]
    spells: tuple[str, ...]
    face_down: int
    secrets: tuple[str, ...] | None
    sprung: tuple[str, ...]
    terrain: str | None
    graveyard: tuple[str, ...]

    def visible(self) -> Iterator[str]:
        """The name of each card that shows."""
        for zone in (self.hand, self.secrets, self.energy, self.tapped, self.spells, self.sprung):
            yield from zone or ()
        for fighter in self.field:
            yield fighter.card
            yield from fighter.equipment
        if self.terrain:
            yield self.terrain
        yield from self.graveyard


class View(Data, frozen=True):
    viewer: int | None
    turn: int
    to_move: int
    sides: tuple[Side, ...]
    energy_placed: bool
    paid_for: tuple[str | None, ...]
    """This turn's plays. A secret is null for all but the seat that set it (D16)."""
    spare: dict[str, int] | None
    """For the seat to move alone: by type, the most that one more card of it may cost."""
    pending: tuple[Action, ...]
    """The last is the one that a secret may now answer."""
    scores: tuple[int, ...]
    verdict: Verdict | None
    cards: dict[str, Face]


def view(state: State, viewer: Viewer) -> View:
    content, stats = state.content, field_stats(state)
    sides = tuple(_side(each, stats, seat == viewer) for seat, each in enumerate(state.players))
    moving = viewer == state.to_move
    paid_for = tuple(
        name if moving or name not in content.secrets else None for name in state.paid_for
    )
    names = {name for side in sides for name in side.visible()}
    names.update(filter(None, paid_for), (action.card for action in state.pending))
    return View(
        viewer=viewer,
        turn=state.turn,
        to_move=state.to_move,
        sides=sides,
        energy_placed=state.energy_placed,
        paid_for=paid_for,
        spare=_spare(state) if moving else None,
        pending=tuple(state.pending),
        scores=ending.points(state),
        verdict=state.verdict,
        cards={name: content.faces[name] for name in sorted(names)},
    )


def _side(player: Player, stats: FieldStats, own: bool) -> Side:
    return Side(
        deck_size=len(player.deck),
        shields=len(player.shields),
        hand_size=len(player.hand),
        hand=tuple(player.hand) if own else None,
        energy=tuple(player.energy),
        tapped=tuple(player.tapped),
        field=tuple(_fighter(fighter, stats[fighter.id]) for fighter in player.field),
        spells=tuple(player.spells),
        face_down=len(player.secrets),
        secrets=tuple(player.secrets) if own else None,
        sprung=tuple(player.sprung),
        terrain=player.terrain,
        graveyard=tuple(player.graveyard),
    )


def _fighter(fighter: Fighter, stats: Stats) -> FighterView:
    return FighterView(
        id=fighter.id,
        card=fighter.card,
        hp=hp_left(fighter, stats),
        eg=eg_left(fighter, stats),
        stats=stats,
        tapped=fighter.tapped,
        equipment=fighter.equipment,
        bonuses=fighter.bonuses,
    )


def _spare(state: State) -> dict[str, int]:
    purse = state.purse()
    by_type = {name: purse.spare(bit) for name, bit in state.content.type_bits.items()}
    return {name: points for name, points in by_type.items() if points > 0}
