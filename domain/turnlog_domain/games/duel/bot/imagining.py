"""A state that fits a seat's view, with the hidden cards guessed."""

from collections.abc import Sequence

from turnlog_domain.games.duel.content.pack import DuelContent, DuelSetup
from turnlog_domain.games.duel.state import Fighter, Player, State
from turnlog_domain.games.duel.view import FighterView, Side, View
from turnlog_domain.kernel import Dice


def imagine(setup: DuelSetup, view: View, seat: int, dice: Dice) -> State:
    content = setup.content
    pools = [_likely_cards(content, side, dice) for side in view.sides]
    secrets = [_secrets_among(content, pool) for pool in pools]
    players = [_player(n, side, pools[n], secrets[n], dice) for n, side in enumerate(view.sides)]
    named = [who for action in view.pending for who in (action.actor, action.target) if who]
    numbers = [who.id for who in named] + [each.id for side in view.sides for each in side.field]
    return State(
        content,
        setup.rules,
        players,
        turn=view.turn,
        to_move=view.to_move,
        energy_placed=view.energy_placed,
        paid_for=[name or dice.pick(secrets[view.to_move]) for name in view.paid_for],
        arrivals=max(numbers, default=0),
        pending=list(view.pending),
        answerable=bool(view.pending),
        verdict=view.verdict,
    )


def _likely_cards(content: DuelContent, side: Side, dice: Dice) -> Sequence[str]:
    """The ready deck that best explains the cards that the side has shown."""
    shown = set(side.visible())
    decks = dice.shuffled(content.decks.values())
    return max(decks, key=lambda deck: len(shown.intersection(deck)))


def _secrets_among(content: DuelContent, pool: Sequence[str]) -> Sequence[str]:
    return [name for name in pool if name in content.secrets] or list(content.secrets)


def _player(
    seat: int, side: Side, pool: Sequence[str], secrets: Sequence[str], dice: Dice
) -> Player:
    def guess(count: int, among: Sequence[str] = pool) -> list[str]:
        return [dice.pick(among) for _ in range(count)]

    return Player(
        deck=guess(side.deck_size),
        shields=guess(side.shields),
        hand=sorted(side.hand or guess(side.hand_size)),
        energy=list(side.energy),
        tapped=list(side.tapped),
        field=[_fighter(seat, fighter) for fighter in side.field],
        spells=list(side.spells),
        secrets=sorted(side.secrets or guess(side.face_down, secrets)),
        sprung=list(side.sprung),
        terrain=side.terrain,
        graveyard=list(side.graveyard),
    )


def _fighter(seat: int, seen: FighterView) -> Fighter:
    return Fighter(
        seen.id,
        seat,
        seen.card,
        wounds=seen.stats["hp"] - seen.hp,
        eg_used=seen.stats["eg"] - seen.eg,
        tapped=seen.tapped,
        equipment=seen.equipment,
        bonuses=seen.bonuses,
    )
