import itertools
from collections import Counter
from fractions import Fraction

import pytest

from tests.support.hexwar import BOW, battle, ours, theirs
from tests.support.tables import of_type
from turnlog_domain.games.hexwar.commands import Shoot
from turnlog_domain.games.hexwar.events import AttackRolled
from turnlog_domain.games.hexwar.rules.odds import chance, odds_of
from turnlog_domain.games.hexwar.rules.sequence import Attack
from turnlog_domain.kernel import Dice, Table
from turnlog_domain.kernel.contract.dice import ScriptedDice
from turnlog_domain.kernel.match.codec import codec_of


def distribution(odds):
    return {damage: Fraction(weight, odds.total) for damage, weight in odds.weights.items()}


def test_the_chance_of_a_die_is_the_product_of_its_stages():
    attack = Attack(1, hit=3, cover=4, forest=5, shield=6, pierce=2, wound=4, ward=5)
    assert chance(attack) == Fraction(4 * 3 * 4 * 5 * 5 * 3 * 4, 6**7)


@pytest.mark.parametrize(
    "attack",
    [
        Attack(2, wound=3, ward=5, damage=3),
        Attack(2, hit=7, ward=1),
        Attack(1, hit=3, shield=5, pierce=2, wound=4),
        Attack(3),
    ],
)
def test_the_odds_equal_a_count_of_every_way_that_the_dice_can_fall(attack):
    falls = itertools.product(range(1, 7), repeat=4)
    counts = Counter(attack.roll(ScriptedDice(faces))[1] for faces in falls)
    assert distribution(odds_of(attack)) == {d: Fraction(n, 6**4) for d, n in counts.items()}


def test_a_counter_charge_moves_its_share_to_no_damage():
    assert distribution(odds_of(Attack(2)).unless(5)) == {0: Fraction(1, 3), 2: Fraction(2, 3)}


def test_the_games_own_rolls_agree_with_the_odds():
    archers = ours("C5", pieces=3, stack=3, shot=BOW | {"attacks": 4, "hit": 2, "might": 2})
    target = theirs("G5", health=50, shield=6, armour=2, ward=5)
    start = battle(archers, target, phase="shooting", terrain={"G5": "f"})
    codec, dice, shots = codec_of(start.game), Dice(b"odds"), 2000
    frozen, counts = codec.freeze(start.state), Counter()
    for _ in range(shots):
        table = Table(start.game, codec.thaw(frozen, start.state.content), dice)
        table.play(0, Shoot(0, 1))
        counts[of_type(table.events, AttackRolled)[0].damage] += 1
    exact = odds_of(Attack(12, hit=2, forest=5, shield=6, pierce=2, wound=2, ward=5))
    for damage, share in distribution(exact).items():
        spread = (shots * share * (1 - share)) ** 0.5
        assert abs(counts[damage] - shots * share) <= 3.5 * spread + 1, damage
