import pytest

from tests.domain.games.playing import view
from tests.support.duel import (
    GAME,
    boost,
    duel,
    effect,
    end_turns,
    fighter,
    hp,
    monster,
    move,
    secret,
    side,
)
from tests.support.tables import broken_rule, of_type, play
from turnlog_domain.games.duel import events
from turnlog_domain.games.duel.commands import (
    Attack,
    CastSpell,
    EndTurn,
    Equip,
    LayTerrain,
    Pass,
    PlaceEnergy,
    SetSecret,
    SpringSecret,
    Summon,
    TapAllEnergy,
    UseMove,
)
from turnlog_domain.kernel import Dice, Table
from turnlog_domain.kernel.match.aggregate import seen
from turnlog_domain.kernel.match.codec import codec_of

MONK = monster("Monk", moves=[move("Jab"), move("Rest", "status", effects=[effect("draw")])])
CARDS = [
    MONK,
    *(secret(f"No {kind}", kind, effect("cancel")) for kind in ("summon", "spell", "move")),
    secret("Dear", "spell", effect("cancel"), cost=9, types=["Water"]),
    secret("Spikes", "attack", effect("damage", "rival", 10)),
    secret("Vanish", "attack", effect("dismiss", "defender")),
    secret("Brace", "attack", boost("defender", "defence", 2)),
    secret("Retreat", "secret", effect("dismiss", "allies")),
    secret("Last Stand", "attack", effect("fortify")),
]
ACTIONS = {
    "summon": Summon("Pawn"),
    "spell": CastSpell("Zap", 2),
    "status move": UseMove(1, "Rest"),
    "attacking move": UseMove(1, "Jab", 2),
    "attack": Attack(1, 2),
}


def against(*secrets, own=(), rules=None, **theirs):
    hand = ["Pawn", "Zap", "Zap", "Zap", "Sword", "Arena", "Parry", "Dear"]
    ours = {"field": ["Monk"], "hand": hand, "secrets": own}
    theirs = {"field": ["Pawn"], "secrets": secrets} | theirs
    return duel(*CARDS, ours=ours, theirs=theirs, rules=rules)


def test_d16_a_secret_is_paid_for_when_set_and_not_when_sprung():
    table = duel(ours={"hand": ["2x Parry"], "tapped": ["Pawn"]}, theirs={"field": ["Pawn"]})
    play(table, 0, SetSecret("Parry"))
    assert broken_rule(table, 0, SetSecret("Parry")) == "D6"
    end_turns(table)
    play(table, 1, Attack(1))
    play(table, 0, SpringSecret("Parry"))
    assert side(table, 0).shields == 5


@pytest.mark.parametrize("viewer", [1, None])
def test_d16_nobody_else_learns_what_a_secret_is_or_what_it_cost(viewer):
    tables = [against(), against()]
    cheap, dear = (play(t, 0, SetSecret(n)) for t, n in zip(tables, ["Parry", "Dear"], strict=True))
    assert seen(cheap, viewer) == seen(dear, viewer) == [events.SecretSet(0)]
    assert view(tables[0], viewer) == view(tables[1], viewer)
    assert view(tables[0], viewer).sides[0].tapped == ("Well",)
    assert [view(table, 0).spare["Fire"] for table in tables] == [19, 11]


def test_d16_a_seat_has_two_secrets_at_most():
    table = against(own=["Foil"])
    play(table, 0, SetSecret("Parry"))
    assert broken_rule(table, 0, SetSecret("Dear")) == "D16"


def test_d16_a_sprung_secret_fills_its_place_until_the_end_of_the_turn():
    table = against("Parry", own=["Foil", "Dear"])
    play(table, 0, Attack(1, 2))
    play(table, 1, SpringSecret("Parry"))
    play(table, 0, SpringSecret("Foil"))
    assert broken_rule(table, 0, SetSecret("Parry")) == "D16"
    assert [side(table, seat).graveyard for seat in (0, 1)] == [(), ()]
    end_turns(table)
    assert [side(table, seat).graveyard for seat in (0, 1)] == [("Foil",), ("Parry",)]
    assert (side(table, 0).secrets, side(table, 0).sprung) == (("Dear",), ())


def test_d16_a_secret_takes_priority_over_the_action():
    table = against("Brace")
    play(table, 0, Attack(1, 2))
    assert broken_rule(table, 1, SpringSecret("Parry")) == "D16"
    play(table, 1, SpringSecret("Brace"))
    assert hp(table)[2] == 10 - (3 - 2)


@pytest.mark.parametrize("action", ACTIONS)
def test_d17_a_seat_with_a_secret_is_asked_first_even_if_none_fits(action):
    table, unopposed = against("Foil"), against()
    (declared,) = play(table, 0, ACTIONS[action])
    assert (table.waiting, table.legal(1)) == ((1,), [Pass()])
    assert broken_rule(table, 1, EndTurn()) == "D17"
    passed, *outcome = play(table, 1, Pass())
    assert passed == events.ReactionPassed(1)
    assert [declared, *outcome] == play(unopposed, 0, ACTIONS[action])
    assert table.waiting == unopposed.waiting == (0,)


@pytest.mark.parametrize("viewer", [0, None])
def test_d17_being_asked_does_not_show_whether_a_secret_fits(viewer):
    fitting, idle = against("Parry"), against("Dear")
    for seat, command in ((0, Attack(1, 2)), (1, Pass())):
        assert seen(play(fitting, seat, command), viewer) == seen(play(idle, seat, command), viewer)
        assert view(fitting, viewer) == view(idle, viewer)


def test_d17_a_question_is_answered_only_once():
    table = against("Parry")
    play(table, 0, Attack(1, 2))
    assert table.objection(0, Pass()).code == "not_your_turn"
    assert table.question(1).default(table.state, 1) == Pass()
    play(table, 1, Pass())
    assert table.objection(1, SpringSecret("Parry")).code == "not_your_turn"


@pytest.mark.parametrize(
    ("depth", "resolved", "left"),
    [
        (1, ["Parry"], 10),
        (2, ["Foil", "Monk"], 7),
        (3, ["Foil", "Parry"], 10),
        (4, ["Foil", "Foil", "Monk"], 7),
    ],
)
def test_d17_windows_nest_and_the_last_secret_sprung_resolves_first(depth, resolved, left):
    table = against("Parry", "Foil", own=["Foil", "Foil"])
    told = play(table, 0, Attack(1, 2))
    for seat, card in [(1, "Parry"), (0, "Foil"), (1, "Foil"), (0, "Foil")][:depth]:
        told += play(table, seat, SpringSecret(card))
    while view(table).pending:
        told += play(table, table.waiting[0], Pass())
    assert [each.action.card for each in of_type(told, events.ActionResolved)] == resolved
    assert (hp(table)[2], view(table).pending) == (left, ())


def test_d17_a_nested_window_survives_being_stored():
    table = against("Parry", "Foil", own=["Foil"])
    play(table, 0, Attack(1, 2))
    play(table, 1, SpringSecret("Parry"))
    play(table, 0, SpringSecret("Foil"))
    codec = codec_of(GAME)
    reloaded = Table(GAME, codec.thaw(codec.freeze(table.state), table.state.content), Dice(b""))
    assert reloaded.legal(1) == [Pass(), SpringSecret("Foil")]
    assert play(reloaded, 1, SpringSecret("Foil")) == play(table, 1, SpringSecret("Foil"))


def test_d17_an_action_whose_actor_has_gone_is_lost():
    table = against("Spikes")
    play(table, 0, Attack(1, 2))
    (lost,) = of_type(play(table, 1, SpringSecret("Spikes")), events.ActionLost)
    assert (lost.action.kind, lost.cause, hp(table)) == ("attack", "gone", {2: 10})


def test_d17_an_action_whose_target_has_gone_is_lost_with_its_costs_paid():
    table = against("Vanish")
    play(table, 0, UseMove(1, "Jab", 2))
    play(table, 1, SpringSecret("Vanish"))
    assert (fighter(table, 1).eg, fighter(table, 1).tapped, side(table, 1).shields) == (4, True, 5)


def test_d17_a_secret_whose_target_has_gone_is_lost_too():
    table = against("Spikes", own=["Retreat"])
    play(table, 0, Attack(1, 2))
    play(table, 1, SpringSecret("Spikes"))
    lost = of_type(play(table, 0, SpringSecret("Retreat")), events.ActionLost)
    assert [(each.action.card, each.cause) for each in lost] == [
        ("Spikes", "gone"),
        ("Monk", "gone"),
    ]


@pytest.mark.parametrize(
    ("card", "answered"),
    [
        ("No summon", ["summon"]),
        ("No spell", ["spell"]),
        ("No move", ["status move", "attacking move"]),
        ("Parry", ["attacking move", "attack"]),
        ("Foil", []),
    ],
)
def test_d20_a_secret_answers_only_what_it_names(card, answered):
    for action, command in ACTIONS.items():
        table = against(card)
        play(table, 0, command)
        if action in answered:
            assert table.legal(1) == [Pass(), SpringSecret(card)]
        else:
            assert broken_rule(table, 1, SpringSecret(card)) == "D20"


def test_d20_a_secret_that_needs_a_defender_cannot_answer_an_attack_on_the_shields():
    table = against("Brace", field=[])
    play(table, 0, Attack(1))
    assert broken_rule(table, 1, SpringSecret("Brace")) == "D20"


@pytest.mark.parametrize(("second", "left"), [(SpringSecret("Parry"), 10), (Pass(), 9)])
def test_d20_both_secrets_may_answer_one_action(second, left):
    table = against("Brace", "Parry")
    play(table, 0, Attack(1, 2))
    play(table, 1, SpringSecret("Brace"))
    play(table, 1, second)
    assert (table.waiting, hp(table)[2], view(table).pending) == ((0,), left, ())


def test_d20_a_cancelled_action_takes_no_second_secret():
    table = against("Brace", "Parry")
    play(table, 0, Attack(1, 2))
    play(table, 1, SpringSecret("Parry"))
    assert (table.waiting, side(table, 1).secrets) == ((0,), ("Brace",))


def test_d20_in_version_1_one_action_is_answered_by_one_secret_at_most():
    table = against("Brace", "Parry", rules=1)
    play(table, 0, Attack(1, 2))
    play(table, 1, SpringSecret("Brace"))
    assert (table.waiting, hp(table)[2]) == ((0,), 9)


def test_d20_nothing_else_opens_a_window():
    table = against("Parry")
    plays = (Equip("Sword", 1), LayTerrain("Arena"), SetSecret("Dear"), PlaceEnergy("Pawn"))
    for command in (*plays, TapAllEnergy()):
        play(table, 0, command)
        assert table.waiting == (0,)


def test_d20_a_cancelled_summon_goes_to_the_graveyard_with_its_cost_paid():
    table = against("No summon")
    play(table, 0, Summon("Pawn"))
    play(table, 1, SpringSecret("No summon"))
    assert (list(hp(table)), side(table, 0).graveyard) == ([1, 2], ("Pawn",))
    assert view(table, 0).spare["Fire"] == 19


def test_d20_a_cancelled_spell_still_counts():
    table = against("No spell")
    play(table, 0, CastSpell("Zap", 2))
    play(table, 1, SpringSecret("No spell"))
    play(table, 0, CastSpell("Zap", 2))
    assert (hp(table)[2], broken_rule(table, 0, CastSpell("Zap", 2))) == (8, "D15")


def test_d20_a_shield_laid_in_answer_meets_the_direct_attack():
    table = against("Last Stand", field=[], shields=[], deck=["Sword"])
    play(table, 0, Attack(1))
    play(table, 1, SpringSecret("Last Stand"))
    assert (table.over, side(table, 1).graveyard) == (False, ("Sword",))


def test_redealing_changes_every_hidden_zone_and_what_a_secret_cost():
    table = against()
    play(table, 0, SetSecret("Dear"))
    state, dice = table.state, Dice(b"redeal")

    def zones():
        ours, theirs = state.players
        piles = (ours.hand, ours.secrets, ours.deck, ours.shields, theirs.deck, theirs.shields)
        return [tuple(pile) for pile in (*piles, state.paid_for)]

    before, deals = view(table, 1), [zones()]
    for _ in range(3):
        GAME.redeal(state, 1, dice)
        deals.append(zones())
        assert view(table, 1) == before
    assert all(len(set(versions)) > 1 for versions in zip(*deals, strict=True))
