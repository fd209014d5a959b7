"""What a viewer may not know: decks, and another seat's hand, stacks, picks and face-down cards."""

from msgspec import structs

from turnlog_domain.games.shields.board import CENTRES, SEATS, STRONGHOLDS
from turnlog_domain.games.shields.bot.guesses import Guesser
from turnlog_domain.games.shields.content.cards import Shield
from turnlog_domain.games.shields.rules.organise import HAND_LIMIT
from turnlog_domain.games.shields.state import Screen, Stack, State
from turnlog_domain.kernel import Dice, Viewer


def redeal(state: State, viewer: Viewer, dice: Dice) -> None:
    guess = Guesser(state.content, dice)
    for seat in SEATS:
        player = state.players[seat]
        shown = int(player.top_shown)
        player.deck[shown:] = guess.cards(len(player.deck) - shown)
        if seat == viewer:
            continue
        player.deck_name = dice.pick([None, *state.content.decks])
        player.hand = sorted(guess.cards(len(player.hand)))
        player.unseen = guess.cards(len(player.unseen))
        for space, ground in state.grounds.items():
            if ground.face_down and ground.owner == seat:
                state.grounds[space] = structs.replace(ground, card=guess.card())
        _redeal_creatures(state, seat, guess)
        if player.screen:
            _reorganise(state, seat, player.screen, guess, dice)


def _redeal_creatures(state: State, seat: int, guess: Guesser) -> None:
    battle, assault = state.battle, state.assault
    for space, stack in state.players[seat].stacks.items():
        if battle and battle.space == space:
            side = battle.sides[seat]
            side.waiting = guess.beside([each.card for each in side.line], len(side.waiting))
            side.pick = guess.pick(side, battle.stage) if side.chosen else None
            stack.creatures = sorted(side.survivors())
        elif assault and assault.attacker == seat and space == CENTRES[1 - seat]:
            shown = [*assault.met, assault.facing] if assault.facing else assault.met
            assault.waiting = guess.beside(shown, len(assault.waiting))
            stack.creatures = sorted(shown + assault.waiting)
        elif battle and battle.loser == seat:
            # Being asked where to retreat shows that there is room somewhere, so none may be lost.
            room = state.content.vitality(stack.creatures)
            stack.creatures = guess.creatures(len(stack.creatures), room)
        else:
            stack.creatures = guess.creatures(len(stack.creatures))


def _reorganise(state: State, seat: int, screen: Screen, guess: Guesser, dice: Dice) -> None:
    """Redraw the sizes of the hand and the strongholds too: organising hides even those (S8)."""
    player, cards = state.players[seat], state.content.pack.cards
    shields = [None, *(card.name for card in cards if isinstance(card, Shield))]
    screen.placing, screen.taken_back = dice.pick((False, True)), dice.below(3)
    player.hand = sorted(guess.cards(dice.below(HAND_LIMIT + 1)))
    player.unseen += guess.cards(dice.below(3))
    for space in STRONGHOLDS[seat]:
        player.stacks.pop(space, None)
        is_free = space not in state.players[1 - seat].stacks
        if is_free and state.content.creatures and (count := dice.below(4)):
            player.stacks[space] = Stack(guess.creatures(count), dice.pick(shields))
