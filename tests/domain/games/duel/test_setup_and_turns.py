import pytest

from tests.support.duel import (
    FILLERS,
    GAME,
    SHIPPED,
    duel,
    effect,
    end_turns,
    fighter,
    monster,
    move,
    pack,
    passive,
    side,
    spell,
    view,
)
from tests.support.tables import broken_rule, of_type, opened, play
from turnlog_domain.games.duel import events
from turnlog_domain.games.duel.commands import (
    Attack,
    CastSpell,
    EndTurn,
    Pass,
    PlaceEnergy,
    Summon,
    TapAllEnergy,
    UseMove,
)
from turnlog_domain.games.duel.content import DuelContent, Seat
from turnlog_domain.kernel import FaultsError
from turnlog_domain.kernel.outcome import Result
from turnlog_domain.kernel.seating import lay

CONTENT = DuelContent.load(pack())
FOURS = [f"4x {name}" for name in FILLERS]


def deck_faults(lines):
    setup = lay(GAME, CONTENT, None, 2)
    return [str(fault) for fault in GAME.seat_faults(setup, Seat(tuple(lines)))]


def test_d1_a_duel_has_two_seats():
    with pytest.raises(FaultsError, match="takes 2 seats, not 3"):
        lay(GAME, CONTENT, None, 3)


@pytest.mark.parametrize(("size", "legal"), [(39, False), (40, True), (50, True), (51, False)])
def test_d1_a_deck_has_40_to_50_cards(size, legal):
    faults = deck_faults((FILLERS * 4)[:size])
    assert faults == ([] if legal else [f"deck: has {size} cards, not 40 to 50 (D1)"])


def test_d1_a_deck_may_hold_four_of_a_name_and_one_of_a_hero():
    assert deck_faults([*FOURS[:10], "Chief"]) == []


def test_d1_an_illegal_deck_is_refused_with_every_limit_that_it_breaks():
    assert deck_faults(["5x Pawn", "2x chief", "Swrod"]) == [
        "deck.line 3: unknown name 'Swrod'; did you mean 'Sword'?",
        "deck: has 7 cards, not 40 to 50 (D1)",
        "deck: has 5 of Pawn, and 4 is the most (D1)",
        "deck: has 2 of Chief, and 1 is the most (D1)",
    ]


def test_a_seat_plays_the_deck_that_it_brings():
    table = opened("duel", [{"deck": FOURS[1:12]}, {"deck": "plain"}], content=CONTENT)
    own, ready = of_type(table.events, events.DeckShuffled)
    assert sorted(own.cards) == sorted(FILLERS[1:12] * 4)
    assert sorted(ready.cards) == sorted(FILLERS[:10] * 4)
    assert [next(GAME.fielded(table.state, seat))[1] for seat in (0, 1)] == ["own deck", "Plain"]


def test_a_seat_that_brings_no_deck_gets_a_ready_one_by_lot():
    table = opened("duel", dice=[3, 1])
    names = [shuffle.ready_deck for shuffle in of_type(table.events, events.DeckShuffled)]
    assert names == [SHIPPED.pack.decks[2].name, SHIPPED.pack.decks[0].name]


def test_d2_the_top_five_cards_are_shields_and_the_next_five_the_hand():
    table = opened("duel")
    for shuffle in of_type(table.events, events.DeckShuffled):
        player, cards = table.state.players[shuffle.seat], list(shuffle.cards)
        assert cards != list(SHIPPED.decks[shuffle.ready_deck])
        assert (player.shields, player.hand) == (cards[:5], sorted(cards[5:10]))
        assert player.deck == cards[10:]


@pytest.mark.parametrize("viewer", [0, 1, None])
def test_d2_nobody_sees_the_shields(viewer):
    one, other = (duel(ours={"shields": [name]}) for name in ("Pawn", "Sword"))
    assert view(one, viewer) == view(other, viewer)
    assert view(one, viewer).sides[0].shields == 1


@pytest.mark.parametrize("face", [1, 2])
def test_d2_the_first_seat_is_drawn_by_lot(face):
    table = opened("duel", [{"deck": "Plain"}] * 2, dice=[face], content=CONTENT)
    assert table.waiting == (face - 1,)


def test_d3_one_attack_after_the_last_shield_wins():
    table = duel(ours={"field": ["Pawn", "Pawn"]}, theirs={"shields": ["Pawn"]})
    play(table, 0, Attack(1))
    assert not table.over
    play(table, 0, Attack(2))
    assert GAME.outcome(table.state).result() == Result((1, 2), (6, 0), "direct_attack")


def test_d3_a_seat_that_must_draw_from_an_empty_deck_loses():
    table = duel(theirs={"deck": ["Pawn"]})
    end_turns(table, 2)
    assert not table.over
    end_turns(table)
    assert GAME.outcome(table.state).result() == Result((1, 2), (0, 0), "empty_deck")


def test_d3_so_does_one_that_a_card_makes_draw_more_than_it_has_and_nothing_follows():
    greed = spell("Greed", effect("draw", amount=2), effect("draw", "opponent"))
    table = duel(greed, ours={"hand": ["Greed"], "deck": ["Pawn"]}, theirs={"deck": []})
    told = play(table, 0, CastSpell("Greed"))
    assert of_type(told, events.GameDecided) == [events.GameDecided(1, "empty_deck")]


def test_d3_no_turn_begins_once_a_passive_has_ended_the_game():
    reader = monster("Reader", *[passive("turn_end", effect("draw"))] * 2)
    table = duel(reader, ours={"field": ["Reader"], "deck": []})
    assert end_turns(table) == [
        events.TurnEnded(0),
        events.PassiveTriggered(0, "Reader", "turn_end"),
        events.GameDecided(1, "empty_deck"),
    ]


def test_d4_a_turn_starts_with_one_draw_and_untaps_only_that_seats_cards():
    zones = {"field": [{"card": "Pawn", "tapped": True}], "deck": ["Zap", "Sword"]}
    table = duel(ours=zones, theirs=zones)
    end_turns(table)
    ours, theirs = side(table, 0), side(table, 1)
    assert (theirs.hand, theirs.energy, theirs.tapped) == (("Zap",), ("Well",), ())
    assert (ours.hand, ours.energy, ours.tapped) == ((), (), ("Well",))
    assert [fighter(table, number).tapped for number in (1, 2)] == [True, False]


def test_d4_the_first_seat_draws_nothing_on_its_first_turn():
    table = opened("duel")
    first = table.waiting[0]
    end_turns(table)
    assert (side(table, first).hand_size, side(table, 1 - first).hand_size) == (5, 6)


def test_d4_the_first_turn_allows_a_status_move_but_no_attack():
    rest = move("Rest", "status", effects=[effect("draw")])
    zones = {"field": ["Monk"]}
    table = duel(monster("Monk", moves=[move("Jab"), rest]), ours=zones, theirs=zones, turn=1)
    assert broken_rule(table, 0, Attack(1, 2)) == "D4"
    assert broken_rule(table, 0, UseMove(1, "Jab", 2)) == "D4"
    assert UseMove(1, "Rest") in table.legal(0)
    end_turns(table)
    assert Attack(2, 1) in table.legal(1)


def test_d4_actions_come_in_any_order():
    table = duel(ours={"field": ["Pawn"], "hand": ["Pawn", "Well"], "tapped": []})
    for command in (Attack(1), PlaceEnergy("Well"), TapAllEnergy(), Summon("Pawn"), Attack(2)):
        play(table, 0, command)
    assert side(table, 1).shields == 3


def test_d4_a_silent_seat_ends_its_turn_and_has_nothing_to_pass_on():
    table = duel(ours={"field": ["Pawn"]})
    assert table.question(0).default(table.state, 0) == EndTurn()
    assert broken_rule(table, 0, Pass()) == "D4"


def test_d25_the_score_is_the_enemy_shields_that_are_down():
    table = duel(ours={"shields": ["4x Pawn"]}, theirs={"shields": ["2x Pawn"]})
    assert view(table).scores == (3, 1)
