"""Settling terrain, both seats at once (S23, S24)."""

from collections.abc import Sequence

from turnlog_domain.games.shields import events
from turnlog_domain.games.shields.board import LANDS, SEATS
from turnlog_domain.games.shields.commands import GiveUpCreature, LayTerrain
from turnlog_domain.games.shields.content.cards import Terrain
from turnlog_domain.games.shields.rules import ending
from turnlog_domain.games.shields.rules.retreat import lose_if_empty
from turnlog_domain.games.shields.state import State
from turnlog_domain.kernel import Automatic, Command, Question, Refusal, Table, illegal

_MUST_LAY = illegal("S23", "You hold terrain, and must lay it.")
_NO_STONE = illegal("S23", "Laying a card face down takes a power stone, and you have none.")
_NOT_UNDER = illegal("S24", "Give up a creature from under a shield of yours on bare land.")


class BeginTerrain(Automatic[State]):
    def run(self, table: Table[State]) -> None:
        state = table.state
        held = [[space for space in LANDS if state.shielded(seat, space)] for seat in SEATS]
        for seat in SEATS:
            for space in held[seat]:
                if space in state.grounds and state.grounds[space].owner != seat:
                    table.emit(events.TerrainRemoved(space))
        bare = (tuple(space for space in spaces if space not in state.grounds) for spaces in held)
        table.emit(events.TerrainPhaseBegan(tuple(bare)))


class SettleLands(Question[State]):
    rule = "S23"
    prompt = "Put terrain under each shield on bare land. With none, give up a creature there."

    def asked(self, state: State) -> Sequence[int]:
        return [seat for seat in SEATS if state.bare[seat]]

    def options(self, state: State, seat: int) -> Sequence[Command]:
        player, terrains = state.players[seat], _terrains(state, seat)
        options: list[Command] = []
        for space in state.bare[seat]:
            options += (LayTerrain(card, space) for card in terrains)
            if not terrains:
                creatures = dict.fromkeys(player.stacks[space].creatures)
                options += (GiveUpCreature(card, space) for card in creatures)
            if player.stones:
                options += (LayTerrain(card, space, True) for card in dict.fromkeys(player.hand))
        return options

    def objection(self, state: State, seat: int, command: Command) -> Refusal | None:
        match command:
            case GiveUpCreature() if _terrains(state, seat):
                return _MUST_LAY
            case GiveUpCreature() if command not in self.options(state, seat):
                return _NOT_UNDER
            case LayTerrain(face_down=True) if not state.players[seat].stones:
                return _NO_STONE
        return None

    def answer(self, table: Table[State], seat: int, command: Command) -> None:
        match command:
            case LayTerrain(card, space, face_down):
                if face_down:
                    table.emit(events.StoneSpent(seat))
                table.emit(events.TerrainLaid(seat, space, card, face_down))
            case GiveUpCreature(card, space):
                table.emit(events.CreatureGivenUp(seat, space, card))


class EndRound(Automatic[State]):
    """Ends the round. Emptied shields are lost only now, so the order of answers is moot (S34)."""

    def run(self, table: Table[State]) -> None:
        for seat in SEATS:
            for space in sorted(table.state.players[seat].stacks):
                lose_if_empty(table, seat, space)
        ending.count_trophies(table, on_a_tie=None)
        if table.state.verdict is None:
            ending.close_round(table)


def _terrains(state: State, seat: int) -> list[str]:
    hand = dict.fromkeys(state.players[seat].hand)
    return [card for card in hand if isinstance(state.content.cards[card], Terrain)]
