"""One soldier's action in a battle, chosen by its seat or by the default tactic (C20, C28, C29)."""

from collections.abc import Sequence

from turnlog_domain.games.clans import events
from turnlog_domain.games.clans.commands import Guard, Heal, Retreat, Strike, UseDefaultTactic
from turnlog_domain.games.clans.rules import factions
from turnlog_domain.games.clans.state import Fighter, Group, Soldier, State
from turnlog_domain.kernel import Automatic, Command, Question, Refusal, Table, illegal, known


class Action:
    """The situation of the soldier that is next to act."""

    __slots__ = ("actor", "battle", "enemy", "own", "state")

    def __init__(self, state: State) -> None:
        self.state = state
        self.battle = known(state.battle)
        self.actor = self.battle.queue[0]
        self.own, self.enemy = state.sides(self.battle, self.actor.seat)

    def targets(self) -> list[Soldier]:
        screen = [soldier for soldier in self.enemy.soldiers if soldier.kind == "warrior"]
        return screen if screen and self.actor.kind != "crossbowman" else self.enemy.soldiers

    def patients(self) -> list[Soldier]:
        if self.actor.kind != "priest":
            return []
        return [soldier for soldier in self.own.soldiers if soldier.hp < soldier.max_hp]

    def by_tactic(self) -> Command:
        if patients := self.patients():
            return Heal(max(patients, key=lambda soldier: soldier.max_hp - soldier.hp).id)
        return Strike(min(self.targets(), key=lambda soldier: soldier.hp).id)

    def perform(self, table: Table[State], command: Command) -> None:
        match command:
            case Strike(target):
                self._strike(table, known(self.enemy.soldier(target)))
            case Heal(target):
                patient = known(self.own.soldier(target))
                hp = min(self.state.content.numbers.priest_healing, patient.max_hp - patient.hp)
                table.emit(events.SoldierHealed(self.actor, _named(self.own, patient), hp))
            case Guard():
                table.emit(events.SoldierGuarded(self.actor))
            case UseDefaultTactic():
                table.emit(events.TacticAdopted(self.actor.seat))

    def _strike(self, table: Table[State], target: Soldier) -> None:
        actor, enemy = self.actor, self.enemy
        damage = self._suffered(target, self._roll_damage(table))
        table.emit(events.SoldierStruck(actor.seat, actor, _named(enemy, target), damage))
        if actor.kind == "engineer":
            for other in enemy.soldiers:
                splash = self._suffered(other, self.state.content.numbers.splash)
                if splash and other is not target:
                    table.emit(events.SoldierSplashed(_named(enemy, other), splash))
        for fallen in [soldier for soldier in enemy.soldiers if soldier.hp <= 0]:
            table.emit(events.SoldierFell(_named(enemy, fallen)))

    def _roll_damage(self, table: Table[State]) -> int:
        content, actor = self.state.content, self.actor
        damage = table.dice.roll(content.pack.soldiers[actor.kind].die)
        damage += factions.damage_bonus(self.state, actor.seat, actor.kind)
        striker = known(self.own.soldier(actor.id))
        if actor.kind == "berserker" and 2 * striker.hp <= striker.max_hp:
            damage += content.numbers.rage
        return max(1, damage)

    def _suffered(self, target: Soldier, damage: int) -> int:
        return damage // 2 if target.id in self.battle.guarding else damage


class ChooseAction(Question[State]):
    rule = "C20"
    prompt = "Choose what your soldier does: strike, guard, or heal if it is a priest."

    def asked(self, state: State) -> Sequence[int]:
        return (known(state.battle).queue[0].seat,)

    def options(self, state: State, seat: int) -> Sequence[Command]:
        action = Action(state)
        return [
            *(Strike(soldier.id) for soldier in action.targets()),
            *(Heal(soldier.id) for soldier in action.patients()),
            Guard(),
            UseDefaultTactic(),
        ]

    def default(self, state: State, seat: int) -> Command:
        return UseDefaultTactic()

    def objection(self, state: State, seat: int, command: Command) -> Refusal | None:
        action = Action(state)
        match command:
            case Retreat():
                return illegal("C21", "Retreat is offered between rounds, to the attacker.")
            case Strike(target) if action.enemy.soldier(target) is None:
                return illegal("C20", f"The enemy has no soldier {target} in this battle.")
            case Strike(target) if action.enemy.soldier(target) not in action.targets():
                return illegal("C28", "Only a crossbowman can strike past the enemy's warriors.")
            case Heal() if action.actor.kind != "priest":
                return illegal("C20", "Only a priest heals.")
            case Heal(target) if action.own.soldier(target) not in action.patients():
                return illegal("C28", "A priest heals a wounded soldier of its own squad.")
        return None

    def answer(self, table: Table[State], seat: int, command: Command) -> None:
        Action(table.state).perform(table, command)


def is_left_to_tactic(state: State) -> bool:
    battle = known(state.battle)
    return bool(battle.queue) and battle.queue[0].seat in battle.on_tactic


class FollowTactic(Automatic[State]):
    def run(self, table: Table[State]) -> None:
        action = Action(table.state)
        action.perform(table, action.by_tactic())


def _named(group: Group, soldier: Soldier) -> Fighter:
    return Fighter(group.seat, soldier.id, soldier.kind)
