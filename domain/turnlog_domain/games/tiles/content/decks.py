"""Generated decks, and the limits on a seat's own (T2, T3)."""

import functools
from collections import Counter
from collections.abc import Iterator, Sequence

from msgspec import structs

from turnlog_domain.games.tiles.board import SIDES
from turnlog_domain.games.tiles.content import cards
from turnlog_domain.games.tiles.content.pack import SHARES, PlayerLevel, Seat, TilesContent
from turnlog_domain.kernel import Dice, Fault

PREFIXES = "abcd"
"""By seat, the letter that starts the ids which the game gives to cards."""


def generate(
    content: TilesContent, size: int, player_level: int, abilities: bool, dice: Dice, prefix: str
) -> list[cards.Card]:
    """Make a deck for a player level. The cards' ids tell nothing of their shuffled order."""
    shares = content.pack.player_levels[player_level - 1]
    levels = _levels(shares, size, cards.TOP_LEVEL if abilities else cards.SACRIFICE_LEVEL - 1)
    dealt: list[tuple[cards.Ability, ...]] = [()] * size
    if abilities:
        dealt = _deal_abilities(content, levels, size * shares.gifted // SHARES, dice)
    sides = dice.pick_each(list(map(content.sides.__getitem__, levels)))
    return list(map(cards.Card, levels, sides, dealt, _ids(prefix, size)))


@functools.lru_cache(maxsize=256)
def _levels(shares: PlayerLevel, size: int, highest: int) -> tuple[int, ...]:
    ladder = [level for level, count in enumerate(shares.cards, 1) for _ in range(count)]
    rungs = ((2 * index + 1) * SHARES // (2 * size) for index in range(size))
    return tuple(min(ladder[rung], highest) for rung in rungs)


@functools.lru_cache(maxsize=256)
def _ids(prefix: str, count: int) -> tuple[str, ...]:
    return tuple(f"{prefix}{number}" for number in range(1, count + 1))


def _deal_abilities(
    content: TilesContent, levels: Sequence[int], gifted: int, dice: Dice
) -> list[tuple[cards.Ability, ...]]:
    """Abilities come out of a bag that holds each once, so none repeats before all are dealt."""
    top = [index for index, level in enumerate(levels) if level == cards.TOP_LEVEL]
    lower = dice.shuffled(index for index, level in enumerate(levels) if level < cards.TOP_LEVEL)
    bag: list[cards.Kind] = []
    dealt: list[tuple[cards.Ability, ...]] = [()] * len(levels)
    for index in (*top, *top, *lower[:gifted]):
        held = dealt[index]
        while not (fitting := [k for k in bag if all(cards.may_pair(k, a.type) for a in held)]):
            bag += dice.shuffled(cards.KINDS)
        bag.remove(fitting[0])
        dealt[index] = (*held, _ability(content, fitting[0], dice))
    return dealt


def _ability(content: TilesContent, kind: cards.Kind, dice: Dice) -> cards.Ability:
    if kind == "Wall":
        return cards.Ability(kind, sides=tuple(dice.shuffled(SIDES)[: dice.roll(2)]))
    for counted, odds in content.pack.rounds.items():
        if counted == kind:
            return cards.Ability(kind, dice.weighted(range(1, len(odds) + 1), odds))
    return cards.Ability(kind)


def with_ids(deck: Sequence[cards.Card], prefix: str) -> list[cards.Card]:
    """Give an id to each card that came without one."""
    taken = {card.id for card in deck}
    spare = (name for name in _ids(prefix, 2 * len(deck)) if name not in taken)
    return [card if card.id else structs.replace(card, id=next(spare)) for card in deck]


def seat_faults(content: TilesContent, size: int, seat: Seat) -> Iterator[Fault]:
    levels = len(content.pack.player_levels)
    if seat.level is not None and seat.level > levels:
        yield Fault("level", f"player levels run from 1 to {levels} (T3)")
    if seat.deck is None:
        return
    if len(seat.deck) != size:
        yield Fault("deck", f"this mode takes exactly {size} cards, not {len(seat.deck)} (T3)")
    for name, count in Counter(card.id for card in seat.deck if card.id).items():
        if count > 1:
            yield Fault("deck", f"the id {name!r} is used {count} times")
    for index, card in enumerate(seat.deck):
        yield from (fault.under(f"deck[{index}]") for fault in _card_faults(content, card))


def _card_faults(content: TilesContent, card: cards.Card) -> Iterator[Fault]:
    yield from cards.ability_faults(card)
    if not all(1 <= side <= cards.HIGHEST_SIDE for side in card.sides):
        yield Fault("sides", f"printed sides run from 1 to {cards.HIGHEST_SIDE} (T2)")
    least, most = content.pack.bands[card.level - 1]
    if not least <= sum(card.sides) <= most:
        yield Fault("sides", f"at level {card.level} they add up to {least} to {most} (T2)")
    if (len(card.abilities) == 2) != (card.level == cards.TOP_LEVEL):
        yield Fault("abilities", "a level 5 card has two, and a lower card at most one (T2)")
    for ability in card.abilities:
        if ability.rounds is None:
            continue
        if ability.type == "Shadow" and not 1 <= ability.rounds <= cards.MAX_SHADOW_ROUNDS:
            yield Fault("abilities", "a Shadow lasts 1 or 2 rounds (T15)")
        elif not 1 <= ability.rounds <= cards.MAX_ROUNDS:
            yield Fault("abilities", f"a counter starts at 1 to {cards.MAX_ROUNDS} (T14)")
