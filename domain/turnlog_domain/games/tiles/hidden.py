"""What a viewer may not know: other hands, all decks, and other seats' face-down Spies."""

import itertools
from collections.abc import Iterator

from msgspec import structs

from turnlog_domain.games.tiles.content import decks
from turnlog_domain.games.tiles.content.cards import MAX_ROUNDS, Ability, Card
from turnlog_domain.games.tiles.state import State
from turnlog_domain.kernel import Dice, Viewer

UNSEEN = Card(1, (0, 0, 0, 0))
UNSEEN_SPY = Card(1, (0, 0, 0, 0), (Ability("Spy", MAX_ROUNDS),))
"""Blanks that hold a hidden card's place until `redeal` fills them in."""


def redeal(state: State, viewer: Viewer, dice: Dice) -> None:
    for seat, player in enumerate(state.players):
        fresh = _stand_ins(state, seat, dice)
        player.deck = [next(fresh) for _ in player.deck]
        if seat == viewer:
            continue
        player.level = dice.roll(len(state.content.pack.player_levels))
        player.hand = [next(fresh) for _ in player.hand]
        for tile in state.board.values():
            if tile.face_down and tile.played_by == seat:
                tile.card = structs.replace(next(fresh), abilities=UNSEEN_SPY.abilities)


def _stand_ins(state: State, seat: int, dice: Dice) -> Iterator[Card]:
    """An endless supply of cards to stand in for hidden ones, with ids that no dealt card has."""
    content, size, abilities = state.content, state.grid.deck, state.options.abilities
    level = content.pack.usual_player_level
    for number in itertools.count():
        prefix = f"?{seat}.{number}."
        yield from dice.shuffled(decks.generate(content, size, level, abilities, dice, prefix))
