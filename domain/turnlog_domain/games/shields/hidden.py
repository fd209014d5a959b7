"""What a viewer may not know: decks, and another seat's hand, stacks, picks and face-down cards."""

from msgspec import structs

from turnlog_domain.games.shields.board import CENTRES, SEATS
from turnlog_domain.games.shields.state import State
from turnlog_domain.kernel import Dice, Viewer


def redeal(state: State, viewer: Viewer, dice: Dice) -> None:
    cards = list(state.content.cards)
    for seat in SEATS:
        player = state.players[seat]
        shown = int(player.top_shown)
        player.deck[shown:] = [dice.pick(cards) for _ in player.deck[shown:]]
        if seat == viewer:
            continue
        player.hand = sorted(dice.pick(cards) for _ in player.hand)
        player.unseen = [dice.pick(cards) for _ in player.unseen]
        for space, ground in state.grounds.items():
            if ground.face_down and ground.owner == seat:
                state.grounds[space] = structs.replace(ground, card=dice.pick(cards))
        _redeal_creatures(state, seat, dice)


def _redeal_creatures(state: State, seat: int, dice: Dice) -> None:
    """Each hidden creature gives way to one no stronger, so that S7 still holds."""

    def stand_ins(creatures: list[str]) -> list[str]:
        every = state.content.creatures
        return sorted(
            dice.pick([name for name in every if every[name].number <= every[card].number])
            for card in creatures
        )

    battle, assault = state.battle, state.assault
    for space, stack in state.players[seat].stacks.items():
        if battle and battle.space == space:
            side = battle.sides[seat]
            side.waiting = stand_ins(side.waiting)
            if side.chosen:
                side.pick = dice.pick(side.waiting) if battle.stage == "primary" else None
            if battle.stage != "retreat":
                stack.creatures = sorted(side.waiting + [each.card for each in side.line])
        elif assault and assault.attacker == seat and space == CENTRES[1 - seat]:
            assault.waiting = stand_ins(assault.waiting)
            facing = [assault.facing] if assault.facing else []
            stack.creatures = sorted(assault.waiting + assault.met + facing)
        else:
            stack.creatures = stand_ins(stack.creatures)
