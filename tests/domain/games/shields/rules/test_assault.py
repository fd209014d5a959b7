import pytest

from tests.support.shields import A1, A4, B1, B3, B4, asking, at, creatures, move, stack
from turnlog_domain.games.shields import events
from turnlog_domain.games.shields.commands import AttackGuardian, Pass, PickCreature, SpendStone
from turnlog_domain.kernel.contract.outcome import Result


def assault(attackers, stones_on=(), **position):
    """Each creature meets a Guardian of vitality 15, which spends a stone on those named."""
    table = at(stack(0, B4, attackers), stack(1, A4), **position)
    told = table.play(0, AttackGuardian())
    for card in attackers.split():
        told += table.play(0, PickCreature(card))
        told += table.play(1, SpendStone() if card in stones_on else Pass())
    return table, told


@pytest.mark.parametrize(
    "attacker", [stack(0, A4), stack(0, B1), stack(0, B4, turned=True), stack(0, B4, shield=None)]
)
def test_s22_an_assault_takes_an_unturned_shield_on_the_enemys_centre(attacker):
    assert at(attacker, stack(0, A1)).refusal(0, AttackGuardian()).rule == "S22"


def test_s22_a_shield_that_has_just_arrived_must_wait():
    table = at(stack(0, B3), stack(0, A1))
    move(table, 0, B3, B4)
    assert table.refusal(0, AttackGuardian()).rule == "S22"


def test_s22_the_guardian_falls_to_more_than_its_vitality_before_any_discard():
    table, told = assault("M8 M8", second={"trophies": ["Shield"] * 4})
    assert events.GuardianFell(1, 16, 15) in told
    assert table.result == Result((1, 2), (3, 3), "guardian")
    assert table.state.players[0].discards == []


def test_s22_the_guardian_holds_against_its_own_vitality_and_an_emptied_shield_is_its_trophy():
    table, told = assault("M7 M8")
    assert events.GuardianHeld(1, 15, 15, ("M7", "M8")) in told
    assert table.state.players[0].discards == ["M7", "M8"]
    assert table.state.players[1].trophies == ["Shield"]


def test_s22_each_stone_adds_two_in_its_match_up_and_to_the_total():
    table, told = assault("M16 M3", stones_on=["M16", "M3"])
    assert events.GuardianHeld(1, 19, 19, ("M16", "M3")) in told
    assert table.state.players[1].stones == 2


def test_s22_creatures_that_the_guardian_did_not_beat_stay_and_their_shield_is_turned():
    table, _ = assault("M2 M15", stones_on=["M2"])
    assert creatures(table, 0, B4) == ["M15"]
    assert table.state.players[0].stacks[B4].turned
    assert asking(table) == ("Move", [1])
    assert ("card", "M15") in table.game.fielded(table.state, 0)


def test_s22_only_vitality_counts_and_a_stone_cannot_be_borrowed():
    table = at(stack(0, B4, "Reaper Archer"), first={"hand": ["Doom"]}, second={"stones": 0})
    table.play(0, AttackGuardian())
    assert table.legal(0) == [PickCreature("Archer"), PickCreature("Reaper")]
    table.play(0, PickCreature("Reaper"))
    assert table.refusal(1, SpendStone()).rule == "S22"
    assert table.play(1, Pass()) == [events.GuardianFought("Reaper", 0, beaten=True)]
