"""A primary match-up: the seats add cards to the pair in turn, then it is settled (S15 to S17)."""

from collections.abc import Sequence

from turnlog_domain.games.shields import events
from turnlog_domain.games.shields.board import SEATS
from turnlog_domain.games.shields.commands import AddRanged, Pass, PlayCard
from turnlog_domain.games.shields.content.cards import PREY, Bribe, Creature, Effect, Spell, Terrain
from turnlog_domain.games.shields.state import State
from turnlog_domain.kernel import Automatic, Command, Question, Table, known


def is_open(state: State) -> bool:
    """The window stays open until both seats pass in a row."""
    return known(state.battle).passes < len(SEATS)


class Window(Question[State]):
    rule = "S17"
    prompt = "Add a ranged attacker, play a bribe, spell or item, or pass."

    def asked(self, state: State) -> Sequence[int]:
        return (known(state.battle).to_act,)

    def options(self, state: State, seat: int) -> Sequence[Command]:
        options: list[Command] = [Pass()]
        is_contested = contested(state)
        if is_contested:
            waiting = dict.fromkeys(known(state.battle).sides[seat].waiting)
            options += (AddRanged(c) for c in waiting if state.content.creatures[c].ranged)
        for name in dict.fromkeys(state.players[seat].hand):
            card = state.content.cards[name]
            tempts = isinstance(card, Bribe) and card.taste in likes(state, 1 - seat)
            if tempts or (is_contested and isinstance(card, Spell)):
                options.append(PlayCard(name))
        return options

    def answer(self, table: Table[State], seat: int, command: Command) -> None:
        match command:
            case AddRanged(card):
                table.emit(events.RangedAdded(seat, card))
            case PlayCard(card):
                table.emit(events.CardPlayed(seat, card))
                if isinstance(table.state.content.cards[card], Bribe):
                    table.emit(events.CreatureBribed(1 - seat, front(table.state, 1 - seat).name))
            case _:
                table.emit(events.SeatPassed(seat))


class Settle(Automatic[State]):
    def run(self, table: Table[State]) -> None:
        table.emit(settled(table.state))


def settled(state: State) -> events.MatchUpSettled:
    """How the present match-up comes out if nothing more is added."""
    pair = [front(state, seat) for seat in SEATS]
    names = tuple(creature.name for creature in pair)
    if not contested(state):
        return events.MatchUpSettled("bribe", names, (0, 0), (False, False), (0, 0))
    effects = [_effects(state, seat) for seat in SEATS]
    strengths = tuple(_strength(state, seat, effects) for seat in SEATS)
    does = [{effect.do for effect in each} for each in effects]
    destroyed = tuple("destroy" in does[1 - seat] and "protect" not in does[seat] for seat in SEATS)
    pressures = (pair[1].number, pair[0].number)
    if any(destroyed):
        return events.MatchUpSettled("text", names, strengths, destroyed, pressures)
    weaker = tuple(strengths[seat] < strengths[1 - seat] for seat in SEATS)
    return events.MatchUpSettled("strength", names, strengths, weaker, pressures)


def front(state: State, seat: int) -> Creature:
    side = known(state.battle).sides[seat]
    return state.content.creatures[side.line[side.front].card]


def _standing(state: State, seat: int) -> bool:
    side = known(state.battle).sides[seat]
    return side.line[side.front].fate == "standing"


def contested(state: State) -> bool:
    """Whether the pair will be compared, which it is not after a bribe (S31)."""
    return _standing(state, 0) and _standing(state, 1)


def likes(state: State, seat: int) -> Sequence[str]:
    """The bribes that the seat's creature in the present pair would take."""
    return front(state, seat).likes if _standing(state, seat) else ()


def _effects(state: State, seat: int) -> list[Effect]:
    """The effects that apply now, from the creature's text and its seat's spells and items."""
    battle, enemy = known(state.battle), front(state, 1 - seat)
    effects = [] if state.options.beginner else list(front(state, seat).text)
    for name in battle.sides[seat].aid:
        if isinstance(card := state.content.cards[name], Spell):
            effects += card.text
    role = "attacking" if seat == battle.attacker else "defending"
    return [
        effect
        for effect in effects
        if effect.against in (None, enemy.nature)
        and effect.when in (None, role)
        and (effect.up_to is None or enemy.number <= effect.up_to)
    ]


def _strength(state: State, seat: int, effects: Sequence[Sequence[Effect]]) -> int:
    """The strength of the seat's creature in this match-up, with all that modifies it (S29)."""
    battle, cards = known(state.battle), state.content.cards
    creature = front(state, seat)
    total = creature.number
    if not state.options.beginner and PREY[creature.nature] == front(state, 1 - seat).nature:
        total += creature.bonus
    ground = state.grounds.get(battle.space)
    terrain = (
        cards[ground.card] if ground and ground.owner == seat and not ground.face_down else None
    )
    if isinstance(terrain, Terrain) and terrain.favours in (None, creature.nature):
        total += terrain.bonus
    for name in battle.sides[seat].aid:
        if isinstance(archer := cards[name], Creature):
            total += archer.ranged
    total += sum(effect.by for effect in effects[seat] if effect.do == "boost")
    total -= sum(effect.by for effect in effects[1 - seat] if effect.do == "weaken")
    return max(0, total)
