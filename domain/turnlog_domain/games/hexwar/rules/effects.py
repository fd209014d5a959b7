"""What spells and command skills do, and to whom (H30)."""

from turnlog_domain.games.hexwar import events
from turnlog_domain.games.hexwar.content import profiles
from turnlog_domain.games.hexwar.rules import attacks
from turnlog_domain.games.hexwar.rules.damage import combatant, strike
from turnlog_domain.games.hexwar.state import Squad, State
from turnlog_domain.kernel import Refusal, Table, illegal

_WRONG_SIDE = illegal("H30", "Harm is for enemies, and help for friends.")
_UNHURT = illegal("H30", "That squad has no wounded piece.")
_CHARMED = illegal("H30", "That squad is under this effect already.")


def unfit(state: State, power: profiles.Spell | profiles.Skill, number: int) -> Refusal | None:
    """Why the seat whose turn it is may not aim this at a squad."""
    target = state.standing(number)
    if target is None:
        return illegal("H30", f"There is no squad {number} on the field.")
    if profiles.is_hostile(power.effect) == (target.seat == state.active):
        return _WRONG_SIDE
    if isinstance(power.effect, profiles.Mend) and not target.wounds:
        return _UNHURT
    if target.charms and any(charm.name == power.name for charm in target.charms):
        return _CHARMED
    return None


def targets(state: State, power: profiles.Spell | profiles.Skill) -> list[Squad]:
    seat = 1 - state.active if profiles.is_hostile(power.effect) else state.active
    return [squad for squad in state.on_field(seat) if not unfit(state, power, squad.id)]


def apply(table: Table[State], power: profiles.Spell | profiles.Skill, target: Squad) -> None:
    match effect := power.effect:
        case profiles.Blast():
            strike(table, target, attacks.blast(effect, combatant(table.state, target)))
        case profiles.Mend():
            table.emit(events.SquadMended(target.id, min(effect.health, target.wounds)))
        case profiles.Boost():
            charm = profiles.Charm(power.name, effect.stat, effect.by, effect.turns)
            table.emit(events.CharmLaid(target.id, charm))
