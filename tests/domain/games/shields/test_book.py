"""The worked examples of the book and the shipped scenarios."""

import msgspec

from tests.domain.games.books import examples
from tests.support.shields import B3, B4, GAME, PACK, SHIPPED, shipped_scenario
from tests.support.tables import only
from turnlog_domain.games.shields import events
from turnlog_domain.games.shields.content.pack import ShieldsContent
from turnlog_domain.kernel.content.scenario import Scenario, run


def played(scenario):
    return [event for reply in run(GAME, SHIPPED, scenario).replies for event in reply.events]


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


def test_the_books_battle_comes_out_7_to_0():
    (example,) = examples("shields", "json")
    told = played(msgspec.json.decode(example, type=Scenario))
    assert only(told, events.BattleResolved).totals == (7, 0)


def test_the_books_card_can_join_a_pack():
    (example,) = examples("shields", "toml")
    (card,) = msgspec.toml.decode(example)["cards"]
    content = ShieldsContent.load(PACK | {"cards": [*PACK["cards"], card]})
    assert content.faces[card["name"]].text == (
        "+2 against any External. Weakens any Mortal by 2 when defending. Likes gold."
    )
