import pytest

from tests.support.duel import boost, effect, monster, move, pack, passive, secret, spell, terrain
from tests.support.tables import faults_in
from turnlog_domain.games.duel.content.pack import DuelContent


def status(*effects, **fields):
    return monster("X", moves=[move("M", "status", effects=effects, **fields)])


@pytest.mark.parametrize(
    ("card", "fault"),
    [
        (monster("X", types=["Fyre"]), "types: unknown type 'Fyre'; did you mean 'Fire'?"),
        (monster("X", weak=["Ice"]), "weak: unknown type 'Ice'"),
        (monster("X", resists=["Ice"]), "resists: unknown type 'Ice'"),
        (monster("X", moves=[move("M", element="Ice")]), "moves[0].element: unknown type"),
        (spell("X", effect("heal", "allies", 1, only="Ice")), "effects[0].only: unknown type"),
        (monster("X", weak=["Fire"], resists=["Fire"]), "resists: it cannot both resist Fire"),
        (monster("X", moves=[move("M"), move("m")]), "moves: the name 'm' is used 2 times"),
        (monster("X", moves=[]), "moves: Expected `array` of length >= 1"),
        (monster("X", passives=[]), "passives: Expected `array` of length >= 1"),
        (monster("X", cost=0), "cost: Expected `int` >= 1"),
        (status(), "moves[0].effects: a status move needs an effect"),
        (status(effect("draw"), power=1), "moves[0]: a status move has no power"),
        (status(effect("damage", "enemy", 1)), "moves[0]: a status move has no power"),
        (status(effect("destroy", "rival")), "moves[0].effects[0].target: `rival` cannot"),
        (spell("X", effect("drwa")), "effects[0].effect: unknown type 'drwa'; did you mean 'draw'"),
        (spell("X", effect("cancel")), "effects[0].effect: only a secret can `cancel`"),
        (spell("X", effect("destroy", "self")), "effects[0].target: `self` cannot stand here"),
        (spell("X", effect("destroy", "enemy", only="Fire")), "effects[0].only: narrows a group"),
        (spell("X", boost("ally", "hp", 0)), "effects[0].amount: a boost of 0 does nothing"),
        (
            spell("X", effect("destroy", "ally"), effect("destroy", "enemy")),
            "effects: a seat picks",
        ),
        (secret("X", "spell", *[effect("cancel")] * 2), "effects[1].effect: only a secret"),
        (secret("X", "summon", effect("destroy", "rival")), "effects[0].target: `rival` cannot"),
        (secret("X", "attack", effect("destroy", "enemy")), "effects[0].target: `enemy` cannot"),
        (monster("X", passive("always", effect("draw"))), "passives[0].then: `always` takes only"),
        (monster("X", passive("hurt", effect("cancel"))), "passives[0].then.effect: only a secret"),
        (monster("X", passive("falls", effect("heal", "self", 1))), "passives[0].then.target:"),
        (monster("X", passive("hurt", effect("draw")), kind="hero"), "passives: a hero needs"),
        (terrain("X", passive("hurt", effect("draw"))), "passives[0].when: a terrain acts"),
        (terrain("X", passive("always", boost("allies", "hp", 1))), "passives[0].then.target:"),
    ],
)
def test_a_card_that_makes_no_sense_is_refused_with_its_place(card, fault):
    (found,) = faults_in(DuelContent.load, pack(card))
    assert found.startswith(f"cards[0].{fault}")


def test_every_fault_of_a_pack_is_given_at_once():
    data = pack(monster("pawn")) | {"decks": [{"name": "Thin", "cards": "Zap"}] * 2}
    data["types"] = [*data["types"], "fire"]
    places = [fault.split(":")[0] for fault in faults_in(DuelContent.load, data)]
    assert places == ["types", "cards", "decks", "decks[0].cards", "decks[1].cards"]
