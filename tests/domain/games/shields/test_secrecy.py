"""Matches that differ only in a secret must look the same to everyone who may not know it."""

import copy

import msgspec
import pytest

from tests.support.shields import (
    A1,
    A2,
    A3,
    A4,
    B3,
    B4,
    C1,
    C4,
    CONTENT,
    at,
    fight,
    ground,
    match_up,
    move,
    pair,
    stack,
)
from turnlog_domain.games.shields.board import SPACES
from turnlog_domain.games.shields.commands import (
    DiscardCard,
    FinishOrganising,
    GiveUpCreature,
    LayTerrain,
    Pass,
    PickCreature,
    PlaceCard,
    Retreat,
    TakeBack,
)
from turnlog_domain.kernel import Dice
from turnlog_domain.kernel.match.aggregate import seen

OUTSIDERS = (0, None)


def outside(table, told=()):
    """All that seat 0 and a spectator are given."""
    return (
        [table.view(viewer) for viewer in OUTSIDERS],
        [seen(told, viewer) for viewer in OUTSIDERS],
        list(table.legal(0)),
        list(table.waiting),
    )


def test_s7_the_enemy_sees_only_how_many_cards_a_stack_has():
    weak, strong = (at(stack(0, A1), stack(1, A3, cards)) for cards in ("M1 M2", "Captain X20"))
    assert outside(weak) == outside(strong)
    assert weak.view(0).board[SPACES.index(A3)].stacks[0].count == 2
    assert weak.view(1).board[SPACES.index(A3)].stacks[0].creatures == ("M1", "M2")


def test_s7_a_creature_seen_in_a_battle_cannot_be_followed_afterwards():
    def story(seen_one_goes_to, other_goes_to):
        table = fight("M5 M9", "E5", stack(0, C1), second={"hand": ["X7"]}, terrain=[ground(0, B3)])
        match_up(table, "M5", "E5")
        table.play(0, Pass())
        table.play(1, Retreat(B4))
        assert "E5" not in msgspec.json.encode(table.view(0)).decode()
        told = move(table, 1, B4) + move(table, 0, C1) + table.play(0, FinishOrganising())
        for command in (
            TakeBack(B4),
            PlaceCard("E5", seen_one_goes_to),
            PlaceCard("X7", other_goes_to),
            FinishOrganising(),
        ):
            told += table.play(1, command)
        return outside(table, told)

    assert story(A4, C4) == story(C4, A4)


def test_s8_nothing_shows_while_the_other_seat_organises():
    table = at(stack(1, A4, "M5 M6"), phase="organise", second={"hand": ["M1"] * 8})
    before = outside(table)
    for command in (
        TakeBack(A4),
        DiscardCard("M5"),
        PlaceCard("M6", B4),
        PlaceCard("Shield", B4),
        PlaceCard("M1", C4),
    ):
        assert outside(table, table.play(1, command)) == before
    table.play(1, FinishOrganising())
    assert table.view(0).board == before[0][0].board
    table.play(0, FinishOrganising())
    shown = table.view(0)
    assert [[s.count for s in place.stacks] for place in shown.board[9:]] == [[], [1], [1]]
    assert (shown.players[1].hand, shown.players[1].unseen_discards) == (7, 1)


def test_s8_of_cards_discarded_unseen_only_the_number_is_public():
    def story(card):
        table = at(stack(0, A1), phase="organise", second={"hand": ["M1", "Beer"] * 4})
        told = table.play(1, DiscardCard(card))
        told += table.play(1, FinishOrganising()) + table.play(0, FinishOrganising())
        assert table.view(1).unseen_discards == (card,)
        return outside(table, told)

    assert story("M1") == story("Beer")


def test_s14_picking_a_commander_looks_like_picking_none():
    def story(command):
        table = fight("M5", "Captain M6", commanders=None)
        return outside(table, table.play(1, command))

    assert story(PickCreature("Captain")) == story(Pass())


def test_s15_a_pick_is_secret_until_both_are_made():
    def story(card):
        table = fight("M5", "M6 X9")
        told = table.play(1, PickCreature(card))
        assert table.view(1).battle.sides[1].pick == card
        return outside(table, told)

    assert story("M6") == story("X9")


def test_s17_a_seat_with_nothing_to_play_is_asked_all_the_same():
    def story(reserve, card):
        table = fight("Drunk", f"M6 {reserve}", hands=("", card))
        return outside(table, pair(table, "Drunk", "M6") + table.play(0, Pass()))

    assert story("Archer", "Beer") == story("M1", "Plain")


def test_s20_a_defender_with_one_refuge_is_asked_since_room_is_hidden():
    def story(garrison):
        table = fight("M5 M9", "M5", stack(1, A3), stack(1, B4, garrison, None))
        return outside(table, match_up(table, "M5", "M5") + table.play(0, Pass()))

    assert story("M1") == story("M30")


def test_s23_face_down_terrain_is_known_to_its_owner_alone():
    def story(card):
        table = at(stack(1, A3), phase="terrain", second={"hand": ["M1", "Hill"]})
        told = table.play(1, LayTerrain(card, A3, face_down=True))
        assert table.view(1).board[SPACES.index(A3)].terrain.card == card
        return outside(table, told)

    assert story("M1") == story("Hill")


def test_s33_face_down_terrain_and_a_creature_given_up_are_discarded_unseen():
    def story(card):
        hidden = [ground(1, A2, card, face_down=True)]
        table = at(stack(0, A2), stack(1, A3, "M1 X9"), phase="terrain", terrain=hidden)
        told = [*table.events, *table.play(1, GiveUpCreature(card, A3))]
        assert table.view(0).players[1].unseen_discards == 2
        return outside(table, told)

    assert story("M1") == story("X9")


def redealt(table, look):
    """What `look` finds in the state after each of many redeals for seat 0."""
    found = set()
    for stream in range(60):
        state = copy.deepcopy(table.state, {id(CONTENT): CONTENT})
        table.game.redeal(state, 0, Dice(b"redeal", stream))
        assert table.game.view(state, 0) == table.view(0)
        found.add(repr(look(state)))
    return found


@pytest.mark.parametrize(
    "look",
    [
        lambda state: state.players[0].deck,
        lambda state: state.players[1].deck,
        lambda state: state.players[1].hand,
        lambda state: state.players[1].stacks[A4],
        lambda state: state.grounds[A3],
        lambda state: state.battle.sides[1].waiting,
        lambda state: state.battle.sides[1].pick,
    ],
)
def test_a_redeal_changes_every_secret_of_a_battle(look):
    cards = {"hand": ["M1"], "deck": ["M1"]}
    hidden = [ground(1, A3, face_down=True)]
    table = fight(
        "M5",
        "M1 " * 6,
        stack(1, A4, "M1"),
        first=cards,
        second=cards,
        terrain=hidden,
        commanders=None,
    )
    table.play(1, Pass())
    assert len(redealt(table, look)) > 1


@pytest.mark.parametrize(
    "look",
    [
        lambda state: len(state.players[1].hand),
        lambda state: len(state.players[1].unseen),
        lambda state: state.outlines(1),
    ],
)
def test_a_redeal_changes_even_the_counts_behind_a_screen(look):
    assert len(redealt(at(stack(1, A4), phase="organise"), look)) > 1
