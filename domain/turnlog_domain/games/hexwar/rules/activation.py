"""The activation phase: command skills (H4, H29)."""

from collections.abc import Iterator

from turnlog_domain.games.hexwar import events
from turnlog_domain.games.hexwar.commands import UseSkill
from turnlog_domain.games.hexwar.rules import effects, turn
from turnlog_domain.games.hexwar.state import State
from turnlog_domain.kernel import Command, Refusal, Table, illegal, unknown


class ActivationPhase(turn.PhaseQuestion):
    prompt = "Use a command skill, or end the activation phase."

    def actions(self, state: State) -> Iterator[Command]:
        army = state.armies[state.active]
        for skill in state.content.factions[army.faction].skills:
            if skill.cost <= army.command_points:
                for target in effects.targets(state, skill):
                    yield UseSkill(skill.name, target.id)

    def objection(self, state: State, seat: int, command: Command) -> Refusal | None:
        if not isinstance(command, UseSkill):
            return None
        army = state.armies[seat]
        skills = {skill.name: skill for skill in state.content.factions[army.faction].skills}
        skill = skills.get(command.skill)
        if skill is None:
            return illegal("H29", f"For your faction: {unknown('skill', command.skill, skills)}")
        if skill.cost > army.command_points:
            return illegal(
                "H4", f"{skill.name} costs {skill.cost}; you have {army.command_points}."
            )
        return effects.unfit(state, skill, command.target)

    def act(self, table: Table[State], command: Command) -> None:
        assert isinstance(command, UseSkill)
        state = table.state
        skill = state.content.skills[command.skill]
        table.emit(events.SkillUsed(state.active, skill.name, command.target, skill.cost))
        effects.apply(table, skill, state.squads[command.target])
