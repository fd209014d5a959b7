"""How each event changes the state."""

from bisect import insort

from turnlog_domain.games.duel import events
from turnlog_domain.games.duel.state import Action, Fighter, Player, State, Verdict, Who
from turnlog_domain.kernel import Fold, known

fold = Fold[State]()
fold.ignore(events.TurnEnded, events.PassiveTriggered, events.PassivesStopped)


@fold.on(events.DeckShuffled)
def deck_shuffled(state: State, event: events.DeckShuffled) -> None:
    state.players[event.seat] = Player(deck=list(event.cards), deck_name=event.ready_deck)


@fold.on(events.ShieldsLaid)
def shields_laid(state: State, event: events.ShieldsLaid) -> None:
    player = state.players[event.seat]
    player.shields += player.deck[: event.count]
    del player.deck[: event.count]


@fold.on(events.CardsDrawn)
def cards_drawn(state: State, event: events.CardsDrawn) -> None:
    player = state.players[event.seat]
    player.hand = sorted([*player.hand, *event.cards])
    del player.deck[: event.count]


@fold.on(events.TurnBegan)
def turn_began(state: State, event: events.TurnBegan) -> None:
    state.to_move, state.turn = event.seat, event.turn
    player = state.players[event.seat]
    player.energy += player.tapped
    player.tapped = []
    for fighter in player.field:
        fighter.tapped = False


@fold.on(events.TurnCleared)
def turn_cleared(state: State, event: events.TurnCleared) -> None:
    state.energy_placed = False
    state.paid_for = []
    for player in state.players:
        player.graveyard += player.spells + player.sprung
        player.spells, player.sprung = [], []
        for fighter in player.field:
            fighter.bonuses = tuple(bonus for bonus in fighter.bonuses if not bonus.this_turn)


@fold.on(events.EnergyPlaced)
def energy_placed(state: State, event: events.EnergyPlaced) -> None:
    player = state.players[event.seat]
    player.hand.remove(event.card)
    player.energy.append(event.card)
    state.energy_placed = True


@fold.on(events.EnergyChannelled)
def energy_channelled(state: State, event: events.EnergyChannelled) -> None:
    player = state.players[event.seat]
    player.energy += event.cards
    del player.deck[: len(event.cards)]


@fold.on(events.EnergyTapped)
def energy_tapped(state: State, event: events.EnergyTapped) -> None:
    player = state.players[event.seat]
    for card in event.cards:
        player.energy.remove(card)
    player.tapped += event.cards


@fold.on(events.SummonDeclared)
def summon_declared(state: State, event: events.SummonDeclared) -> None:
    _play_face_up(state, event)
    _declare(state, Action("summon", event.seat, event.card))


@fold.on(events.SpellCast)
def spell_cast(state: State, event: events.SpellCast) -> None:
    _play_face_up(state, event).spells.append(event.card)
    _declare(state, Action("spell", event.seat, event.card, target=event.target))


@fold.on(events.SecretSet)
def secret_set(state: State, event: events.SecretSet) -> None:
    card = known(event.card)
    insort(_pay_for(state, event.seat, card).secrets, card)


@fold.on(events.EquipmentAttached)
def equipment_attached(state: State, event: events.EquipmentAttached) -> None:
    _play_face_up(state, event)
    _fighter(state, event.wearer).equipment += (event.card,)


@fold.on(events.TerrainLaid)
def terrain_laid(state: State, event: events.TerrainLaid) -> None:
    player = _play_face_up(state, event)
    player.terrain = event.card
    if event.replaced:
        player.graveyard.append(event.replaced)


@fold.on(events.AttackDeclared)
def attack_declared(state: State, event: events.AttackDeclared) -> None:
    actor = event.fighter
    _fighter(state, actor).tapped = True
    _declare(state, Action("attack", actor.seat, actor.card, actor, event.target))


@fold.on(events.MoveUsed)
def move_used(state: State, event: events.MoveUsed) -> None:
    actor, fighter = event.fighter, _fighter(state, event.fighter)
    fighter.tapped = True
    fighter.eg_used += event.cost
    _declare(state, Action("move", actor.seat, actor.card, actor, event.target, event.move))


@fold.on(events.SecretSprung)
def secret_sprung(state: State, event: events.SecretSprung) -> None:
    player = state.players[event.seat]
    player.secrets.remove(event.card)
    player.sprung.append(event.card)
    _count_as_fielded(player, event.card)
    _declare(state, Action("secret", event.seat, event.card))


@fold.on(events.ReactionPassed)
def reaction_passed(state: State, event: events.ReactionPassed) -> None:
    state.answerable = False


@fold.on(events.ActionResolved)
def action_resolved(state: State, event: events.ActionResolved) -> None:
    _close_action(state)


@fold.on(events.ActionLost)
def action_lost(state: State, event: events.ActionLost) -> None:
    _close_action(state)
    if event.action.kind == "summon":
        state.players[event.action.seat].graveyard.append(event.action.card)


@fold.on(events.FighterArrived)
def fighter_arrived(state: State, event: events.FighterArrived) -> None:
    who = event.fighter
    state.players[who.seat].field.append(Fighter(who.id, who.seat, who.card))
    state.arrivals = who.id


@fold.on(events.FighterStruck)
def fighter_struck(state: State, event: events.FighterStruck) -> None:
    _fighter(state, event.fighter).wounds += event.amount


@fold.on(events.FighterDamaged)
def fighter_damaged(state: State, event: events.FighterDamaged) -> None:
    _fighter(state, event.fighter).wounds += event.amount


@fold.on(events.FighterHealed)
def fighter_healed(state: State, event: events.FighterHealed) -> None:
    _fighter(state, event.fighter).wounds -= event.amount


@fold.on(events.FighterRecharged)
def fighter_recharged(state: State, event: events.FighterRecharged) -> None:
    _fighter(state, event.fighter).eg_used -= event.amount


@fold.on(events.FighterDrained)
def fighter_drained(state: State, event: events.FighterDrained) -> None:
    _fighter(state, event.fighter).eg_used += event.amount


@fold.on(events.FighterBoosted)
def fighter_boosted(state: State, event: events.FighterBoosted) -> None:
    _fighter(state, event.fighter).bonuses += (event.bonus,)


@fold.on(events.FighterDestroyed)
def fighter_destroyed(state: State, event: events.FighterDestroyed) -> None:
    _leave_field(state, event.fighter).graveyard += [event.fighter.card, *event.equipment]


@fold.on(events.FighterDismissed)
def fighter_dismissed(state: State, event: events.FighterDismissed) -> None:
    player = _leave_field(state, event.fighter)
    insort(player.hand, event.fighter.card)
    player.graveyard += event.equipment


@fold.on(events.CardDiscarded)
def card_discarded(state: State, event: events.CardDiscarded) -> None:
    player = state.players[event.seat]
    player.hand.remove(event.card)
    player.graveyard.append(event.card)


@fold.on(events.ShieldsDestroyed)
def shields_destroyed(state: State, event: events.ShieldsDestroyed) -> None:
    player = state.players[event.seat]
    player.graveyard += event.cards
    del player.shields[: len(event.cards)]


@fold.on(events.GameDecided)
def game_decided(state: State, event: events.GameDecided) -> None:
    state.verdict = Verdict(event.winner, event.reason)


def _fighter(state: State, who: Who) -> Fighter:
    return known(state.find(who.id))


def _leave_field(state: State, who: Who) -> Player:
    player = state.players[who.seat]
    player.field.remove(_fighter(state, who))
    return player


def _pay_for(state: State, seat: int, card: str) -> Player:
    player = state.players[seat]
    player.hand.remove(card)
    state.paid_for.append(card)
    return player


def _play_face_up(state: State, event: events.CardShown) -> Player:
    player = _pay_for(state, event.seat, event.card)
    _count_as_fielded(player, event.card)
    return player


def _count_as_fielded(player: Player, card: str) -> None:
    if card not in player.fielded:
        player.fielded.append(card)


def _declare(state: State, action: Action) -> None:
    state.pending.append(action)
    state.answerable = True


def _close_action(state: State) -> None:
    state.pending.pop()
    state.answerable = state.rulings.answers_twice and bool(state.pending)
