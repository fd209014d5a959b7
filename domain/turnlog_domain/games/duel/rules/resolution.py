"""Resolving the last pending action, once no secret is to answer it (D11 to D15, D17)."""

from turnlog_domain.games.duel import events
from turnlog_domain.games.duel.content.cards import Move
from turnlog_domain.games.duel.content.vocabulary import targets_of
from turnlog_domain.games.duel.rules.cascade import cascade
from turnlog_domain.games.duel.rules.damage import affinity_to, damage
from turnlog_domain.games.duel.rules.effects import carry_out, destroy_fallen
from turnlog_domain.games.duel.rules.stats import field_stats
from turnlog_domain.games.duel.rules.targets import Scope
from turnlog_domain.games.duel.state import Action, State, Who
from turnlog_domain.kernel import Automatic, Table, known


class Resolve(Automatic[State]):
    def run(self, table: Table[State]) -> None:
        state = table.state
        action = state.pending[-1]
        if any(state.has_gone(who) for who in _needed(state, action)):
            table.emit(events.ActionLost(action, "gone"))
            return
        table.emit(events.ActionResolved(action))
        with cascade(table):
            _take_effect(table, action)


def _needed(state: State, action: Action) -> list[Who | None]:
    """The fighters without which the action is lost. A secret needs those that its effects name."""
    if action.kind != "secret":
        return [action.actor, action.target]
    answered, named = state.pending[-2], targets_of(state.content.secrets[action.card].effects)
    return [
        answered.actor if "rival" in named else None,
        answered.target if "defender" in named else None,
    ]


def _take_effect(table: Table[State], action: Action) -> None:
    state, seat, target = table.state, action.seat, action.target
    content = state.content
    match action.kind:
        case "summon":
            table.emit(events.FighterArrived(Who(state.arrivals + 1, seat, action.card)))
        case "spell":
            carry_out(table, content.spells[action.card].effects, Scope(seat, aim=target))
        case "secret":
            answered = state.pending[-1]
            scope = Scope(seat, aim=answered.target, rival=answered.actor)
            carry_out(table, content.secrets[action.card].effects, scope)
        case "attack":
            _attack(table, known(action.actor), target, None)
        case "move":
            move = known(content.fighters[action.card].move(action.move))
            if move.attacks:
                _attack(table, known(action.actor), target, move)
            carry_out(table, move.effects, Scope(seat, action.actor, aim=target, rival=target))


def _attack(table: Table[State], attacker: Who, target: Who | None, move: Move | None) -> None:
    if target is None:
        _breach(table, attacker)
    else:
        table.emit(_blow(table.state, attacker, target, move))
        destroy_fallen(table)


def _blow(state: State, attacker: Who, target: Who, move: Move | None) -> events.FighterStruck:
    stats = field_stats(state)
    ours, theirs = stats[attacker.id], stats[target.id]
    if move is None:
        return events.FighterStruck(target, damage(ours, theirs), attacker, "neutral")
    card = state.content.fighters[target.card]
    affinity = affinity_to(move.element, card.weak, card.resists)
    amount = damage(ours, theirs, move.style, move.power, affinity)
    return events.FighterStruck(target, amount, attacker, affinity)


def _breach(table: Table[State], attacker: Who) -> None:
    """Destroy shields. If there was none left, the attack is direct and wins (D3, D14)."""
    state, defender = table.state, 1 - attacker.seat
    shields = state.players[defender].shields
    if not shields:
        table.emit(events.GameDecided(attacker.seat, "direct_attack"))
    elif cards := tuple(shields[: field_stats(state)[attacker.id]["breach"]]):
        table.emit(events.ShieldsDestroyed(defender, cards, attacker))
