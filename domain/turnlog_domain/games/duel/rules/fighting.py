"""Declaring a normal attack or a move (D4, D9, D10, D14)."""

from turnlog_domain.games.duel import events
from turnlog_domain.games.duel.commands import Attack, FightCommand, UseMove
from turnlog_domain.games.duel.content.cards import Move
from turnlog_domain.games.duel.content.vocabulary import pick_of
from turnlog_domain.games.duel.rules.stats import eg_left, field_stats
from turnlog_domain.games.duel.rules.targets import picks
from turnlog_domain.games.duel.state import State
from turnlog_domain.kernel import Command, Refusal, Table, illegal, known


def options(state: State, seat: int) -> list[Command]:
    ready = [fighter for fighter in state.players[seat].field if not fighter.tapped]
    if not ready:
        return []
    stats, foes = field_stats(state), _foes(state, seat)
    found: list[Command] = []
    for fighter in ready:
        found += [Attack(fighter.id, foe) for foe in foes]
        eg = eg_left(fighter, stats[fighter.id])
        for move in state.content.fighters[fighter.card].moves:
            if _affords(eg, move):
                aims = foes if move.attacks else picks(state, seat, pick_of(move.effects))
                found += [UseMove(fighter.id, move.name, aim) for aim in aims]
    return found


def objection(state: State, seat: int, command: FightCommand) -> Refusal | None:
    fighter = state.find(command.fighter)
    if fighter is None or fighter.seat != seat:
        return illegal("D10", "That is not one of your monsters or heroes.")
    if fighter.tapped:
        return illegal("D10", f"{fighter.card} is tapped, and can do nothing more this turn.")
    if isinstance(command, Attack):
        return _cannot_attack(state, seat, command.target)
    move = state.content.fighters[fighter.card].move(command.move)
    if move is None:
        return illegal("D9", f"{fighter.card} has no move of that name.")
    if not _affords(eg := eg_left(fighter, field_stats(state)[fighter.id]), move):
        needs = max(1, move.cost)
        return illegal("D9", f"{move.name} needs {needs} EG, and {fighter.card} has {eg}.")
    if move.attacks:
        return _cannot_attack(state, seat, command.target)
    if command.target not in picks(state, seat, pick_of(move.effects)):
        return illegal("D24", f"That is not a target for {move.name}.")
    return None


def answer(table: Table[State], command: FightCommand) -> None:
    state = table.state
    actor, target = known(state.who(command.fighter)), state.who(command.target)
    if isinstance(command, Attack):
        table.emit(events.AttackDeclared(actor, target))
    else:
        move = known(state.content.fighters[actor.card].move(command.move))
        table.emit(events.MoveUsed(actor, move.name, move.cost, target))


def _affords(eg: int, move: Move) -> bool:
    """At 0 EG not even a free move can be used (D9)."""
    return eg > 0 and eg >= move.cost


def _foes(state: State, seat: int) -> list[int | None]:
    """What the seat may attack. None stands for the shields, or the seat behind them."""
    if state.turn == 1 and not state.rulings.first_turn_attacks:
        return []
    return picks(state, seat, "enemy") or [None]


def _cannot_attack(state: State, seat: int, target: int | None) -> Refusal | None:
    foes = _foes(state, seat)
    if target in foes:
        return None
    if not foes:
        return illegal("D4", "The first seat makes no attack on its first turn.")
    if target is None:
        return illegal("D14", "Your opponent still has a monster or a hero on the field.")
    return illegal("D10", "That is not an enemy monster or hero.")
