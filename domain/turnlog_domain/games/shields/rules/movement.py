"""Initiative, and turning and moving shields (S9 to S12)."""

from collections.abc import Iterator, Sequence

from turnlog_domain.games.shields import events
from turnlog_domain.games.shields.board import CENTRES, LANDS, NEIGHBOURS, Space, home_of
from turnlog_domain.games.shields.commands import AttackGuardian, MoveShield
from turnlog_domain.games.shields.state import NO_ROOM, State
from turnlog_domain.kernel import Automatic, Command, Question, Refusal, Table, illegal

_NO_SHIELD = illegal("S10", "You have no unturned shield there.")
_BAD_PATH = illegal("S11", "A shield goes up to two steps, never diagonally, to another space.")
_MUST_STOP = illegal("S11", "A shield stops on bare land, and on anything of the enemy's.")
_ON_FRIEND = illegal("S11", "A shield may pass a friendly shield, but not end on it.")
_NOT_AT_GATE = illegal("S22", "That takes an unturned shield on the enemy's centre stronghold.")


class TurnUpCards(Automatic[State]):
    """Settles the initiative by turning up each deck's top card until the numbers differ (S9)."""

    def run(self, table: Table[State]) -> None:
        state = table.state
        for _ in range(min(len(player.deck) for player in state.players)):
            cards = (state.players[0].deck[0], state.players[1].deck[0])
            first, second = (state.content.cards[card].number for card in cards)
            if first != second:
                table.emit(events.InitiativeWon(int(second > first), cards))
                return
            table.emit(events.InitiativeTied(cards))
        table.emit(events.InitiativeWon(table.dice.below(2), None))


def unturned(state: State, seat: int) -> list[Space]:
    stacks = state.players[seat].stacks
    return sorted(space for space, stack in stacks.items() if stack.shield and not stack.turned)


def mover(state: State) -> int | None:
    """The seat that turns a shield next, if any. Seats alternate while both have one (S10)."""
    return next((s for s in (state.to_move, 1 - state.to_move) if unturned(state, s)), None)


class Move(Question[State]):
    rule = "S10"
    prompt = "Turn one of your shields, moving it up to two steps if you wish."
    objects_to_all = True

    def asked(self, state: State) -> Sequence[int]:
        seat = mover(state)
        return () if seat is None else (seat,)

    def options(self, state: State, seat: int) -> Sequence[Command]:
        origins = unturned(state, seat)
        options: list[Command] = [
            MoveShield(origin, path)
            for origin in origins
            for path in _paths(origin)
            if _blocked(state, seat, origin, path) is None
        ]
        return [*options, AttackGuardian()] if CENTRES[1 - seat] in origins else options

    def objection(self, state: State, seat: int, command: Command) -> Refusal | None:
        match command:
            case MoveShield(origin, path):
                if origin not in unturned(state, seat):
                    return _NO_SHIELD
                return _blocked(state, seat, origin, path) if path in _paths(origin) else _BAD_PATH
            case AttackGuardian():
                return None if CENTRES[1 - seat] in unturned(state, seat) else _NOT_AT_GATE
        return self.not_an_option()

    def answer(self, table: Table[State], seat: int, command: Command) -> None:
        if not isinstance(command, MoveShield):
            table.emit(events.ShieldTurned(seat, CENTRES[1 - seat]))
            table.emit(events.GuardianAttacked(seat))
            return
        origin, path = command.origin, command.path
        table.emit(events.ShieldTurned(seat, origin))
        if path:
            table.emit(events.ShieldMoved(seat, origin, path))
            if path[-1] in table.state.players[1 - seat].stacks:
                table.emit(events.BattleBegan(path[-1], seat, (*path[:-1], origin)))


def _paths(origin: Space) -> Iterator[tuple[Space, ...]]:
    yield ()
    for first in NEIGHBOURS[origin]:
        yield (first,)
        yield from ((first, second) for second in NEIGHBOURS[first] if second != origin)


def _blocked(state: State, seat: int, origin: Space, path: tuple[Space, ...]) -> Refusal | None:
    if not path:
        return None
    if len(path) == 2 and _must_stop(state, seat, path[0]):
        return _MUST_STOP
    if state.shielded(seat, path[-1]):
        return _ON_FRIEND
    vitality = state.content.vitality(state.players[seat].stacks[origin].creatures)
    return None if state.has_room(seat, path[-1], vitality) else NO_ROOM


def _must_stop(state: State, seat: int, space: Space) -> bool:
    if space in state.players[1 - seat].stacks:
        return True
    if space in LANDS:
        return space not in state.grounds or state.grounds[space].owner != seat
    return home_of(space) != seat
