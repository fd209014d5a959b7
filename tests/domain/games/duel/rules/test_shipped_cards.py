import pytest

from tests.support.duel import SHIPPED, duel, end_turns, fighter, side
from tests.support.tables import of_type
from turnlog_domain.games.duel import events
from turnlog_domain.games.duel.commands import (
    Attack,
    CastSpell,
    PlayCommand,
    SpringSecret,
    Summon,
    TapAllEnergy,
    UseMove,
)
from turnlog_domain.games.duel.content.cards import Secret

CARDS = SHIPPED.pack.cards
PLENTY = [card.name for card in CARDS]


def test_the_shipped_pack_has_all_that_the_book_promises():
    kinds = {"monster", "hero", "spell", "secret", "equipment", "terrain"}
    assert len(CARDS) >= 60
    assert len({name for card in CARDS for name in card.types}) >= 6
    assert {card.kind for card in CARDS} == kinds
    assert any(len(card.types) == 2 for card in CARDS)
    assert len(SHIPPED.decks) == 3


def test_a_shipped_monster_breaks_two_shields():
    table = duel(ours={"field": ["Caldera Wyrm"]}, theirs={"shields": PLENTY[:5]}, content=SHIPPED)
    table.play(0, Attack(1))
    assert side(table, 1).shields == 3


def skirmish(*hand, enemy_secrets=()):
    """Both sides are worn, and rich, so that any card can be played and has something to do."""
    field = [{"card": name, "hp": 6, "eg": 2} for name in ("Ash Moth", "Quartz Lynx")]
    zones = {"field": field, "deck": PLENTY, "shields": PLENTY[:3], "tapped": PLENTY}
    ours = zones | {"hand": hand}
    theirs = zones | {"hand": ["Ember Newt", "Flame Dart"], "secrets": enemy_secrets}
    return duel(ours=ours, theirs=theirs, content=SHIPPED)


def first_play(table, name):
    return next(each for each in of_type(table.legal(0), PlayCommand) if each.card == name)


def outcome_of(told, card):
    """The events that follow from the card's own action."""
    resolved = next(e for e in of_type(told, events.ActionResolved) if e.action.card == card.name)
    return told[told.index(resolved) + 1 :]


@pytest.mark.parametrize(
    "card", [c for c in CARDS if not isinstance(c, Secret)], ids=lambda c: c.name
)
def test_every_card_can_be_played_and_changes_the_table(card):
    table = skirmish(card.name)
    before = [each.stats for seat in (0, 1) for each in side(table, seat).field]
    told = table.play(0, first_play(table, card.name))
    if card.kind in ("equipment", "terrain"):
        changed = before != [each.stats for seat in (0, 1) for each in side(table, seat).field]
        passives = of_type(end_turns(table, 2), events.PassiveTriggered)
        assert changed or card.name in [each.card for each in passives]
    else:
        assert outcome_of(told, card)


@pytest.mark.parametrize("card", SHIPPED.secrets.values(), ids=lambda card: card.name)
def test_every_secret_can_be_set_and_sprung(card):
    table = skirmish(card.name, enemy_secrets=["Hidden Embers"] * (card.answers == "secret"))
    table.play(0, first_play(table, card.name))
    if card.answers == "secret":
        table.play(0, Attack(1, 3))
        table.play(1, SpringSecret("Hidden Embers"))
    else:
        end_turns(table)
        table.play(1, TapAllEnergy())
        bait = {"summon": Summon("Ember Newt"), "spell": CastSpell("Flame Dart", 1)}
        table.play(1, bait.get(card.answers, UseMove(3, "Smoulder", 1)))
    caused = outcome_of(table.play(0, SpringSecret(card.name)), card)
    assert not isinstance(caused[0], events.ActionResolved)


@pytest.mark.parametrize("card", SHIPPED.fighters.values(), ids=lambda card: card.name)
def test_every_move_can_be_used_and_does_something(card):
    for each in card.moves:
        field = [{"card": card.name, "hp": 1}, {"card": "Ash Moth", "hp": 1, "eg": 0}]
        ours = {"field": field, "deck": PLENTY[:3]}
        table = duel(ours=ours, theirs={"field": ["Reef Crab"]}, content=SHIPPED)
        command = next(c for c in of_type(table.legal(0), UseMove) if c.move == each.name)
        assert outcome_of(table.play(0, command), card)


@pytest.mark.parametrize("deck", SHIPPED.decks)
def test_every_ready_deck_can_destroy_every_monster_with_normal_attacks_alone(deck):
    fighters = [SHIPPED.fighters[name] for name in SHIPPED.decks[deck] if name in SHIPPED.fighters]
    strongest = max(fighters, key=lambda card: card.attack).name
    for prey in SHIPPED.fighters:
        ours, theirs = (
            {"field": [name], "deck": PLENTY, "energy": PLENTY[:1]} for name in (strongest, prey)
        )
        table = duel(ours=ours, theirs=theirs, content=SHIPPED)
        while fighter(table, 2):
            table.play(0, Attack(1, 2))
            end_turns(table, 2)
        assert prey in side(table, 1).graveyard
