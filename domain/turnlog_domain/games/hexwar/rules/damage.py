"""Rolling an attack, taking its damage, and the emergency heal (H16, H17)."""

from collections.abc import Sequence

from turnlog_domain.games.hexwar import events
from turnlog_domain.games.hexwar.commands import Decline, Heal
from turnlog_domain.games.hexwar.rules.attacks import Combatant
from turnlog_domain.games.hexwar.rules.sequence import Attack
from turnlog_domain.games.hexwar.state import Squad, State
from turnlog_domain.kernel import Command, Question, Table, known


def combatant(state: State, squad: Squad) -> Combatant:
    return Combatant(state.profile(squad), squad.charms, state.field.in_forest(squad.hexes))


def strike(table: Table[State], target: Squad, *attacks: Attack) -> None:
    """Roll the attacks. They land together, as one amount of damage."""
    total = 0
    for attack in attacks:
        rolls, damage = attack.roll(table.dice)
        table.emit(events.AttackRolled(target.id, rolls, damage))
        total += damage
    if total:
        _take(table, target, total)


def _take(table: Table[State], squad: Squad, damage: int) -> None:
    profile = table.state.profile(squad)
    pieces, rest = squad.pieces, squad.wounds + damage
    while pieces and rest >= profile.next_health(pieces):
        rest -= profile.next_health(pieces)
        pieces -= 1
    wounds, left_over = (rest, 0) if pieces else (0, rest)
    table.emit(
        events.DamageTaken(squad.id, damage, squad.pieces - pieces, pieces, wounds, left_over)
    )
    if not pieces and not squad.healed and (profile.emergency_heal or 0) > left_over:
        table.emit(events.HealOffered(squad.id, left_over))


class OfferHeal(Question[State]):
    rule = "H17"
    prompt = "Choose whether the fallen squad takes its emergency heal."

    def asked(self, state: State) -> Sequence[int]:
        return (state.squads[known(state.dying).squad].seat,)

    def options(self, state: State, seat: int) -> Sequence[Command]:
        return (Heal(), Decline())

    def answer(self, table: Table[State], seat: int, command: Command) -> None:
        dying = known(table.state.dying)
        if isinstance(command, Decline):
            table.emit(events.HealDeclined(dying.squad))
            return
        profile = table.state.profile(table.state.squads[dying.squad])
        full = profile.next_health(1)
        health = min(full, known(profile.emergency_heal) - dying.left_over)
        table.emit(events.SquadHealed(dying.squad, health, full - health))
