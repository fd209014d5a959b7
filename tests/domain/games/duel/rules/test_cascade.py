from tests.support.duel import duel, effect, end_turns, hp, monster, passive, spell, terrain
from tests.support.tables import of_type
from turnlog_domain.games.duel import events
from turnlog_domain.games.duel.commands import Attack, CastSpell


def acted(told):
    return [each.card for each in of_type(told, events.PassiveTriggered)]


def test_d22_passives_wait_until_the_whole_action_has_resolved():
    troll = monster("Troll", passive("hurt", effect("heal", "self", 9)))
    twice = spell("Twice", effect("damage", "enemy", 5), effect("damage", "enemy", 5))
    table = duel(troll, twice, ours={"hand": ["Twice"]}, theirs={"field": ["Troll"]})
    assert acted(table.play(0, CastSpell("Twice", 1))) == []
    assert hp(table) == {}


def test_d22_passives_act_in_the_order_in_which_they_were_set_off():
    cards = [
        terrain("Plain", passive("turn_end", effect("draw"))),
        monster("First", passive("turn_end", effect("damage", "enemies", 1))),
        monster("Second", passive("turn_end", effect("draw"))),
        monster("Third", passive("hurt", effect("draw"))),
    ]
    theirs = {"field": ["Third"], "terrain": "Plain"}
    table = duel(*cards, ours={"field": ["First", "Second"]}, theirs=theirs)
    assert acted(end_turns(table)) == ["Plain", "First", "Second", "Third"]


def test_d22_a_passive_is_lost_once_its_fighter_has_left():
    passives = [passive("turn_end", word) for word in (effect("dismiss", "self"), effect("draw"))]
    table = duel(monster("Shy", *passives), ours={"field": ["Shy"]})
    assert acted(end_turns(table)) == ["Shy"]


def test_d22_passives_that_would_set_each_other_off_for_ever_stop_at_50():
    words = (effect("heal", "self", 9), effect("damage", "rival", 1))
    mirror = monster("Mirror", *(passive("hurt", word) for word in words))
    table = duel(mirror, ours={"field": ["Mirror"]}, theirs={"field": ["Mirror"]})
    told = table.play(0, Attack(1, 2))
    assert (len(acted(told)), told[-1]) == (50, events.PassivesStopped(50))
    end_turns(table)
    assert len(acted(table.play(1, Attack(2, 1)))) == 50
