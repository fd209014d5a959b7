import pytest

from tests.support.clans import SHIPPED, pack, pack_data
from tests.support.tables import faults_in
from turnlog_domain.games.clans.content.faces import event_text
from turnlog_domain.games.clans.content.pack import ClansContent
from turnlog_domain.games.clans.content.shape import MapEvent
from turnlog_domain.kernel import FaultsError

GOOD, BAD = {"stat": "hp", "amount": 1}, {"stat": "build_cost", "amount": 1}


def faction(*traits, name="Tested"):
    return {"female_faction": {"name": name, "traits": list(traits)}}


def test_the_shipped_pack_has_eight_events_and_six_factions_besides_the_wardens():
    assert len(SHIPPED.pack.events) >= 8
    assert len(SHIPPED.pack.factions) >= 6


@pytest.mark.parametrize(
    ("changes", "fault"),
    [
        ({"odds": {"empty": 0}}, "odds: some find needs odds above 0"),
        ({"odds": {"emty": 1}}, "odds.emty: unknown value 'emty'; did you mean 'empty'"),
        ({"soldiers": {}}, "soldiers.priest: is missing"),
        ({"buildings": {}}, "buildings.forge: is missing"),
        ({"events": []}, "events: Expected `array` of length >= 1"),
        ({"events": [{"name": "Calm"}]}, "events[0]: an event needs an effect"),
        ({"events": [{"name": "A", "gold": 1}] * 2}, "events: the name 'a' is used 2 times"),
        ({"clan_names": ["A", "B", "C", "a"]}, "clan_names: the name 'a' is used 2 times"),
        ({"factions": pack_data()["factions"][:3]}, "factions: Expected `array` of length >= 4"),
        (faction(GOOD, BAD, name="Red Manes"), "factions: the name 'red manes' is used 2 times"),
        (faction(GOOD), "female_faction.traits: a faction needs an advantage and a drawback"),
        (faction(GOOD, BAD, GOOD | {"amount": 0}), "traits[2].amount: 0 changes nothing"),
        (faction(GOOD | {"soldier": "miner"}, BAD), "traits[0].soldier: factions do not change"),
        (faction(GOOD, BAD | {"soldier": "priest"}), "traits[1].soldier: build_cost does not"),
        (faction(GOOD, BAD | {"stat": "incom"}), "did you mean 'income'"),
    ],
)
def test_a_bad_pack_is_refused_with_the_place_and_the_cause(changes, fault):
    assert any(fault in each for each in faults_in(pack, **changes))


def test_a_lobby_may_offer_both_kinds_of_clan():
    assert SHIPPED.ready() == {"gender": ["male", "female"]}


def test_a_die_needs_a_side():
    data = pack_data()
    data["soldiers"]["warrior"]["die"] = 0
    with pytest.raises(FaultsError, match=r"soldiers\.warrior\.die"):
        ClansContent.load(data)


def test_texts_follow_the_data():
    catalogue = pack(numbers=pack_data()["numbers"] | {"rage": 7}).catalogue
    berserker = next(face for face in catalogue.soldiers if face.kind == "berserker")
    assert (berserker.damage, berserker.text) == (
        (2, 7),
        "Deals 7 more damage at half its HP or less.",
    )
    assert event_text(MapEvent("Trap", rivals_gold=-2, wound=1)) == (
        "Each rival loses up to 2 gold. The team loses 1 HP."
    )
