"""How a tiles collection grows over 200 matches: `python -m benchmarks.career`.

Greedy bots play 3x4. Each career is played against an equal, and always fields its best cards.
"""

import math
import statistics

import msgspec

from turnlog import catalog
from turnlog_domain.bots.choose import GreedyBot
from turnlog_domain.bots.selfplay import play_out
from turnlog_domain.kernel import Dice
from turnlog_domain.kernel.match.seating import lay

CAREERS, MATCHES, GAMES_A_PAIR = 5, 200, 8
MAX_SACRIFICES = 6
"""Cards of levels 4 and 5 need a sacrifice, so a deck wants only so many."""

GAME = catalog.game_named("tiles")
SETUP = lay(GAME, catalog.shipped_pack(GAME), None, 2)
THRESHOLDS = GAME.progression.thresholds(SETUP.content)


def seat_of(cards: list[dict], level: int) -> object:
    ranked = sorted(
        cards, key=lambda card: -sum(card["sides"]) - 3 * len(card.get("abilities", ()))
    )
    high, low = ([c for c in ranked if (c["level"] >= 4) == is_high] for is_high in (True, False))
    return msgspec.convert(
        GAME.progression.brings([*high[:MAX_SACRIFICES], *low][:24], level), GAME.seat_type
    )


def career(name: str) -> dict[int, tuple[int, object]]:
    """For each level, the match at which it was reached, and the seat as it was then."""
    cards, experience, reached = list(GAME.progression.starter(SETUP.content).cards), 0, {}
    for number in range(MATCHES):
        level = 1 + sum(experience >= each for each in THRESHOLDS)
        seat, seed = seat_of(cards, level), f"{name} {number}"
        reached.setdefault(level, (number, seat))
        state = play_out(GAME, SETUP, [seat] * 2, [GreedyBot()] * 2, seed)[0].state
        if reward := GAME.progression.reward(
            state, GAME.outcome(state), 0, seat, Dice(seed.encode())
        ):
            experience += reward.experience
            cards += (card | {"id": f"won{number}"} for card in reward.cards)
    return reached


def score(higher: object, lower: object, seed: str, place: int) -> float:
    seats = [higher, lower][:: 1 - 2 * place]
    ranks = GAME.outcome(play_out(GAME, SETUP, seats, [GreedyBot()] * 2, seed)[0].state).ranks
    return (ranks[place] == 1) / ranks.count(1)


if __name__ == "__main__":
    careers = [career(str(number)) for number in range(CAREERS)]
    print("| level | reached at match | its deck against the level below |\n|---|---|---|")
    for level in range(2, len(THRESHOLDS) + 2):
        above = [each[level] for each in careers if level in each]
        below = [each[level - 1][1] for each in careers if level - 1 in each]
        pairs = [(seat, other) for _, seat in above for other in below]
        if scores := [
            score(*pair, f"{level} {n} {k}", (n + k) % 2)
            for n, pair in enumerate(pairs)
            for k in range(GAMES_A_PAIR)
        ]:
            margin = 1.96 * statistics.stdev(scores) / math.sqrt(len(scores))
            at = statistics.median(number for number, _ in above)
            print(
                f"| {level} | {at:.0f} | {statistics.mean(scores):.0%} ± {100 * margin:.0f} |",
                flush=True,
            )
