from collections import Counter

import pytest

from tests.support.shields import A1, CLASSES, CONTENT, PACK, SHIPPED, at, creature, spell, stack
from tests.support.tables import faults_in
from turnlog_domain.games.shields.content.cards import Bribe, Creature, Item, Spell, Terrain
from turnlog_domain.games.shields.content.pack import ShieldsContent


def pack_faults(**changes):
    return faults_in(ShieldsContent.load, PACK | changes)


def test_the_shipped_pack_has_what_the_game_needs():
    kinds = Counter(type(card) for card in SHIPPED.cards.values())
    every = SHIPPED.creatures.values()
    assert kinds[Creature] >= 50
    assert kinds[Spell] + kinds[Item] >= 10
    assert kinds[Terrain] >= 5
    assert len(SHIPPED.guardians) == len(SHIPPED.decks) == 3
    for nature in CLASSES.values():
        for trait in ("command", "ranged", "bonus", "text"):
            assert any(getattr(card, trait) for card in every if card.nature == nature)
    bribes = {card.taste for card in SHIPPED.cards.values() if isinstance(card, Bribe)}
    assert bribes == {taste for card in every for taste in card.likes} == {"beer", "gold", "charm"}


@pytest.mark.parametrize(
    ("card", "fault"),
    [
        (creature("New", 31), "[0].number: a creature over 30 could never be placed (S7)"),
        (creature("New", 3, "Mortl"), "[0].nature: unknown value 'Mortl'; did you mean 'Mortal'?"),
        (spell("New", {"do": "boost"}), "[0].text[0].by: boost needs an amount"),
        (spell("New", {"do": "destroy", "by": 2}), "[0].text[0].by: destroy takes no amount"),
        (
            {"kind": "terrain", "name": "New", "number": 1, "favours": "Mortal"},
            "[0].bonus: terrain that favours a class needs a bonus",
        ),
        (creature("captain", 3), ": the name 'captain' is used 2 times"),
    ],
)
def test_a_bad_card_is_refused_with_its_place(card, fault):
    assert pack_faults(cards=[card, *PACK["cards"]]) == [f"cards{fault}"]


def test_a_bad_ready_deck_is_refused_with_every_fault():
    assert pack_faults(decks=[{"name": "Few", "guardian": "Sear", "cards": "3 M1"}]) == [
        "decks[0].cards: has 3 cards, and 55 is the least (S1)",
        "decks[0].guardian: unknown Guardian 'Sear'; did you mean 'Seer'?",
    ]


@pytest.mark.parametrize(
    ("card", "text"),
    [
        ("M5", ""),
        ("Mortal Hunter", "+2 against any Elemental."),
        ("Captain", "Command: area attack 4."),
        ("Archer", "Ranged 3."),
        ("Reaper", "Destroys any Mortal. Likes gold."),
        ("Shield", "Lets the creatures under it move."),
        ("Plain", "Holds a land."),
        ("Hill", "Your creatures have +2 in match-ups here."),
        ("Spring", "Your Elementals have +2 in match-ups here."),
        ("Beer", "Sends an opponent that likes beer back to its owner's hand."),
        ("Curse", "Weakens the opponent by 9."),
        ("Snare", "Destroys any creature of vitality 5 or less."),
        ("Charge", "+4 when attacking."),
        ("Amulet", "Safe from destruction."),
    ],
)
def test_a_view_carries_the_text_of_each_card_that_it_names(card, text):
    faces = at(phase="organise", first={"hand": [card]}).view(0).cards
    assert {name: face.text for name, face in faces.items()} == {card: text}


def test_a_beginner_is_not_shown_text_that_does_not_apply():
    table = at(stack(0, A1, ["Reaper", "Mortal Hunter"]), options={"beginner": True})
    faces = table.view(0).cards
    assert (faces["Reaper"].text, faces["Mortal Hunter"].text) == ("Likes gold.", "")


def test_a_guardians_text_gives_its_draws():
    assert at(stack(0, A1)).view().players[0].guardian.text == (
        "Draws 3 a round; 2 when ahead in lands; 5 when behind in lands."
    )


def test_a_lobby_is_offered_the_ready_decks_and_the_guardians():
    assert CONTENT.ready() == {"deck": ["Mixed", "Shieldless"], "guardian": ["Warden", "Seer"]}
