"""Many bot matches with no server, and what they say about balance."""

import functools
import math
import statistics
from collections import Counter
from collections.abc import Callable
from typing import Any

from msgspec import Struct

from turnlog import catalog
from turnlog.tools.parallel import in_parallel
from turnlog_domain.bots.choose import SearchBot
from turnlog_domain.bots.selfplay import play_out
from turnlog_domain.kernel import known, parse
from turnlog_domain.kernel.match.seating import lay
from turnlog_projections.stats import Tally, tally

Z = 1.96
"""The z-score of a 95% confidence interval."""

KINDS = ("bot", "seat", "order", "deck", "faction", "card")


class Plan(Struct, frozen=True):
    game: str
    pack: bytes
    options: dict[str, Any]
    seats: list[dict[str, Any]]
    bots: list[str]
    """Each seat's bot. Bots and what their seats bring move round by one seat for each match."""
    seed: str
    budget: int | None = None
    """For the `search` bot, in place of the game's own."""


class Share(Struct, frozen=True):
    """Wins among decided matches, with Wilson's interval."""

    kind: str
    name: str
    played: int
    won: int
    drawn: int
    share: float | None
    low: float
    high: float


class Balance(Struct, frozen=True):
    game: str
    pack: str
    matches: int
    commands: dict[str, float]
    """Statistics of a match's length, in commands."""
    endings: dict[str, int]
    wins: list[Share]


class Shift(Struct, frozen=True):
    """How a share differs under a second pack, with Newcombe's interval."""

    kind: str
    name: str
    change: float
    low: float
    high: float


def simulate(plan: Plan, matches: int, advance: Callable[[int], None]) -> Balance:
    counts: Tally = Counter()
    lengths = []
    for each in in_parallel(functools.partial(play_one, plan), range(matches)):
        counts.update(each)
        lengths.append(each["match", "", "commits"])
        advance(1)
    named = sorted({key[:2] for key in counts if key[0] not in ("match", "ending")}, key=_order)
    return Balance(
        game=plan.game,
        pack=catalog.stored_pack(catalog.game_named(plan.game), plan.pack).hash,
        matches=matches,
        commands={
            "least": min(lengths),
            "median": statistics.median(lengths),
            "mean": round(statistics.fmean(lengths), 1),
            "most": max(lengths),
        },
        endings={name: n for (kind, name, _), n in sorted(counts.items()) if kind == "ending"},
        wins=[_share(kind, name, counts) for kind, name in named],
    )


def play_one(plan: Plan, number: int) -> Tally:
    game, count = catalog.game_named(plan.game), len(plan.seats)
    setup = lay(game, catalog.stored_pack(game, plan.pack), plan.options, count)
    order = [(seat + number) % count for seat in range(count)]
    names = [plan.bots[each] for each in order]
    bots = [
        SearchBot(plan.budget) if name == "search" else catalog.bot_named(name, game)
        for name in names
    ]
    seats = [parse(plan.seats[each], game.seat_type) for each in order]
    # Each deal is played once from every side, which takes some of the luck out of a comparison.
    alike = len(set(plan.bots)) == 1 and all(seat == plan.seats[0] for seat in plan.seats)
    table, commands = play_out(
        game, setup, seats, bots, f"{plan.seed} {number if alike else number // count}"
    )
    counts = tally(game, table.state, table.outcome(), commands)
    if len(set(names)) > 1:
        for seat, name in enumerate(names):
            for measure in ("played", "won", "drawn"):
                counts["bot", name, measure] += counts["seat", str(seat), measure]
    return counts


def wilson(won: int, trials: int) -> tuple[float, float]:
    if not trials:
        return 0.0, 1.0
    centre = (won + Z * Z / 2) / (trials + Z * Z)
    reach = Z * math.sqrt(won * (trials - won) / trials + Z * Z / 4) / (trials + Z * Z)
    return round(max(0.0, centre - reach), 4), round(min(1.0, centre + reach), 4)


def compare(one: Balance, other: Balance) -> list[Shift]:
    before = {(each.kind, each.name): each for each in one.wins if each.share is not None}
    shifts = []
    for new in other.wins:
        if new.share is not None and (old := before.get((new.kind, new.name))):
            was = known(old.share)
            change = new.share - was
            down = math.hypot(new.share - new.low, old.high - was)
            up = math.hypot(new.high - new.share, was - old.low)
            figures = (round(each, 4) for each in (change, change - down, change + up))
            shifts.append(Shift(new.kind, new.name, *figures))
    return shifts


def _share(kind: str, name: str, counts: Tally) -> Share:
    return share_of(kind, name, *(counts[kind, name, each] for each in ("played", "won", "drawn")))


def share_of(kind: str, name: str, played: int, won: int, drawn: int) -> Share:
    share = round(won / (played - drawn), 4) if played > drawn else None
    return Share(kind, name, played, won, drawn, share, *wilson(won, played - drawn))


def _order(key: tuple[str, str]) -> tuple[int, str, str]:
    return (KINDS.index(key[0]) if key[0] in KINDS else len(KINDS), *key)
