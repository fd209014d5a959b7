from tests.support.shields import A1, A2, A3, A4, B2, B3, C3, asking, at, creatures, ground, stack
from turnlog_domain.games.shields.board import SPACES
from turnlog_domain.games.shields.commands import GiveUpCreature, LayTerrain


def settling_lands(hand, *stacks, stones=1, **position):
    return at(*stacks, phase="terrain", first={"hand": hand.split(), "stones": stones}, **position)


def test_s23_terrain_must_go_under_a_shield_on_bare_land():
    table = settling_lands("Plain", stack(0, A3))
    assert table.refusal(0, GiveUpCreature("M5", A3)).rule == "S23"
    assert table.refusal(0, LayTerrain("Plain", A2)).rule == "S23"
    table.play(0, LayTerrain("Plain", A3))
    assert table.view(1).board[SPACES.index(A3)].terrain.card == "Plain"
    assert (table.state.players[0].hand, table.state.players[0].stones) == ([], 1)


def test_s23_none_is_needed_on_a_stronghold_or_on_own_terrain():
    table = settling_lands(
        "Plain", stack(0, A1), stack(0, A4), stack(0, A3), terrain=[ground(0, A3)]
    )
    assert (table.state.round, list(table.state.grounds)) == (2, [A3])


def test_s23_enemy_terrain_goes_to_the_enemys_discards_first():
    table = settling_lands("Plain", stack(0, A3), terrain=[ground(1, A3, "Hill"), ground(1, B3)])
    assert table.state.players[1].discards == ["Hill"]
    assert list(table.state.grounds) == [B3]
    assert LayTerrain("Plain", A3) in table.legal(0)


def test_s23_any_card_serves_face_down_for_a_stone():
    table = settling_lands("Beer Boost", stack(0, A3), stack(0, B3))
    assert table.refusal(0, LayTerrain("Beer", A3)).rule == "S23"
    table.play(0, LayTerrain("Beer", A3, face_down=True))
    assert (table.state.grounds[A3].owner, table.state.players[0].stones) == (0, 0)
    assert table.refusal(0, LayTerrain("Boost", B3, face_down=True)).rule == "S23"


def test_s23_both_seats_are_asked_at_once_whatever_they_hold():
    table = settling_lands("Beer", stack(0, A2), stack(1, A3))
    assert asking(table) == ("SettleLands", [0, 1])
    assert table.legal(0) == [GiveUpCreature("M5", A2), LayTerrain("Beer", A2, face_down=True)]


def test_s24_each_shield_left_without_terrain_costs_one_creature_of_the_seats_choice():
    table = settling_lands("", stack(0, A2, "M1 M2"), stack(0, B2, "M3 M4"))
    assert table.refusal(0, GiveUpCreature("M3", A2)).rule == "S24"
    table.play(0, GiveUpCreature("M2", A2))
    assert table.refusal(0, GiveUpCreature("M1", A2)).rule == "S24"
    table.play(0, GiveUpCreature("M3", B2))
    assert (creatures(table, 0, A2), creatures(table, 0, B2)) == (["M1"], ["M4"])
    assert table.state.round == 2


def test_s34_an_emptied_shield_is_lost_once_both_have_settled_and_before_lands_are_counted():
    held = [ground(0, space) for space in (A3, B3)]
    table = settling_lands("", stack(0, C3), terrain=held)
    table.play(0, GiveUpCreature("M5", C3))
    assert (table.over, table.state.players[1].trophies) == (False, ["Shield"])

    table = settling_lands("", stack(0, A2), stack(1, A3, "M1 M2"))
    table.play(0, GiveUpCreature("M5", A2))
    assert table.state.players[1].trophies == []
    table.play(1, GiveUpCreature("M1", A3))
    assert table.state.players[1].trophies == ["Shield"]
