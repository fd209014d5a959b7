"""The reaction window, in which a secret may answer the last action declared (D17, D20)."""

from collections.abc import Sequence

from turnlog_domain.games.duel import events
from turnlog_domain.games.duel.commands import Pass, SpringSecret
from turnlog_domain.games.duel.content.cards import Secret
from turnlog_domain.games.duel.content.vocabulary import targets_of
from turnlog_domain.games.duel.state import Action, State
from turnlog_domain.kernel import Command, Question, Refusal, Table, illegal


def is_open(state: State) -> bool:
    """Whether the opponent is asked to react. Any face-down secret will do, so nothing is told."""
    return state.answerable and bool(state.players[1 - state.pending[-1].seat].secrets)


class React(Question[State]):
    rule = "D17"
    prompt = "Spring a secret before your opponent's action resolves, or pass."

    def asked(self, state: State) -> Sequence[int]:
        return (1 - state.pending[-1].seat,)

    def options(self, state: State, seat: int) -> Sequence[Command]:
        held = dict.fromkeys(state.players[seat].secrets)
        secrets = (state.content.secrets[name] for name in held)
        return [Pass(), *(SpringSecret(each.name) for each in secrets if _fits(state, each))]

    def objection(self, state: State, seat: int, command: Command) -> Refusal | None:
        if not isinstance(command, SpringSecret):
            return None
        if command.card not in state.players[seat].secrets:
            return illegal("D16", "You have no face-down secret of that name.")
        if not _fits(state, state.content.secrets[command.card]):
            return illegal("D20", f"{command.card} does not answer this action.")
        return None

    def answer(self, table: Table[State], seat: int, command: Command) -> None:
        if isinstance(command, SpringSecret):
            table.emit(events.SecretSprung(seat, command.card))
        else:
            table.emit(events.ReactionPassed(seat))


def _fits(state: State, secret: Secret) -> bool:
    action = state.pending[-1]
    if action.target is None and "defender" in targets_of(secret.effects):
        return False
    return (
        _is_attack(state, action) if secret.answers == "attack" else secret.answers == action.kind
    )


def _is_attack(state: State, action: Action) -> bool:
    """A physical or magical move is an attack as well as a move (D10)."""
    if action.kind != "move":
        return action.kind == "attack"
    move = state.content.fighters[action.card].move(action.move)
    return move is not None and move.attacks
