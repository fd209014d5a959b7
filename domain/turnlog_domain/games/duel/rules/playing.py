"""Playing a card from the hand (D6 to D8, D15, D16, D18, D19)."""

from turnlog_domain.games.duel import events
from turnlog_domain.games.duel.commands import (
    CastSpell,
    Equip,
    LayTerrain,
    PlayCommand,
    SetSecret,
    Summon,
)
from turnlog_domain.games.duel.content.cards import (
    Card,
    Equipment,
    Hero,
    Monster,
    Secret,
    Spell,
    Terrain,
)
from turnlog_domain.games.duel.content.vocabulary import pick_of
from turnlog_domain.games.duel.rules.cascade import cascade
from turnlog_domain.games.duel.rules.targets import picks
from turnlog_domain.games.duel.state import Fighter, State
from turnlog_domain.kernel import Command, Refusal, Table, illegal, known

MAX_SPELLS = 2
MAX_SECRETS = 2

_KINDS: dict[type[PlayCommand], tuple[tuple[type[Card], ...], Refusal]] = {
    Summon: ((Monster, Hero), illegal("D8", "Only a monster or a hero can be summoned.")),
    CastSpell: ((Spell,), illegal("D15", "That card is not a spell.")),
    SetSecret: ((Secret,), illegal("D16", "That card is not a secret.")),
    Equip: ((Equipment,), illegal("D18", "That card is not equipment.")),
    LayTerrain: ((Terrain,), illegal("D19", "That card is not a terrain.")),
}


def options(state: State, seat: int) -> list[Command]:
    player, content = state.players[seat], state.content
    if not player.tapped:
        return []
    purse = state.purse()
    found: list[Command] = []
    for name in dict.fromkeys(player.hand):
        card = content.cards[name]
        if purse.covers(content.costs[name]) and not _no_room(state, seat, card):
            found += _ways_to_play(state, seat, card)
    return found


def objection(state: State, seat: int, command: PlayCommand) -> Refusal | None:
    if command.card not in state.players[seat].hand:
        return illegal("D6", "That card is not in your hand.")
    card = state.content.cards[command.card]
    kinds, wrong_kind = _KINDS[type(command)]
    if not isinstance(card, kinds):
        return wrong_kind
    if refusal := _no_room(state, seat, card) or _unpaid(state, seat, card):
        return refusal
    if isinstance(command, Equip):
        return _cannot_wear(state, seat, state.find(command.target))
    if command not in _ways_to_play(state, seat, card):
        return illegal("D24", f"That is not a target for {card.name}.")
    return None


def answer(table: Table[State], seat: int, command: PlayCommand) -> None:
    state = table.state
    match command:
        case Summon(card):
            table.emit(events.SummonDeclared(seat, card))
        case CastSpell(card, target):
            table.emit(events.SpellCast(seat, card, state.who(target)))
        case SetSecret(card):
            table.emit(events.SecretSet(seat, card))
        case Equip(card, wearer):
            with cascade(table):
                table.emit(events.EquipmentAttached(seat, card, known(state.who(wearer))))
        case LayTerrain(card):
            with cascade(table):
                table.emit(events.TerrainLaid(seat, card, state.players[seat].terrain))


def _ways_to_play(state: State, seat: int, card: Card) -> list[Command]:
    match card:
        case Monster() | Hero():
            return [Summon(card.name)]
        case Spell():
            return [CastSpell(card.name, n) for n in picks(state, seat, pick_of(card.effects))]
        case Secret():
            return [SetSecret(card.name)]
        case Equipment():
            field = state.players[seat].field
            return [Equip(card.name, f.id) for f in field if not _cannot_wear(state, seat, f)]
        case Terrain():
            return [LayTerrain(card.name)]


def _no_room(state: State, seat: int, card: Card) -> Refusal | None:
    player, room = state.players[seat], state.rulings.most_fighters
    match card:
        case Hero() if any(_is_hero(state, fighter) for fighter in player.field):
            return illegal("D19", "You already have a hero on the field.")
        case Monster() | Hero() if room and len(player.field) >= room:
            return illegal("D8", f"Your field holds at most {room} monsters and heroes.")
        case Spell() if len(player.spells) >= MAX_SPELLS:
            return illegal("D15", f"You may cast at most {MAX_SPELLS} spells a turn.")
        case Secret() if len(player.secrets) + len(player.sprung) >= MAX_SECRETS:
            return illegal("D16", f"You already have {MAX_SECRETS} secrets on the field.")
    return None


def _unpaid(state: State, seat: int, card: Card) -> Refusal | None:
    content = state.content
    spare = state.purse().spare(content.costs[card.name].types)
    if card.cost <= spare:
        return None
    tapped = sum(content.cards[name].value for name in state.players[seat].tapped)
    unspent = tapped - sum(content.cards[name].cost for name in state.paid_for)
    costs = f"{card.name} costs {card.cost}"
    if card.cost > unspent:
        return illegal("D6", f"{costs}, and your tapped energy has {unspent} left.")
    types = " or ".join(card.types)
    return illegal("D7", f"{costs}, and your tapped energy has {spare} left for {types} cards.")


def _cannot_wear(state: State, seat: int, fighter: Fighter | None) -> Refusal | None:
    if fighter is None or fighter.seat != seat or _is_hero(state, fighter):
        return illegal("D21", "Equipment goes on one of your own monsters, never on a hero.")
    if (most := state.rulings.most_equipment) and len(fighter.equipment) >= most:
        return illegal("D18", f"A monster wears at most {most} pieces of equipment.")
    return None


def _is_hero(state: State, fighter: Fighter) -> bool:
    return isinstance(state.content.cards[fighter.card], Hero)
