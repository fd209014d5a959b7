"""Each legal command in plain words, with the odds of an attack."""

from turnlog.fronts.hexwar import prospect
from turnlog.fronts.hexwar.words import called
from turnlog_domain.games.hexwar import commands, tasks
from turnlog_domain.games.hexwar.view import View
from turnlog_domain.kernel import Command, known


def label(command: Command, view: View) -> str:
    match command:
        case commands.Deploy(to):
            return f"Deploy {called(view, known(view.task).squad)} at {to}"
        case commands.UseSkill(skill, target):
            return f"Use {skill} on {called(view, target)}"
        case commands.SelectSquad(squad):
            return f"Move {called(view, squad)}"
        case commands.Withdraw(squad):
            return f"Withdraw {called(view, squad)} (a test of 4+)"
        case commands.Walk(to):
            in_place = view.task and view.squads[view.task.squad].lead == to
            return f"Turn on {to}" if in_place else f"Walk to {to}"
        case commands.Run(to):
            return f"Run to {to}"
        case commands.Charge(to, target):
            odds = prospect.of_charge(view, known(view.task).squad, target)
            return (
                f"Charge {called(view, target)}, ending at {to} (each piece that strikes: {odds})"
            )
        case commands.Face(facing):
            return f"Face {facing}, on {' '.join(view.footprints.get(facing, ()))}"
        case commands.Hold():
            return "Hold this position"
        case commands.Engage():
            return "Engage"
        case commands.CounterCharge():
            return "Test the counter-charge"
        case commands.Shoot(squad, target):
            odds = prospect.of_shot(view, squad, target)
            return f"Shoot with {called(view, squad)} at {called(view, target)} ({odds})"
        case commands.Fight(squad, target):
            odds = prospect.of_melee(view, squad, target)
            return f"Fight with {called(view, squad)} against {called(view, target)} ({odds})"
        case commands.StepTo(to, facing):
            return f"Step to {to}, facing {facing}"
        case commands.Heal():
            return "Take the emergency heal"
        case commands.Cast(squad, spell, target):
            return f"Cast {spell} with {called(view, squad)} on {called(view, target)}"
        case commands.Dispel(squad):
            return f"Try to dispel with {called(view, squad)}"
        case commands.Decline():
            return _declining(view)
        case commands.EndPhase():
            return f"End the {view.phase} phase"
    raise ValueError(f"{type(command).__name__} is not a command of hexwar")


def _declining(view: View) -> str:
    if view.dying:
        return "Let the squad fall"
    match view.task:
        case tasks.Landing():
            return "Stay in the air, out of the engagement"
        case tasks.Charging():
            return "Take the charge"
    return "Let the spell through"
