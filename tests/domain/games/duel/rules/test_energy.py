import itertools
from collections import Counter

import pytest

from tests.support.duel import duel, end_turns, monster, side
from turnlog_domain.games.duel.commands import PlaceEnergy, Summon, TapAllEnergy, TapEnergy
from turnlog_domain.games.duel.rules.payment import Points, Purse
from turnlog_domain.kernel import Dice

CARDS = [
    monster(f"{'/'.join(types)} {number}", types=types, cost=number, value=number)
    for types in (["Fire"], ["Poison"], ["Water"], ["Fire", "Poison"], ["Poison", "Water"])
    for number in (1, 2, 3)
]


def holding(*hand, tapped=(), energy=()):
    return duel(*CARDS, ours={"hand": hand, "tapped": tapped, "energy": energy})


def test_d5_a_seat_places_one_energy_card_a_turn():
    table = holding("Fire 1", "Water 1")
    table.play(0, PlaceEnergy("Fire 1"))
    assert table.refusal(0, PlaceEnergy("Water 1")).rule == "D5"
    end_turns(table, 2)
    table.play(0, PlaceEnergy("Water 1"))
    assert side(table, 0).energy == ("Fire 1", "Water 1")


def test_d5_the_card_comes_from_the_hand():
    assert holding("Fire 1").refusal(0, PlaceEnergy("Water 1")).rule == "D5"


def test_d5_both_seats_see_an_energy_card_and_it_can_be_tapped_at_once():
    table = holding("Fire 2", "Fire 1")
    (placed,) = table.play(0, PlaceEnergy("Fire 2"))
    assert placed.seen_by(1).card == "Fire 2"
    assert table.view(1).sides[0].energy == ("Fire 2",)
    table.play(0, TapEnergy("Fire 2"))
    assert Summon("Fire 1") in table.legal(0)


def test_d6_only_tapped_energy_pays():
    table = holding("Fire 3", energy=["Fire 2", "Fire 2"])
    for _ in range(2):
        assert table.refusal(0, Summon("Fire 3")).rule == "D6"
        table.play(0, TapEnergy("Fire 2"))
    assert Summon("Fire 3") in table.legal(0)


def test_d6_a_tapped_card_stays_tapped():
    table = holding("Fire 1", energy=["Fire 1", "Water 2"])
    table.play(0, TapAllEnergy())
    assert side(table, 0).tapped == ("Fire 1", "Water 2")
    assert table.refusal(0, TapEnergy("Fire 1")).rule == "D6"
    assert table.refusal(0, TapAllEnergy()).rule == "D6"


def test_d6_only_a_card_in_the_hand_can_be_played():
    assert holding("Fire 2", tapped=["Fire 3"]).refusal(0, Summon("Fire 1")).rule == "D6"


def test_d7_a_fire_poison_3_pays_for_fire_and_poison_costing_3_in_all_and_for_nothing_else():
    table = holding("Fire 1", "Fire 2", "Poison 1", "Water 1", tapped=["Fire/Poison 3"])
    assert table.refusal(0, Summon("Water 1")).rule == "D7"
    table.play(0, Summon("Fire 2"))
    table.play(0, Summon("Poison 1"))
    assert table.refusal(0, Summon("Fire 1")).rule == "D6"


def test_d7_every_point_shares_a_type_with_what_it_pays_for():
    table = holding("Fire 3", "Fire/Poison 3", tapped=["Fire 2", "Poison 1", "Water 3"])
    refusal = table.refusal(0, Summon("Fire 3"))
    assert refusal.rule == "D7"
    assert refusal.message == "Fire 3 costs 3, and your tapped energy has 2 left for Fire cards."
    assert Summon("Fire/Poison 3") in table.legal(0)


@pytest.mark.parametrize("tapped", [["Fire 2", "Poison 2"], ["Poison 2", "Fire 2"]])
@pytest.mark.parametrize("later", ["Fire 2", "Poison 2"])
def test_d7_an_early_play_never_takes_the_points_that_a_later_one_needs(tapped, later):
    table = holding("Fire/Poison 2", later, tapped=tapped)
    table.play(0, Summon("Fire/Poison 2"))
    assert Summon(later) in table.legal(0)


def test_d7_energy_tapped_later_cannot_be_stretched_over_a_type_that_it_lacks():
    table = holding("Fire 2", "Fire 1", tapped=["Fire 2"], energy=["Water 3"])
    table.play(0, Summon("Fire 2"))
    table.play(0, TapEnergy("Water 3"))
    assert table.refusal(0, Summon("Fire 1")).rule == "D7"
    assert table.view(0).spare == {"Water": 3}


def test_d7_neither_unspent_points_nor_bills_outlast_the_turn():
    table = holding("Fire 1", "Fire 2", "Fire 3", tapped=["Fire 3"])
    table.play(0, Summon("Fire 1"))
    end_turns(table, 2)
    assert table.refusal(0, Summon("Fire 2")).rule == "D6"
    table.play(0, TapAllEnergy())
    assert Summon("Fire 3") in table.legal(0)


def can_be_assigned(energy, bills):
    """Try every way of taking each point owed from some energy card."""
    owed = [bill.types for bill in bills for _ in range(bill.amount)]
    sources = [[n for n, card in enumerate(energy) if card.types & types] for types in owed]
    return any(
        all(taken <= energy[n].amount for n, taken in Counter(way).items())
        for way in itertools.product(*sources)
    )


def test_d7_payment_agrees_with_trying_every_assignment():
    dice, verdicts = Dice(b"payment"), Counter()

    def points():
        return Points(1 << dice.below(4) | 1 << dice.below(4), dice.roll(2))

    for _ in range(400):
        energy, bills = [points() for _ in range(dice.roll(4))], []
        for bill in (points() for _ in range(5)):
            covered = Purse(energy, bills).covers(bill)
            assert covered == can_be_assigned(energy, [*bills, bill]), (energy, bills, bill)
            within_total = sum(b.amount for b in [*bills, bill]) <= sum(e.amount for e in energy)
            verdicts[covered, within_total] += 1
            if covered:
                bills.append(bill)
    assert min(verdicts[True, True], verdicts[False, True], verdicts[False, False]) > 100
