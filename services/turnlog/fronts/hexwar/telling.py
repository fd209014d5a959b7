"""A sentence for each event worth telling, with every die in it.

A squad acts in the past tense, which fits a plural name as well as a singular one.
"""

from collections.abc import Iterable, Sequence

from turnlog.fronts.hexwar.words import called
from turnlog_domain.games.hexwar import events
from turnlog_domain.games.hexwar.view import View
from turnlog_domain.kernel import Event
from turnlog_domain.kernel.contract.prose import counted

_MOVES = {"deploy": "deployed at", "walk": "walked to", "run": "ran to", "step": "stepped to"}


def tell(event: Event, view: View, names: Sequence[str]) -> str | None:
    return (
        _of_the_battle(event, view, names)
        or _of_a_move(event, view)
        or _of_an_attack(event, view)
        or _of_a_spell(event, view)
    )


def _of_the_battle(event: Event, view: View, names: Sequence[str]) -> str | None:
    match event:
        case events.FieldLaid(drawn):
            return f"The field is {drawn.name}."
        case events.ArmyMustered(seat, faction, _, points, squads):
            force = f"{counted(len(squads), 'squad')} of the {faction}"
            return f"{names[seat]} brings {force}, and {counted(points, 'command point')}."
        case events.InitiativeRolled(dice, first):
            rolled = " against ".join(map(_faces, dice))
            result = "level, so both roll again" if first is None else f"{names[first]} goes first"
            return f"Initiative, {rolled}: {result}."
        case events.TurnBegan(number, seat):
            return f"Round {number} of {view.rounds}: the turn of {names[seat]}."
        case events.SkillUsed(seat, skill, target, cost):
            spent = counted(cost, "command point")
            return f"{names[seat]} spends {spent} to use {skill} on {called(view, target)}."
        case events.MoraleTested(squad, dice, need, fled):
            result = counted(fled, "piece flees", "pieces flee") if fled else "all stand"
            return f"Morale of {called(view, squad)}, {need}+ [{_faces(dice)}]: {result}."
        case events.BattleEnded("wiped_out"):
            return "The battle ends, for an army has no piece left."
        case events.BattleEnded():
            return "The last round is over, and the points decide."
    return None


def _of_a_move(event: Event, view: View) -> str | None:
    match event:
        case events.SquadLeftOut(squad):
            return f"There is no room for {called(view, squad)}, which counts as routed."
        case events.SquadMoved(squad, _, _, hexes, int(target)):
            return f"Charge by {called(view, squad)} to {hexes[0]}, at {called(view, target)}."
        case events.SquadMoved(squad, gait, _, hexes):
            return f"{called(view, squad)} {_MOVES[gait]} {hexes[0]}."
        case events.WithdrawalTested(squad, die, passed, allowance):
            result = "passed" if passed else "failed, so no shooting or melee"
            return f"Withdrawal of {called(view, squad)} [{die}]: {result}; movement {allowance}."
        case events.FlierLanded(squad, avoiding):
            return f"{called(view, squad)} {'kept clear of' if avoiding else 'engaged'} the enemy."
    return None


def _of_an_attack(event: Event, view: View) -> str | None:
    match event:
        case events.CounterChargeTested(squad, die, need, passed):
            result = "the charge is stopped" if passed else "failed"
            return f"Counter-charge by {called(view, squad)}, {need}+ [{die}]: {result}."
        case events.ChargeStruck(squad, target, pieces):
            return _blow(view, squad, "crashed into", target, pieces)
        case events.ShotDeclared(squad, target, pieces):
            return _blow(view, squad, "shot at", target, pieces)
        case events.MeleeDeclared(squad, target, pieces):
            return _blow(view, squad, "attacked", target, pieces)
        case events.StruckBack(squad, target, pieces) if pieces:
            return _blow(view, squad, "struck back at", target, pieces)
        case events.AttackRolled(_, rolls, damage):
            stages = (f"{r.stage} {r.need}+ [{_faces(r.faces)}] leaves {r.left}" for r in rolls)
            return f"{'; '.join(stages).capitalize()}: {damage or 'no'} damage."
        case events.DamageTaken(squad, damage, killed, pieces):
            dead = f"{counted(killed, 'piece')} killed, {pieces} left" if killed else "none killed"
            return f"{called(view, squad)} took {damage} damage: {dead if pieces else 'wiped out'}."
        case events.SquadHealed(squad, health):
            return (
                f"An emergency heal: the last piece of {called(view, squad)} has {health} health."
            )
    return None


def _of_a_spell(event: Event, view: View) -> str | None:
    match event:
        case events.SpellCast(squad, spell, target, dice, need, passed):
            cast = f"{called(view, squad)} cast {spell} on {called(view, target)}"
            return f"{cast}, {need}+ [{_faces(dice)}]: {'it holds' if passed else 'it fails'}."
        case events.DispelTried(squad, dice, need, passed):
            result = "the spell is broken" if passed else "failed"
            return f"Dispel by {called(view, squad)}, {need}+ [{_faces(dice)}]: {result}."
        case events.SquadMended(squad, health):
            return f"{called(view, squad)} regained {health} health."
        case events.CharmLaid(squad, charm):
            change = f"{charm.by:+} {charm.stat} for {counted(charm.turns, 'turn')}"
            return f"{charm.name} gives {called(view, squad)} {change}."
    return None


def _blow(view: View, squad: int, verb: str, target: int, pieces: int) -> str:
    return f"{called(view, squad)} {verb} {called(view, target)} with {counted(pieces, 'piece')}."


def _faces(dice: Iterable[int]) -> str:
    return " ".join(map(str, dice))
