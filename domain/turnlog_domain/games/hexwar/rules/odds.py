"""The exact distribution of an attack's damage."""

from fractions import Fraction
from math import comb, prod

from turnlog_domain.games.hexwar.rules.sequence import SIDES, Attack, lets_through, lowest_pass
from turnlog_domain.kernel import Data

MAX_DICE = 1000


class Odds(Data, frozen=True):
    """Each damage has its weight in `total` equal chances. Whole numbers keep this quick."""

    weights: dict[int, int]
    total: int

    @property
    def mean(self) -> Fraction:
        return Fraction(sum(damage * weight for damage, weight in self.weights.items()), self.total)

    def unless(self, need: int) -> "Odds":
        """The odds when one test by the target avoids all of the damage (H10)."""
        failures = lowest_pass(need) - 1
        weights = {0: 0} | {damage: weight * failures for damage, weight in self.weights.items()}
        weights[0] += self.total * (SIDES - failures)
        return Odds(weights, self.total * SIDES)


def chance(attack: Attack) -> Fraction:
    """The chance that one die comes through every stage of the attack."""
    faces = range(1, SIDES + 1)
    ways = [sum(lets_through(*stage, face) for face in faces) for stage in attack.stages()]
    return Fraction(prod(ways), SIDES ** len(ways))


def odds_of(attack: Attack, counter: int | None = None) -> Odds:
    """The dice fare independently, so the number that come through is binomial."""
    good, every = chance(attack).as_integer_ratio()
    dice = attack.dice
    weights = {
        through * attack.damage: weight
        for through in range(dice + 1)
        if (weight := comb(dice, through) * good**through * (every - good) ** (dice - through))
    }
    odds = Odds(weights, every**dice)
    return odds.unless(counter) if counter else odds
