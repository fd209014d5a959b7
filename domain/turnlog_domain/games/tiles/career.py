"""A player's collection, and what they earn (T33 to T36)."""

from collections.abc import Sequence
from typing import Any

import msgspec

from turnlog_domain.games.tiles.board import GRIDS
from turnlog_domain.games.tiles.content import decks
from turnlog_domain.games.tiles.content.cards import Card
from turnlog_domain.games.tiles.content.pack import SHARES, Options, Seat, TilesContent
from turnlog_domain.games.tiles.rules import ending
from turnlog_domain.games.tiles.state import State
from turnlog_domain.kernel import Dice, Outcome, Progression, Reward, Starter, known
from turnlog_domain.kernel.contract.progression import OwnedCard


class Career(Progression[State]):
    def starter(self, content: TilesContent) -> Starter:
        """T33: everyone starts with the same cards, and each deck takes them evenly by level."""
        size = max(grid.deck for grid in GRIDS.values())
        cards = decks.generate(content, size, 1, True, Dice(b"starter"), "s")
        ids = {
            str(mode): tuple(
                cards[(2 * n + 1) * size // (2 * grid.deck)].id for n in range(grid.deck)
            )
            for mode, grid in GRIDS.items()
        }
        return Starter(tuple(map(_plain, cards)), ids)

    def thresholds(self, content: TilesContent) -> Sequence[int]:
        return known(content.pack.career).thresholds

    def bot_matches_a_day(self, content: TilesContent) -> int:
        return known(content.pack.career).bot_matches_a_day

    def mode(self, options: Options) -> str:
        return options.mode

    def brings(self, deck: Sequence[OwnedCard] | None, level: int) -> dict[str, Any]:
        return {"level": level} if deck is None else {"deck": list(deck), "level": level}

    def facing(self, collections: Sequence[Seat], brought: Seat) -> Seat:
        """T33: a generated deck of the lowest level at the table, whatever else it brought."""
        level = min(each.level or 1 for each in collections)
        return Seat(min(level, brought.level or level))

    def reward(
        self, state: State, outcome: Outcome, seat: int, brought: Seat, dice: Dice
    ) -> Reward | None:
        career, has_won = state.content.pack.career, seat in outcome.winners
        if career is None or brought.deck is None or not _is_played_out(state, seat, has_won):
            return None
        if not has_won:
            return Reward(career.experience)
        card = dice.pick(decks.generate(state.content, SHARES, brought.level or 1, True, dice, ""))
        return Reward(career.experience + career.winners_experience, (_plain(card),))


def _is_played_out(state: State, seat: int, has_won: bool) -> bool:
    """T34: half the board is covered, and the seat stayed to the game's own end, or won."""
    half_covered = 2 * len(state.board) >= len(GRIDS[state.options.mode].cells)
    ran_its_course = ending.reason(state) is not None and seat not in state.retired
    return half_covered and (ran_its_course or has_won)


def _plain(card: Card) -> OwnedCard:
    return msgspec.json.decode(msgspec.json.encode(card), type=OwnedCard)
