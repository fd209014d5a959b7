"""What a viewer may not know: decks, shields, and the other seat's hand and face-down secrets."""

from turnlog_domain.games.duel.state import State
from turnlog_domain.kernel import Dice, Viewer


def redeal(state: State, viewer: Viewer, dice: Dice) -> None:
    content = state.content
    cards, secrets = list(content.cards), list(content.secrets)
    for seat, player in enumerate(state.players):
        player.deck = [dice.pick(cards) for _ in player.deck]
        player.shields = [dice.pick(cards) for _ in player.shields]
        if seat != viewer:
            player.hand = sorted(dice.pick(cards) for _ in player.hand)
            player.secrets = sorted(dice.pick(secrets) for _ in player.secrets)
            player.deck_name = dice.pick([None, *content.decks])
    if viewer != state.to_move:
        state.paid_for = [
            dice.pick(secrets) if name in content.secrets else name for name in state.paid_for
        ]
