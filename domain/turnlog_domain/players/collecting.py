"""A player's collections. What is particular to a game comes from its `Progression`."""

import bisect
import hashlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import msgspec

from turnlog_domain.kernel import Content, Dice, Event, Game, Refusal, Reward, known, unknown
from turnlog_domain.kernel.contract.progression import OwnedCard
from turnlog_domain.kernel.log.canonical import canonical
from turnlog_domain.kernel.match.aggregate import Match
from turnlog_domain.kernel.match.draws import AGREED
from turnlog_domain.kernel.match.guests import is_guest
from turnlog_domain.players import commands, events
from turnlog_domain.players.aggregate import Player
from turnlog_domain.players.pairing import MATCH_PREFIX
from turnlog_domain.players.quota import DAY_MS

PackOf = Callable[[Game[Any]], Content]


def level(player: Player, game: Game[Any], content: Content) -> int:
    cards = player.collections.get(game.name)
    if not (cards and game.progression):
        return 1
    return 1 + bisect.bisect(game.progression.thresholds(content), cards.experience)


def equipment(
    player: Player, game: Game[Any], content: Content, options: Any
) -> dict[str, Any] | None:
    """What the player's seat brings to a match with these options, if they have a collection."""
    if (cards := player.collections.get(game.name)) is None:
        return None
    progression = known(game.progression)
    deck = [cards.owned[card] for card in cards.decks[progression.mode(options)]]
    return progression.brings(deck, level(player, game, content))


def reward_for(match: Match[Any], seat: int) -> Reward | None:
    """What a seat has earned. It follows from the ended match's log alone."""
    lifecycle, progression = match.lifecycle, match.game.progression
    outcome, place = known(lifecycle.outcome), lifecycle.places[seat]
    is_earnest = outcome.ranks and lifecycle.acted and lifecycle.played and not lifecycle.seeded
    if not (progression and is_earnest) or place.bot or place.player not in lifecycle.collectors:
        return None
    if outcome.reason == AGREED:
        return None
    if lifecycle.holder(seat) is not None:  # Neither the leaver nor the newcomer played it through.
        return None
    key = hashlib.sha256(
        b"turnlog reward " + canonical([match.header.secret, lifecycle.entropy, seat])
    )
    brought = msgspec.convert(place.brings or {}, match.game.seat_type)
    reward = progression.reward(known(match.state), outcome, seat, brought, Dice(key.digest()))
    if reward is None:
        return None
    cards = (card | {"id": f"{key.hexdigest()[:10]}.{n}"} for n, card in enumerate(reward.cards, 1))
    return Reward(reward.experience, tuple(cards))


def is_alone(match: Match[Any], seat: int) -> bool:
    """Whether the seat's player may have been the only person there, so the daily limit applies.

    Anyone can make guests, so a guest counts as another person only if pairing chose them.
    """
    places = match.lifecycle.places
    others = [each.player for n, each in enumerate(places) if n != seat and not each.bot]
    is_paired = match.header.match.startswith(MATCH_PREFIX)
    return not any(others) or (not is_paired and any(map(is_guest, others)))


def start(player: Player, games: Iterable[Game[Any]], pack_of: PackOf) -> Iterator[Event]:
    for game in games:
        if game.progression and game.name not in player.collections:
            starter = game.progression.starter(pack_of(game))
            _check_ids(starter.cards, ())
            yield events.CollectionStarted(game.name, starter)


def set_deck(player: Player, command: commands.SetDeck) -> list[Event] | Refusal:
    if (cards := player.collections.get(command.game)) is None:
        return Refusal("forbidden", f"game: this player has no collection in {command.game!r}.")
    if (deck := cards.decks.get(command.mode)) is None:
        return Refusal("invalid_setup", f"mode: {unknown('mode', command.mode, cards.decks)}")
    faults = [
        f"the card {card!r} is not yours" for card in command.cards if card not in cards.owned
    ]
    faults += (
        f"the card {card!r} is listed {n} times"
        for card, n in Counter(command.cards).items()
        if n > 1
    )
    if len(command.cards) != len(deck):
        faults.insert(0, f"this mode takes exactly {len(deck)} cards, not {len(command.cards)}")
    if faults:
        return Refusal("invalid_setup", f"cards: {'; '.join(faults[:20])}")
    if command.cards == deck:
        return []
    return [events.DeckChanged(command.game, command.mode, command.cards)]


def grant(
    player: Player, command: commands.SettleMatch, game: Game[Any] | None, pack_of: PackOf, now: int
) -> list[Event]:
    is_due = command.game in player.collections and command.match not in player.rewards
    if not (command.reward and is_due and game and game.progression):
        return []
    if command.alone and daily_limit(player, game, pack_of(game), now):
        return []
    _check_ids(command.reward.cards, player.collections[game.name].owned)
    return [events.RewardGranted(game.name, command.match, command.reward, command.alone, now)]


def daily_limit(
    player: Player, game: Game[Any], content: Content, now: int
) -> dict[str, int] | None:
    """If the limit has been reached: how many `matches` it allows, and `until` when it holds."""
    most = known(game.progression).bot_matches_a_day(content)
    recent = (each for each in player.rewards.values() if each and each.at > now - DAY_MS)
    times = sorted(each.at for each in recent if each.alone and each.game == game.name)
    if len(times) < most:
        return None
    return {"matches": most, "until": (times[-most] if most else now) + DAY_MS}


def revoke(player: Player, match: str) -> list[Event]:
    """A card that goes is replaced in each deck by the first that the deck does not have."""
    happened: list[Event] = [events.RewardRevoked(match)]
    if granted := player.rewards.get(match):
        cards, going = player.collections[granted.game], {c["id"] for c in granted.reward.cards}
        for mode, deck in cards.decks.items():
            if going.intersection(deck):
                spare = (card for card in cards.owned if card not in going and card not in deck)
                mended = tuple(next(spare) if card in going else card for card in deck)
                happened.append(events.DeckChanged(granted.game, mode, mended))
    return happened


def _check_ids(cards: Sequence[OwnedCard], owned: Iterable[str]) -> None:
    ids = {card["id"] for card in cards if isinstance(card.get("id"), str)}
    if len(ids.difference(owned)) != len(cards):
        raise ValueError("each card needs an id of its own")
