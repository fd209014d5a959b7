"""Each legal command in plain words."""

from turnlog.fronts.shields.words import at, card, route
from turnlog_domain.games.shields import commands
from turnlog_domain.games.shields.board import Space
from turnlog_domain.games.shields.rules.assault import STONE_BOOST
from turnlog_domain.games.shields.view import View
from turnlog_domain.kernel import Command, known


def label(command: Command, view: View) -> str:
    match command:
        case commands.KeepHand():
            return "Keep this hand"
        case commands.Redraw():
            return "Spend a stone on a new hand"
        case commands.TakeBack(space):
            return f"Take the cards on {at(space)} back into your hand"
        case commands.PlaceCard(name, space):
            return f"Place {card(name, view)} on {at(space)}"
        case commands.DiscardCard(name):
            return f"Discard {card(name, view)}"
        case commands.FinishOrganising():
            return "Finish organising"
        case commands.MoveShield(origin, ()):
            return f"Stay on {at(origin)}"
        case commands.MoveShield(origin, path):
            return f"{'Attack' if _has_enemy(view, path[-1]) else 'Move'} {route(origin, path)}"
        case commands.AttackGuardian():
            return "Attack the Guardian"
        case commands.LayTerrain(name, space, face_down=True):
            return f"Spend a stone to lay {card(name, view)} face down on {at(space)}"
        case commands.LayTerrain(name, space):
            return f"Lay {name} on {at(space)}"
        case commands.GiveUpCreature(name, space):
            return f"Give up {card(name, view)} on {at(space)}"
    return _in_assault(command, view) if view.assault else _in_battle(command, view)


def _in_assault(command: Command, view: View) -> str:
    match command:
        case commands.PickCreature(name):
            return f"Send {card(name, view)} against the Guardian"
        case commands.SpendStone():
            return f"Spend a stone for +{STONE_BOOST}"
    return "Spend no stone"


def _in_battle(command: Command, view: View) -> str:
    battle = known(view.battle)
    match command:
        case commands.PickCreature(name) if battle.stage == "command":
            return f"Put {card(name, view)} in command"
        case commands.PickCreature(name):
            return f"Send in {card(name, view)}"
        case commands.AddRanged(name):
            return f"Add {card(name, view)} as a ranged attacker"
        case commands.PlayCard(name):
            return f"Play {name}"
        case commands.AttackSecondary(name, target):
            victim = battle.sides[1 - known(view.seat)].line[target].card
            return f"Set {card(name, view)} on enemy {target + 1}, {card(victim, view)}"
        case commands.Retreat(space):
            return f"Retreat to {at(space)}"
    if battle.stage == "command":
        return "Play no command creature"
    return "Add nothing" if battle.stage == "window" else "Stop attacking, and add up"


def _has_enemy(view: View, space: Space) -> bool:
    stacks = next(place.stacks for place in view.board if place.space == space)
    return any(stack.seat != view.seat for stack in stacks)
