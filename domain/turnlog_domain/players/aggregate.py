"""A player: the fold of their log. `decider` decides what is added to it."""

from collections.abc import Iterable
from typing import Any, ClassVar

from msgspec import field

from turnlog_domain.aggregates import Journal
from turnlog_domain.aggregates.effects import Restrict
from turnlog_domain.aggregates.journal import JournalCommit
from turnlog_domain.kernel import Fold, Record
from turnlog_domain.kernel.contract.progression import OwnedCard
from turnlog_domain.players import events, quota
from turnlog_domain.players.commands import FOREVER
from turnlog_domain.players.events import Terms

PLAYER = "player/"

fold = Fold["Player"]()


def stream_of(player: str) -> str:
    return PLAYER + player


class OpenSeek(Record):
    terms: Terms
    since: int
    until: int
    claimed: str | None = None
    """The match that it is held for, while the other seeks are being claimed."""


class Cards(Record):
    """A player's collection in one game."""

    owned: dict[str, OwnedCard]
    decks: dict[str, tuple[str, ...]]
    experience: int = 0


class Player(Journal):
    fold: ClassVar = fold

    named_at: int = 0
    """The version that gave the present name, or 0 if there is none."""
    seeks: dict[int, OpenSeek] = field(default_factory=dict)
    seeks_opened: int = 0
    quota_until: int = 0
    """The time up to which the player's quota of writes is used."""
    matches: dict[str, events.MatchFound] = field(default_factory=dict)
    """The player's unfinished matches from pairing."""
    collections: dict[str, Cards] = field(default_factory=dict)
    rewards: dict[str, events.RewardGranted | None] = field(default_factory=dict)
    """By match, oldest first. None for a match that was voided."""
    ban: events.PlayerBanned | None = None
    """The latest ban, unless it was lifted. It may have run out."""
    revoked_at: int = 0

    @property
    def restriction(self) -> Restrict:
        return Restrict((self.ban.until or FOREVER) if self.ban else 0, self.revoked_at)

    def apply(self, commits: Iterable[JournalCommit[Any]]) -> None:
        for commit in commits:
            super().apply([commit])
            if not any(isinstance(each, events.SeekRenewed) for each in commit.events):
                kind = commit.command.partition(" ")[0]
                self.quota_until = quota.after_write(self.id, self.quota_until, kind, commit.at)


@fold.on(events.PlayerNamed)
def player_named(player: Player, event: events.PlayerNamed) -> None:
    player.named_at = player.version


@fold.on(events.PlayerErased)
def player_erased(player: Player, event: events.PlayerErased) -> None:
    player.named_at = 0


@fold.on(events.PlayerBanned)
def player_banned(player: Player, event: events.PlayerBanned) -> None:
    player.ban = event


@fold.on(events.PlayerUnbanned)
def player_unbanned(player: Player, event: events.PlayerUnbanned) -> None:
    player.ban = None


@fold.on(events.TokensRevoked)
def tokens_revoked(player: Player, event: events.TokensRevoked) -> None:
    player.revoked_at = max(player.revoked_at, event.at)


@fold.on(events.SeekOpened)
def seek_opened(player: Player, event: events.SeekOpened) -> None:
    player.seeks[event.seek] = OpenSeek(event.terms, event.since, event.until)
    player.seeks_opened = event.seek


@fold.on(events.SeekRenewed)
def seek_renewed(player: Player, event: events.SeekRenewed) -> None:
    player.seeks[event.seek].until = event.until


@fold.on(events.SeekClaimed)
def seek_claimed(player: Player, event: events.SeekClaimed) -> None:
    player.seeks[event.seek].claimed = event.match


@fold.on(events.SeekClosed)
def seek_closed(player: Player, event: events.SeekClosed) -> None:
    del player.seeks[event.seek]


@fold.on(events.MatchFound)
def match_found(player: Player, event: events.MatchFound) -> None:
    player.matches[event.match] = event


@fold.on(events.MatchLeft)
def match_left(player: Player, event: events.MatchLeft) -> None:
    del player.matches[event.match]


@fold.on(events.CollectionStarted)
def collection_started(player: Player, event: events.CollectionStarted) -> None:
    owned = {card["id"]: card for card in event.starter.cards}
    player.collections[event.game] = Cards(owned, dict(event.starter.decks))


@fold.on(events.DeckChanged)
def deck_changed(player: Player, event: events.DeckChanged) -> None:
    player.collections[event.game].decks[event.mode] = event.cards


fold.ignore(events.ListSaved, events.ListDeleted)  # The lists are in the player's notes.


@fold.on(events.RewardGranted)
def reward_granted(player: Player, event: events.RewardGranted) -> None:
    player.rewards[event.match], cards = event, player.collections[event.game]
    cards.experience += event.reward.experience
    cards.owned.update((card["id"], card) for card in event.reward.cards)


@fold.on(events.RewardRevoked)
def reward_revoked(player: Player, event: events.RewardRevoked) -> None:
    if granted := player.rewards.get(event.match):
        cards = player.collections[granted.game]
        cards.experience -= granted.reward.experience
        for card in granted.reward.cards:
            del cards.owned[card["id"]]
    player.rewards[event.match] = None
