import pytest

from tests.support.shields import A1, A2, A3, B2, B3, asking, at, ground, stack
from tests.support.tables import faults_in
from turnlog_domain.games.shields import events

BATTLE = {"space": B3, "attacker": 0, "came_from": [B2]}
FOES = (stack(0, B3), stack(1, B3))


@pytest.mark.parametrize(
    ("phase", "question"),
    [
        ("redraw", "OfferRedraw"),
        ("draw", "Organise"),
        ("organise", "Organise"),
        ("initiative", "Move"),
        ("move", "Move"),
        ("terrain", "SettleLands"),
    ],
)
def test_a_position_starts_in_any_phase_and_plays_to_the_end(phase, question):
    table = at(stack(0, A2), stack(1, A3), phase=phase, options={"rounds": 3})
    assert asking(table)[0] == question
    *_, last = table.moves()
    assert isinstance(last[-1], events.GameDecided)


@pytest.mark.parametrize(
    ("stacks", "position", "fault"),
    [
        ([], {"round": 61}, "round: the match ends after round 60"),
        ([], {"round": 2, "phase": "redraw"}, "phase: the redraw comes before round 1"),
        ([], {"first": {"guardian": "Sear"}}, "players[0].guardian: unknown Guardian 'Sear'"),
        ([], {"second": {"hand": ["Bear"]}}, "players[1].hand[0]: unknown card 'Bear'; did you"),
        ([], {"first": {"trophies": ["M5"]}}, "players[0].trophies[0]: unknown shield 'M5'"),
        ([], {"first": {"trophies": ["Shield"] * 5}}, "players[0].trophies: Expected"),
        ([stack(2, A1)], {}, "stacks[0].seat: Expected"),
        ([stack(0, (4, 0))], {}, "stacks[0].space: is off the board"),
        ([stack(0, A1, "")], {}, "stacks[0].creatures: Expected"),
        ([stack(0, A1, "Beer")], {}, "stacks[0].creatures[0]: unknown creature 'Beer'"),
        ([stack(0, A1, shield="M5")], {}, "stacks[0].shield: unknown shield 'M5'"),
        ([stack(0, A1, turned=True)], {"phase": "draw"}, "stacks[0].turned: only a shield"),
        ([stack(0, A1)] * 2, {}, "stacks[1].space: a seat has one stack on a space"),
        (FOES, {}, "stacks[1].space: enemies share a space only in a `battle`"),
        ([], {"terrain": [ground(0, A1)]}, "terrain[0].space: is not a land"),
        ([], {"terrain": [ground(0, A2)] * 2}, "terrain[1].space: is not a land, or has terrain"),
        ([], {"terrain": [ground(0, A2, "M5")]}, "terrain[0].card: unknown terrain 'M5'"),
        (FOES[:1], {"battle": BATTLE}, "battle.space: needs a stack of each seat"),
        (FOES, {"battle": BATTLE, "phase": "terrain"}, "battle: battles are fought in"),
        (FOES, {"battle": BATTLE | {"came_from": [A2]}}, "battle.came_from: must lead away"),
        (FOES, {"battle": BATTLE | {"came_from": [B2, B3]}}, "battle.came_from: must lead away"),
        (
            [stack(0, B3, shield=None), FOES[1]],
            {"battle": BATTLE},
            "battle.attacker: has no shield",
        ),
    ],
)
def test_a_bad_position_is_refused_with_its_place(stacks, position, fault):
    (found,) = faults_in(at, *stacks, **position)
    assert found.startswith(f"position.{fault}")
