import re

import pytest
from rich.console import Console

from tests.services.fronts.reading import drawn, labelled, told
from tests.support.tiles import (
    A1,
    A2,
    B1,
    B2,
    C1,
    C2,
    FOUR,
    MACE,
    MAGNET,
    SAGE,
    VAMPIRE,
    at,
    berserker,
    card,
    idle,
    on,
    phantom,
    place,
    shadow,
    spy,
    traitor,
    wall,
)
from turnlog.fronts.tiles.board import board
from turnlog_domain.games.tiles.commands import ExchangeCards, Pass, PlaceCard
from turnlog_domain.kernel.match.commands import Resign


def test_the_board_shows_cards_walls_counters_and_the_pull():
    table = at(
        on(A1, 0, (1, 2, 3, 10), berserker(2), wall("left")),
        on(B1, 1, 7, spy(3)),
        on(C1, 1, 4, MAGNET, shadow(0)),
        on(C2, 0, 9, VAMPIRE),
        walls=[(A1, B1), (B1, B2)],
        magnet=C1,
    )
    assert drawn(table).splitlines()[3:11] == [
        "         A             B             C             D",
        "  ┌─────────────┬─────────────┬─────────────┬─────────────┐",
        "  │L1    2↑  Σ16█ ░░░░░░░░░░░ │L1    3↓  Σ16│             │",
        "  │ Berserker 2 █    Spy 3    │    Magnet   │             │",
        "1 │[11↑] ●    3↑█      ▲      │3↓    ▲    3↓│    » D1 «   │",
        "  │     Wall    █  face down  │   (Shadow)  │             │",
        "  │      4↑     █ ░░░░░░░░░░░ │      3↓     │             │",
        "  ├─────────────┼█████████████┼─────────────┼─────────────┤",
    ]


def test_only_abilities_at_work_are_explained():
    table = at(on(A1, 0, 5, phantom(2), shadow(0)), on(B1, 0, 5, spy(), SAGE))
    assert [line for line in drawn(table, 0).splitlines() if re.match(r"[A-D]\d ", line)] == [
        "A1 Phantom: leaves the board after 2 rounds.",
        "B1 Spy: lies face down for 1 round, then is revealed and fights.",
    ]


def test_a_seat_is_shown_its_hand_and_a_spectator_none():
    table = at(hands=[[card((6, 7, 8, 9), level=4)]])
    assert " ".join(drawn(table, 0).splitlines()[-1].split()) == "1 4 6 7 8 9 Needs a sacrifice."
    assert "Needs a sacrifice" not in drawn(table)


def test_the_seats_are_listed_with_their_scores_and_standing():
    table = at(on(A1, 1), mode=FOUR)
    table.play(1, Resign())
    assert [" ".join(line.split()) for line in drawn(table).splitlines()[1:4]] == [
        "● North 0 0 3 30 0 to move",
        "▲ South 1 0 3 30 0 out",
        "■ East 0 0 3 30 0",
    ]


def test_a_spy_is_told_of_without_its_card_until_it_is_revealed():
    table = at(on(B1, 1, 1), on(A2, 1, 1))
    assert told(table, place(table, A1, (5, 6, 7, 8), spy()) + idle(table)) == [
        "North places a Spy on A1, face down for 1 round.",
        "South exchanges 1-1-1-1, 1-1-1-1 and 1-1-1-1.",
        "The Spy on A1 is revealed: 5-6-7-8 Spy 1.",
        "B1 flips to North.",
        "A2 flips to North.",
        "North earns a bonus of 0.5.",
    ]


def test_a_sacrifice_for_a_traitor_is_told_with_the_colour_that_it_shows():
    table = at(on(A1, 0))
    assert told(table, place(table, A1, 8, traitor(2), wall("top", "left"), level=5), 0) == [
        "The card on A1 is sacrificed.",
        "North places 8-8-8-8 Traitor 2 + Wall top/left on A1, in the colour of South.",
        "North draws 1-1-1-1.",
    ]


def test_commands_are_labelled_by_the_cards_places_in_the_hand():
    table = at(on(A1, 0), hands=[[card(id="x"), card(7, MACE, level=4, id="y"), card(id="z")]])
    commands = [PlaceCard("z", C2), PlaceCard("y", A1), ExchangeCards(("x", "y", "z")), Pass()]
    assert labelled(table, 0, *commands) == [
        "Place card 3 (5-5-5-5) on C2",
        "Sacrifice A1 for card 2 (7-7-7-7 Mace)",
        "Exchange cards 1, 2 and 3",
        "Pass",
    ]


def test_names_stay_text():
    table, names = at(), ["[red]x\x1b[2J", "y"]
    assert "[red]x\ufffd[2J" in drawn(table, names=names)
    assert told(table, place(table, A1), names=names) == ["[red]x\ufffd[2J places 5-5-5-5 on A1."]


@pytest.mark.parametrize(("rounds", "dim"), [(1, True), (0, False)])
def test_a_card_is_dimmed_while_its_shadow_lasts(rounds, dim):
    text = board(at(on(A1, 0, 7, shadow(rounds))).view())
    assert bool(text.get_style_at_offset(Console(), text.plain.index("7")).dim) == dim


def test_a_pass_is_told():
    table = at(hands=[])
    assert told(table, table.play(0, Pass())) == ["North passes."]
