"""The magic phase: a cast, and the enemy's one try to dispel it (H12, H33)."""

from collections.abc import Iterator, Sequence

from turnlog_domain.games.hexwar import events
from turnlog_domain.games.hexwar.board.hexes import gap
from turnlog_domain.games.hexwar.commands import Cast, Decline, Dispel
from turnlog_domain.games.hexwar.rules import effects, turn
from turnlog_domain.games.hexwar.state import Squad, State
from turnlog_domain.games.hexwar.tasks import Casting
from turnlog_domain.kernel import Automatic, Command, Question, Refusal, Table, illegal


class MagicPhase(turn.PhaseQuestion):
    prompt = "Choose a caster, a spell and its target, or end the magic phase."

    def actions(self, state: State) -> Iterator[Command]:
        for squad in turn.ready(state):
            for name in state.profile(squad).spells:
                spell = state.content.spells[name]
                for target in effects.targets(state, spell):
                    if gap(squad.hexes, target.hexes) <= spell.range:
                        yield Cast(squad.id, name, target.id)

    def objection(self, state: State, seat: int, command: Command) -> Refusal | None:
        if not isinstance(command, Cast):
            return None
        if refusal := turn.unready(state, command.squad):
            spent = command.squad in (each.id for each in state.on_field(seat) if each.acted)
            return illegal("H12", "A unit casts at most one spell a turn.") if spent else refusal
        squad = state.squads[command.squad]
        if command.spell not in state.profile(squad).spells:
            return illegal("H12", f"Squad {squad.id} does not know that spell.")
        spell = state.content.spells[command.spell]
        if refusal := effects.unfit(state, spell, command.target):
            return refusal
        if gap(squad.hexes, state.squads[command.target].hexes) > spell.range:
            return illegal("H33", f"Squad {command.target} is beyond the range of {spell.range}.")
        return None

    def act(self, table: Table[State], command: Command) -> None:
        assert isinstance(command, Cast)
        dice, need = _two_dice(table), table.state.content.spells[command.spell].number
        cast = (command.squad, command.spell, command.target)
        table.emit(events.SpellCast(*cast, dice, need, sum(dice) >= need))


class OfferDispel(Question[State]):
    rule = "H12"
    prompt = "Choose a squad in range to try a dispel, or let the spell through."

    def asked(self, state: State) -> Sequence[int]:
        return (1 - state.active,)

    def options(self, state: State, seat: int) -> Sequence[Command]:
        return [*(Dispel(squad.id) for squad in dispellers(state)), Decline()]

    def answer(self, table: Table[State], seat: int, command: Command) -> None:
        if isinstance(command, Dispel):
            dice, need = _two_dice(table), table.state.doing(Casting).total + 1
            table.emit(events.DispelTried(command.squad, dice, need, sum(dice) >= need))
            if sum(dice) >= need:
                return
        TakeEffect().run(table)


class TakeEffect(Automatic[State]):
    def run(self, table: Table[State]) -> None:
        state = table.state
        task = state.doing(Casting)
        table.emit(events.SpellTookEffect(task.spell, task.target))
        effects.apply(table, state.content.spells[task.spell], state.squads[task.target])


def dispellers(state: State) -> list[Squad]:
    caster = state.squads[state.doing(Casting).squad]
    return [
        squad
        for squad in state.on_field(1 - caster.seat)
        if (reach := state.profile(squad).dispel)
        and (state.rulings.dispels_every_spell or not squad.acted)
        and gap(squad.hexes, caster.hexes) <= reach
    ]


def _two_dice(table: Table[State]) -> tuple[int, int]:
    return table.dice.roll(), table.dice.roll()
