"""A search for the deck or army that does best against a game's ready lists.

A match says little and costs much, so no list is tried for long. A climber starts from each ready
list, plays many variations of it once from each side, and learns from all of them together what
each card and each tag is worth. It then moves to a list that it expects to be better.
"""

import functools
import math
import statistics
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from random import Random
from typing import Any

from msgspec import Struct, structs

from turnlog import catalog
from turnlog.errors import TurnlogError
from turnlog.tools.parallel import in_parallel
from turnlog.tools.simulation import Plan, Share, play_one, share_of
from turnlog_domain.kernel import parse
from turnlog_domain.kernel.match.seating import lay

ROUNDS = 8
"""After every second round, the weaker half of the climbers is dropped."""
PLAY_OFF = 2
"""How many rounds' worth of matches pick among the best climber's lists. Its last may be worse."""
PROPOSALS = 40
"""How many changes are weighed for each one that is made."""
CHANGED = 0.25
"""Roughly what share of a list a variation changes."""
PRIOR = 0.25
"""The variance of a trait's worth before any match, in wins per match for a whole list of it."""
LUCK = 0.125
"""The variance of the mean result of two matches."""

Traits = Mapping[str, float]
"""How much a list has of each name, tag and so on; or what one unit of each is worth."""


class Build(Struct, frozen=True):
    """A list, and the values of the seat's other fields, such as a Guardian."""

    copies: Counter[str]
    others: dict[str, str]


class Strongest(Struct, frozen=True):
    game: str
    pack: str
    seat: dict[str, Any]
    """The best build that was found, as a seat of `CreateMatch` would bring it."""
    wins: list[Share]
    """The build's wins against each ready list, on deals that the search never saw."""


class Workshop:
    """Describes and changes the lists of one game, and keeps them legal."""

    def __init__(self, plan: Plan) -> None:
        self.game = catalog.game_named(plan.game)
        content = catalog.stored_pack(self.game, plan.pack)
        self.setup = lay(self.game, content, plan.options, len(plan.seats))
        roster = self.game.roster(self.setup)
        if roster is None:
            raise TurnlogError(f"{plan.game} declares no decks or armies to optimise")
        if not roster.ready:
            raise TurnlogError("the pack has no ready list for these options to play against")
        self.field, self.ready = roster.field, roster.ready
        self.choices = {name: each for name, each in content.ready().items() if name != self.field}
        self.size = statistics.fmean(map(len, self.ready.values()))
        usual_cost = statistics.fmean(each.cost for each in roster.listings) or 1
        self.traits_of = {
            each.name: {
                f"name {each.name}": 1.0,
                "cost": each.cost / usual_cost,
                "size": 1.0,
                **{f"tag {tag}": 1.0 for tag in each.tags},
            }
            for each in roster.listings
        }

    def seat(self, build: Build) -> dict[str, Any]:
        lines = [f"{count}x {name}" for name, count in sorted(build.copies.items())]
        return {self.field: lines, **build.others}

    def traits(self, build: Build) -> Traits:
        traits: dict[str, float] = defaultdict(float)
        for name, count in build.copies.items():
            for trait, amount in self.traits_of[name].items():
                traits[trait] += amount * count / self.size
        return traits | {f"{name}={value}": CHANGED for name, value in build.others.items()}

    def improved(self, build: Build, worth: Traits, random: Random) -> Build:
        """A legal neighbour of the build that is better, if traits have this worth."""
        value = {
            name: sum(worth[trait] * amount for trait, amount in traits.items())
            for name, traits in self.traits_of.items()
        }
        for field, values in self.choices.items():
            _, best = max((worth[f"{field}={each}"], each) for each in values)
            if self._legal(other := Build(build.copies, build.others | {field: best})):
                build = other
        start, names = build.copies, list(value)
        for _ in range(math.ceil(self.size)):
            swaps = [_swap(build.copies, names, random) for _ in range(PROPOSALS)]
            gains = [(sum(value[name] * by for name, by in each.items()), each) for each in swaps]
            gains.sort(key=lambda each: -each[0])
            better = (Build(build.copies + swap, build.others) for gain, swap in gains if gain > 0)
            build = next(filter(self._legal, better), build)
            if (build.copies - start).total() >= CHANGED * self.size:
                break
        return build

    def _legal(self, build: Build) -> bool:
        brings = parse(self.seat(build), self.game.seat_type)
        return not any(self.game.seat_faults(self.setup, brings))


def _swap(copies: Counter[str], names: Sequence[str], random: Random) -> Counter[str]:
    """Take out some copies of one name, and put in about as many of another."""
    leaving = random.choice(list(copies))
    count = random.randint(1, min(4, copies[leaving]))
    swap = Counter({random.choice(names): count + random.choice((-1, 0, 0, 0, 1))})
    swap[leaving] -= count
    return swap


class Climber:
    """A list, and a normal belief about what each trait would add to its share of wins."""

    def __init__(self, workshop: Workshop, names: Sequence[str], random: Random) -> None:
        self.workshop = workshop
        self.random = random
        self.path = [Build(Counter(names), {})]
        self.results: list[float] = []
        self.mean: dict[str, float] = defaultdict(float)
        self.variance: dict[str, float] = defaultdict(lambda: PRIOR)

    def variation(self) -> Build:
        """The best neighbour under one draw from the beliefs, so that doubts get tested."""
        drawn = defaultdict(
            lambda: self.random.gauss(0, math.sqrt(PRIOR)),
            {k: self.random.gauss(self.mean[k], math.sqrt(v)) for k, v in self.variance.items()},
        )
        return self.workshop.improved(self.path[-1], drawn, self.random)

    def climb(self, builds: Sequence[Build], results: Sequence[float]) -> None:
        """Credit each result to the traits in which its list differed from the rest, and move."""
        tried = [self.workshop.traits(build) for build in builds]
        every = dict.fromkeys(trait for traits in tried for trait in traits)
        usual = {trait: statistics.fmean(each.get(trait, 0) for each in tried) for trait in every}
        par = statistics.fmean(results)
        for traits, result in zip(tried, results, strict=True):
            excess = {trait: traits.get(trait, 0) - usual[trait] for trait in usual}
            surprise = result - par - sum(self.mean[k] * x for k, x in excess.items())
            doubt = LUCK + sum(self.variance[k] * x * x for k, x in excess.items())
            for trait, amount in excess.items():
                gain = self.variance[trait] * amount / doubt
                self.mean[trait] += gain * surprise
                self.variance[trait] *= 1 - gain * amount
        self.results += results
        self.path.append(self.workshop.improved(self.path[-1], self.mean, self.random))


class Bout(Struct, frozen=True):
    """One deal, which is played with the challenger in each seat in turn."""

    challenger: dict[str, Any]
    rival: dict[str, Any]
    seed: str


def optimise(plan: Plan, effort: int, matches: int, advance: Callable[[int], None]) -> Strongest:
    """Search for about `effort` matches, then play `matches` more against each ready list."""
    workshop, random, seats = Workshop(plan), Random(plan.seed), len(plan.seats)
    rivals = [{workshop.field: name} for name in workshop.ready]
    deals = max(1, effort // seats // (ROUNDS + PLAY_OFF))

    def play(bouts: Sequence[Bout]) -> list[Counter[str]]:
        tallies = []
        for tally in in_parallel(functools.partial(_play_bout, plan), bouts):
            tallies.append(tally)
            advance(seats)
        return tallies

    def results(builds: Sequence[Build], stage: int) -> list[float]:
        bouts = [
            Bout(workshop.seat(build), rivals[(at + stage) % len(rivals)], f"{stage} {at}")
            for at, build in enumerate(builds)
        ]
        return [(each["won"] + each["drawn"] / 2) / seats for each in play(bouts)]

    climbers = [Climber(workshop, names, random) for names in workshop.ready.values()]
    for stage in range(ROUNDS):
        each = math.ceil(deals / len(climbers))
        builds = [climber.variation() for climber in climbers for _ in range(each)]
        scores = results(builds, stage)
        for at, climber in zip(range(0, len(builds), each), climbers, strict=True):
            climber.climb(builds[at : at + each], scores[at : at + each])
        if stage % 2:
            climbers.sort(key=lambda climber: -statistics.fmean(climber.results))
            del climbers[math.ceil(len(climbers) / 2) :]
    finalists = climbers[0].path[::2]
    each = math.ceil(PLAY_OFF * deals / len(finalists))
    scores = results([build for build in finalists for _ in range(each)], ROUNDS)
    _, best = max((sum(scores[at * each : (at + 1) * each]), at) for at in range(len(finalists)))
    seat, wins = workshop.seat(finalists[best]), []
    for name, rival in zip(workshop.ready, rivals, strict=True):
        seeds = [f"fresh {name} {deal}" for deal in range(math.ceil(matches / seats))]
        total = sum(play([Bout(seat, rival, seed) for seed in seeds]), Counter[str]())
        wins.append(share_of("against", name, len(seeds) * seats, total["won"], total["drawn"]))
    return Strongest(plan.game, workshop.setup.content.hash, seat, wins)


def _play_bout(plan: Plan, bout: Bout) -> Counter[str]:
    """Play a bout, and count the matches that the challenger has `won` and `drawn`."""
    count, total = len(plan.seats), Counter[str]()
    seats = [bout.challenger, *[bout.rival] * (count - 1)]
    plan = structs.replace(plan, seats=seats, seed=f"{plan.seed} {bout.seed}")
    for number in range(count):
        counts, seat = play_one(plan, number), str(-number % count)
        total.update({measure: counts["seat", seat, measure] for measure in ("won", "drawn")})
    return total
