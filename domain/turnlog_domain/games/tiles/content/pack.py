"""The pack, the match's options and what a seat brings."""

import itertools
from collections.abc import Iterator
from functools import cached_property
from typing import Annotated

from msgspec import Meta

from turnlog_domain.games.tiles.board import Mode, Sides
from turnlog_domain.games.tiles.content.cards import (
    COUNTED,
    HIGHEST_SIDE,
    MAX_ROUNDS,
    MAX_SHADOW_ROUNDS,
    Card,
    Counted,
)
from turnlog_domain.kernel import Content, Data, Fault, Setup

SHARES = 20

Share = Annotated[int, Meta(ge=0, le=SHARES)]
Total = Annotated[int, Meta(ge=4, le=4 * HIGHEST_SIDE)]
Band = tuple[Total, Total]


class Options(Data, frozen=True):
    mode: Mode = "3x4"
    abilities: bool = True
    walls: Annotated[int, Meta(ge=0)] | None = None


class Seat(Data, frozen=True):
    level: Annotated[int, Meta(ge=1)] | None = None
    deck: Annotated[tuple[Card, ...], Meta(max_length=100)] | None = None


class PlayerLevel(Data, frozen=True):
    cards: tuple[Share, Share, Share, Share, Share]
    gifted: Share


class Career(Data, frozen=True):
    experience: Annotated[int, Meta(ge=0)]
    winners_experience: Annotated[int, Meta(ge=0)]
    thresholds: tuple[Annotated[int, Meta(ge=1)], ...]
    bot_matches_a_day: Annotated[int, Meta(ge=0)]


class Pack(Data, frozen=True):
    bands: tuple[Band, Band, Band, Band, Band]
    usual_player_level: Annotated[int, Meta(ge=1)]
    rounds: dict[Counted, Annotated[tuple[Share, ...], Meta(min_length=1, max_length=MAX_ROUNDS)]]
    player_levels: tuple[PlayerLevel, ...]
    career: Career | None = None


class TilesContent(Content):
    shape = Pack

    def __init__(self, pack: Pack) -> None:
        self.pack = pack

    @cached_property
    def sides(self) -> dict[int, list[Sides]]:
        """For each card level, every set of sides that its band allows."""
        values = range(1, HIGHEST_SIDE + 1)
        every = list(itertools.product(values, values, values, values))
        return {
            level: [sides for sides in every if least <= sum(sides) <= most]
            for level, (least, most) in enumerate(self.pack.bands, 1)
        }

    def faults(self) -> Iterator[Fault]:
        pack = self.pack
        for index, (least, most) in enumerate(pack.bands):
            if least > most:
                yield Fault(f"bands[{index}]", "a band runs upwards (T2)")
        if pack.usual_player_level > len(pack.player_levels):
            yield Fault("usual_player_level", "there is no such entry in `player_levels`")
        steps = list(pack.career.thresholds) if pack.career else []
        if steps != sorted(set(steps)) or len(steps) >= max(1, len(pack.player_levels)):
            yield Fault("career.thresholds", "they rise, one for each player level after the first")
        odds = {str(kind): weights for kind, weights in pack.rounds.items()}
        for kind in COUNTED:
            if not any(odds.get(kind, ())):
                yield Fault(f"rounds.{kind}", "needs odds above 0")
        if len(odds.get("Shadow", ())) > MAX_SHADOW_ROUNDS:
            yield Fault("rounds.Shadow", "a Shadow lasts 1 or 2 rounds (T15)")
        for index, level in enumerate(pack.player_levels):
            if sum(level.cards) != SHARES:
                yield Fault(f"player_levels[{index}].cards", f"must add up to {SHARES}")


TilesSetup = Setup[TilesContent, Options]
