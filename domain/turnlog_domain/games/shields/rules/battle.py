"""A battle's secret picks, secondary attacks and totals (S13 to S15, S18, S19)."""

from collections.abc import Sequence

from turnlog_domain.games.shields import events
from turnlog_domain.games.shields.board import SEATS
from turnlog_domain.games.shields.commands import AttackSecondary, Pass, PickCreature
from turnlog_domain.games.shields.state import Battle, State
from turnlog_domain.kernel import Automatic, Command, Question, Table, known


def yet_to_pick(state: State) -> list[int]:
    sides = known(state.battle).sides
    return [seat for seat in SEATS if not sides[seat].chosen]


def a_combat_hand_is_empty(state: State) -> bool:
    sides = known(state.battle).sides
    return not (sides[0].waiting and sides[1].waiting)


class SecretPick(Question[State]):
    """Both seats choose at once, and neither choice shows until both are made."""

    def asked(self, state: State) -> Sequence[int]:
        return yet_to_pick(state)

    def answer(self, table: Table[State], seat: int, command: Command) -> None:
        card = command.card if isinstance(command, PickCreature) else None
        table.emit(events.CreaturePicked(seat, card))


class PickCommander(SecretPick):
    rule = "S14"
    prompt = "Pick a command creature in secret, or pass."

    def options(self, state: State, seat: int) -> Sequence[Command]:
        waiting = dict.fromkeys(known(state.battle).sides[seat].waiting)
        able = [card for card in waiting if state.content.creatures[card].command is not None]
        return [Pass(), *map(PickCreature, able)]


class ShowCommanders(Automatic[State]):
    def run(self, table: Table[State]) -> None:
        sides, creatures = known(table.state.battle).sides, table.state.content.creatures
        picks = tuple(side.pick for side in sides)
        table.emit(events.CommandersShown(picks))
        for seat, pick in enumerate(picks):
            if pick and (power := creatures[pick].command):
                hit = (card for card in sides[1 - seat].waiting if creatures[card].number <= power)
                table.emit(events.AreaAttackHit(1 - seat, power, tuple(hit)))


class PickPrimary(SecretPick):
    rule = "S15"
    prompt = "Pick a creature from your combat hand for the next match-up, in secret."

    def options(self, state: State, seat: int) -> Sequence[Command]:
        return list(map(PickCreature, dict.fromkeys(known(state.battle).sides[seat].waiting)))


class ShowPair(Automatic[State]):
    def run(self, table: Table[State]) -> None:
        sides = known(table.state.battle).sides
        table.emit(events.PairShown(tuple(known(side.pick) for side in sides)))


class EndPrimaries(Automatic[State]):
    def run(self, table: Table[State]) -> None:
        table.emit(events.PrimariesEnded())


def targets(battle: Battle, seat: int) -> list[int]:
    line = battle.sides[1 - seat].line
    return [place for place, fighter in enumerate(line) if fighter.fate == "standing"]


def able_to_attack(state: State) -> list[int]:
    battle = known(state.battle)
    return [seat for seat in SEATS if battle.sides[seat].waiting and targets(battle, seat)]


class Secondary(Question[State]):
    rule = "S18"
    prompt = "Play a creature against a surviving enemy, or pass to end the battle."

    def asked(self, state: State) -> Sequence[int]:
        return able_to_attack(state)

    def options(self, state: State, seat: int) -> Sequence[Command]:
        battle = known(state.battle)
        cards = dict.fromkeys(battle.sides[seat].waiting)
        return [Pass(), *(AttackSecondary(c, t) for c in cards for t in targets(battle, seat))]

    def answer(self, table: Table[State], seat: int, command: Command) -> None:
        if not isinstance(command, AttackSecondary):
            ShowReserves().run(table)
            return
        cards = table.state.content.cards
        target = known(table.state.battle).sides[1 - seat].line[command.target]
        pressure = target.pressure + cards[command.card].number
        killed = pressure > cards[target.card].number
        table.emit(
            events.SecondaryAttacked(
                seat, command.card, command.target, target.card, pressure, killed
            )
        )


class ShowReserves(Automatic[State]):
    def run(self, table: Table[State]) -> None:
        sides = known(table.state.battle).sides
        table.emit(events.ReservesShown(tuple(tuple(side.waiting) for side in sides)))


class AddUp(Automatic[State]):
    """Gives the battle to the side with more vitality left, and a tie to the defender (S19)."""

    def run(self, table: Table[State]) -> None:
        battle = known(table.state.battle)
        totals = tuple(table.state.content.vitality(side.survivors()) for side in battle.sides)
        attacker, defender = battle.attacker, 1 - battle.attacker
        winner = attacker if totals[attacker] > totals[defender] else defender
        table.emit(events.BattleResolved(battle.space, totals, winner))
