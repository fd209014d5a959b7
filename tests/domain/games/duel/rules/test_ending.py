from tests.support.duel import duel, effect, end_turns, monster, passive, spell
from tests.support.tables import of_type
from turnlog_domain.games.duel import events
from turnlog_domain.games.duel.commands import Attack, CastSpell
from turnlog_domain.kernel.contract.outcome import Result


def test_d3_one_attack_after_the_last_shield_wins():
    table = duel(ours={"field": ["Pawn", "Pawn"]}, theirs={"shields": ["Pawn"]})
    table.play(0, Attack(1))
    assert not table.over
    table.play(0, Attack(2))
    assert table.result == Result((1, 2), (6, 0), "direct_attack")


def test_d3_a_seat_that_must_draw_from_an_empty_deck_loses():
    table = duel(theirs={"deck": ["Pawn"]})
    end_turns(table, 2)
    assert not table.over
    end_turns(table)
    assert table.result == Result((1, 2), (0, 0), "empty_deck")


def test_d3_a_seat_that_a_card_makes_overdraw_loses_and_nothing_follows():
    greed = spell("Greed", effect("draw", amount=2), effect("draw", "opponent"))
    table = duel(greed, ours={"hand": ["Greed"], "deck": ["Pawn"]}, theirs={"deck": []})
    told = table.play(0, CastSpell("Greed"))
    assert of_type(told, events.GameDecided) == [events.GameDecided(1, "empty_deck")]


def test_d3_no_turn_begins_once_a_passive_has_ended_the_game():
    reader = monster("Reader", *[passive("turn_end", effect("draw"))] * 2)
    table = duel(reader, ours={"field": ["Reader"], "deck": []})
    assert end_turns(table) == [
        events.TurnEnded(0),
        events.PassiveTriggered(0, "Reader", "turn_end"),
        events.GameDecided(1, "empty_deck"),
    ]


def test_d25_the_score_is_the_enemy_shields_that_are_down():
    table = duel(ours={"shields": ["4x Pawn"]}, theirs={"shields": ["2x Pawn"]})
    assert table.view().scores == (3, 1)
