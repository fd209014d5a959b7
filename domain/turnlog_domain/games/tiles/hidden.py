"""What a viewer may not know: other hands, all decks, and other seats' face-down Spies."""

from msgspec import structs

from turnlog_domain.games.tiles import decks
from turnlog_domain.games.tiles.cards import Ability, Card
from turnlog_domain.games.tiles.state import State
from turnlog_domain.kernel import Dice, Viewer


def redeal(state: State, viewer: Viewer, dice: Dice) -> None:
    for seat, player in enumerate(state.players):
        fresh = iter(stand_ins(state, seat, dice))
        player.deck = [next(fresh) for _ in player.deck]
        if seat == viewer:
            continue
        player.hand = [next(fresh) for _ in player.hand]
        for tile in state.board.values():
            if tile.face_down and tile.played_by == seat:
                tile.card = structs.replace(next(fresh), abilities=(Ability("Spy", 3),))


def stand_ins(state: State, seat: int, dice: Dice) -> list[Card]:
    """A shuffled deck of the usual strength, whose ids match no real card's."""
    level = state.content.pack.usual_player_level
    size, abilities = state.grid.deck, state.options.abilities
    return dice.shuffled(decks.generate(state.content, size, level, abilities, dice, f"?{seat}-"))
