from collections import Counter

import pytest

from turnlog_domain.kernel import Dice
from turnlog_domain.kernel.contract.dice import ScriptedDice, ScriptError


def test_a_bound_that_does_not_divide_the_word_is_unbiased():
    """Taking a word modulo this bound would put half of all draws in its lowest third."""
    dice, bound = Dice(b"key"), 3 << 30
    low = sum(dice.below(bound) < 1 << 30 for _ in range(6000))
    assert 1850 < low < 2150


def test_every_order_of_a_shuffle_is_about_as_likely():
    dice = Dice(b"key")
    orders = Counter(tuple(dice.shuffled("abc")) for _ in range(6000))
    assert len(orders) == 6
    assert all(900 < count < 1100 for count in orders.values())


def test_streams_repeat_under_one_key_and_differ_otherwise():
    one, again, *others = (
        dice.shuffled(range(40))
        for dice in (Dice(b"a", 1), Dice(b"a", 1), Dice(b"a", 2), Dice(b"b", 1))
    )
    assert one == again
    assert one not in others


def test_scripted_faces_come_first_and_must_be_on_the_die():
    dice = ScriptedDice([6, 3, 7])
    dice.shuffled(range(9))
    assert (dice.roll(), dice.weighted("abc", [2, 0, 1])) == (6, "c")
    with pytest.raises(ScriptError, match="6 sides"):
        dice.roll()


@pytest.mark.parametrize("bounds", [[], [6], range(90, 0, -1), [5, 3 << 30] * 40])
def test_drawing_many_at_once_gives_what_drawing_one_by_one_does(bounds):
    at_once, one_by_one = Dice(b"key"), Dice(b"key")
    for _ in range(3):
        assert at_once.below_each(bounds) == [one_by_one.below(bound) for bound in bounds]
        assert at_once.used == one_by_one.used
        assert at_once.roll(1000) == one_by_one.roll(1000)
