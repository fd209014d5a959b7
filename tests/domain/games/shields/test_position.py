import re
from pathlib import Path

import msgspec
import pytest

from tests.support.shields import (
    A1,
    A2,
    A3,
    B2,
    B3,
    B4,
    PACK,
    asking,
    at,
    ground,
    only,
    random_play,
    shipped_scenario,
    stack,
)
from turnlog import catalog
from turnlog_domain.games.shields import Shields, events
from turnlog_domain.games.shields.content import ShieldsContent
from turnlog_domain.kernel import FaultsError
from turnlog_domain.kernel.scenario import Scenario, run

BOOK = Path(__file__).parents[4] / "docs" / "rules" / "shields.md"
BATTLE = {"space": B3, "attacker": 0, "came_from": [B2]}
FOES = (stack(0, B3), stack(1, B3))


def played(scenario):
    """The scenario's events, once it is known to play as it expects."""
    game = Shields()
    report = run(game, catalog.shipped_pack(game), scenario)
    assert [reply.error for reply in report.replies if not reply.ok] == []
    assert report.mismatches == []
    return [event for reply in report.replies for event in reply.events]


def test_the_worked_battle_comes_out_18_to_10_step_by_step():
    routine = (events.CreaturePicked, events.SeatPassed, events.PairShown)
    told = [e for e in played(shipped_scenario("worked-battle")) if not isinstance(e, routine)]
    assert told[:13] == [
        events.CommandersShown((None, "Ash Marshal")),
        events.AreaAttackHit(0, 4, ("Farm Pup", "Straw Effigy")),
        events.MatchUpSettled(
            "strength", ("Dawn Seraph", "Pack Mule"), (7, 2), (False, True), (2, 7)
        ),
        events.RangedAdded(1, "Slinger"),
        events.MatchUpSettled("strength", ("Ice Wisp", "Bog Toad"), (5, 6), (True, False), (5, 5)),
        events.CardPlayed(0, "Cask of Ale"),
        events.CreatureBribed(1, "Cellar Ogre"),
        events.MatchUpSettled("bribe", ("Pikeman", "Cellar Ogre"), (0, 0), (False, False), (0, 0)),
        events.PrimariesEnded(),
        events.SecondaryAttacked(0, "Wind Sprite", 2, "Bog Toad", 10, killed=True),
        events.ReservesShown(((), ())),
        events.BattleResolved(B3, (18, 10), 0),
        events.StackRetreated(1, B3, B4),
    ]


def test_the_guardian_holds_in_its_scenario():
    held = only(played(shipped_scenario("guardian-holds")), events.GuardianHeld)
    assert held.total == held.against


def test_the_books_scenario_plays_as_it_says():
    (example,) = re.findall(r"```json\n(.*?)```", BOOK.read_text(encoding="utf-8"), re.DOTALL)
    told = played(msgspec.json.decode(example, type=Scenario))
    assert only(told, events.BattleResolved).totals == (7, 0)


def test_the_books_card_can_join_a_pack():
    (example,) = re.findall(r"```toml\n(.*?)```", BOOK.read_text(encoding="utf-8"), re.DOTALL)
    (card,) = msgspec.toml.decode(example)["cards"]
    content = ShieldsContent.load(PACK | {"cards": [*PACK["cards"], card]})
    assert content.faces[card["name"]].text == (
        "+2 against any External. Weakens any Mortal by 2 when defending. Likes gold."
    )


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
    *_, last = random_play(table, b"any")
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
    with pytest.raises(FaultsError) as caught:
        at(*stacks, **position)
    (found,) = caught.value.faults
    assert str(found).startswith(f"position.{fault}")
