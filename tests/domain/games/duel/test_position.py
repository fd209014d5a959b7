import pytest

from tests.support.duel import GAME, boost, duel, fighter, passive, side, terrain
from tests.support.tables import faults_in
from turnlog.testing import LocalMatch
from turnlog_domain.kernel import FaultsError


def test_a_position_is_laid_out_zone_by_zone():
    worn = {"card": "Pawn", "hp": 4, "eg": 2, "tapped": True, "equipment": ["Sword"]}
    zones = {
        "deck": ["2x Zap"],
        "shields": ["Pawn"],
        "hand": ["Zap", "arena"],
        "energy": ["Sword"],
        "tapped": ["Chief"],
        "graveyard": ["Foil"],
        "field": [worn],
        "secrets": ["Parry"],
        "terrain": "Arena",
    }
    table = duel(ours={"field": ["Pawn"]}, theirs=zones, to_move=1, turn=7, energy_placed=True)
    laid, placed = side(table, 1), fighter(table, 2)
    assert (table.waiting, table.view().turn, table.view().energy_placed) == ((1,), 7, True)
    assert (laid.deck_size, laid.shields, laid.hand) == (2, 1, ("Arena", "Zap"))
    assert (laid.energy, laid.tapped, laid.graveyard) == (("Sword",), ("Chief",), ("Foil",))
    assert (laid.secrets, laid.terrain, laid.field) == (("Parry",), "Arena", (placed,))
    assert (placed.hp, placed.eg, placed.tapped, placed.stats["attack"]) == (4, 2, True, 6)


def test_every_wrong_name_is_given_with_its_place():
    zones = {"hand": ["Zapp"], "field": [{"card": "Zap", "equipment": ["Pawn"]}]}
    faults = faults_in(duel, ours=zones, theirs={"secrets": ["Zap"], "terrain": "Sword"})
    assert [fault.split(":")[0].removeprefix("position.") for fault in faults] == [
        "sides[0].hand.line 1",
        "sides[0].field[0].card",
        "sides[0].field[0].equipment",
        "sides[1].secrets[0]",
        "sides[1].terrain",
    ]


@pytest.mark.parametrize(
    ("zones", "cause"),
    [
        ({"field": [{"card": "Pawn", "hp": 11}]}, "hp: Pawn has at most 10 HP here"),
        ({"field": [{"card": "Pawn", "eg": 6}]}, "eg: Pawn has at most 5 EG here"),
        ({"field": ["Pawn"], "terrain": "Blight"}, "hp: Pawn has at most 0 HP here"),
    ],
)
def test_a_fighter_cannot_have_more_than_its_stats_allow(zones, cause):
    with pytest.raises(FaultsError, match=cause):
        duel(terrain("Blight", passive("always", boost("everyone", "hp", -10))), ours=zones)


@pytest.mark.parametrize(
    ("position", "place"),
    [({}, "sides"), ({"sides": [{}]}, "sides"), ({"sides": [{}, {}], "to_move": 2}, "to_move")],
)
def test_a_position_has_two_sides(position, place):
    with pytest.raises(FaultsError, match=f"position.{place}"):
        LocalMatch(GAME.name, position=position)
