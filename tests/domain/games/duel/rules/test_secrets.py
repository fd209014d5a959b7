import pytest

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
from tests.support.tables import of_type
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
    table.play(0, SetSecret("Parry"))
    assert table.refusal(0, SetSecret("Parry")).rule == "D6"
    end_turns(table)
    table.play(1, Attack(1))
    table.play(0, SpringSecret("Parry"))
    assert side(table, 0).shields == 5


@pytest.mark.parametrize("viewer", [1, None])
def test_d16_nobody_else_learns_what_a_secret_is_or_what_it_cost(viewer):
    tables = [against(), against()]
    cheap, dear = (t.play(0, SetSecret(n)) for t, n in zip(tables, ["Parry", "Dear"], strict=True))
    assert seen(cheap, viewer) == seen(dear, viewer) == [events.SecretSet(0)]
    assert tables[0].view(viewer) == tables[1].view(viewer)
    assert tables[0].view(viewer).sides[0].tapped == ("Well",)
    assert [table.view(0).spare["Fire"] for table in tables] == [19, 11]


def test_d16_a_seat_has_two_secrets_at_most():
    table = against(own=["Foil"])
    table.play(0, SetSecret("Parry"))
    assert table.refusal(0, SetSecret("Dear")).rule == "D16"


def test_d16_a_sprung_secret_fills_its_place_until_the_end_of_the_turn():
    table = against("Parry", own=["Foil", "Dear"])
    table.play(0, Attack(1, 2))
    table.play(1, SpringSecret("Parry"))
    table.play(0, SpringSecret("Foil"))
    assert table.refusal(0, SetSecret("Parry")).rule == "D16"
    assert [side(table, seat).graveyard for seat in (0, 1)] == [(), ()]
    end_turns(table)
    assert [side(table, seat).graveyard for seat in (0, 1)] == [("Foil",), ("Parry",)]
    assert (side(table, 0).secrets, side(table, 0).sprung) == (("Dear",), ())


def test_d16_a_secret_takes_priority_over_the_action():
    table = against("Brace")
    table.play(0, Attack(1, 2))
    assert table.refusal(1, SpringSecret("Parry")).rule == "D16"
    table.play(1, SpringSecret("Brace"))
    assert hp(table)[2] == 10 - (3 - 2)


@pytest.mark.parametrize("action", ACTIONS)
def test_d17_a_seat_with_a_secret_is_asked_first_even_if_none_fits(action):
    table, unopposed = against("Foil"), against()
    (declared,) = table.play(0, ACTIONS[action])
    assert (table.waiting, table.legal(1)) == ((1,), [Pass()])
    assert table.refusal(1, EndTurn()).rule == "D17"
    passed, *outcome = table.play(1, Pass())
    assert passed == events.ReactionPassed(1)
    assert [declared, *outcome] == unopposed.play(0, ACTIONS[action])
    assert table.waiting == unopposed.waiting == (0,)


@pytest.mark.parametrize("viewer", [0, None])
def test_d17_being_asked_does_not_show_whether_a_secret_fits(viewer):
    fitting, idle = against("Parry"), against("Dear")
    for seat, command in ((0, Attack(1, 2)), (1, Pass())):
        assert seen(fitting.play(seat, command), viewer) == seen(idle.play(seat, command), viewer)
        assert fitting.view(viewer) == idle.view(viewer)


def test_d17_a_question_is_answered_only_once():
    table = against("Parry")
    table.play(0, Attack(1, 2))
    assert table.refusal(0, Pass()).code == "not_your_turn"
    assert table.default(1) == Pass()
    table.play(1, Pass())
    assert table.refusal(1, SpringSecret("Parry")).code == "not_your_turn"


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
    told = table.play(0, Attack(1, 2))
    for seat, card in [(1, "Parry"), (0, "Foil"), (1, "Foil"), (0, "Foil")][:depth]:
        told += table.play(seat, SpringSecret(card))
    while table.view().pending:
        told += table.play(table.waiting[0], Pass())
    assert [each.action.card for each in of_type(told, events.ActionResolved)] == resolved
    assert (hp(table)[2], table.view().pending) == (left, ())


def test_d17_a_nested_window_survives_being_stored():
    table = against("Parry", "Foil", own=["Foil"])
    table.play(0, Attack(1, 2))
    table.play(1, SpringSecret("Parry"))
    table.play(0, SpringSecret("Foil"))
    codec = codec_of(GAME)
    reloaded = Table(GAME, codec.thaw(codec.freeze(table.state), table.state.content), Dice(b""))
    assert reloaded.legal(1) == [Pass(), SpringSecret("Foil")]
    reloaded.play(1, SpringSecret("Foil"))
    assert reloaded.events == table.play(1, SpringSecret("Foil"))


def test_d17_an_action_whose_actor_has_gone_is_lost():
    table = against("Spikes")
    table.play(0, Attack(1, 2))
    (lost,) = of_type(table.play(1, SpringSecret("Spikes")), events.ActionLost)
    assert (lost.action.kind, lost.cause, hp(table)) == ("attack", "gone", {2: 10})


def test_d17_an_action_whose_target_has_gone_is_lost_with_its_costs_paid():
    table = against("Vanish")
    table.play(0, UseMove(1, "Jab", 2))
    table.play(1, SpringSecret("Vanish"))
    assert (fighter(table, 1).eg, fighter(table, 1).tapped, side(table, 1).shields) == (4, True, 5)


def test_d17_a_secret_whose_target_has_gone_is_lost_too():
    table = against("Spikes", own=["Retreat"])
    table.play(0, Attack(1, 2))
    table.play(1, SpringSecret("Spikes"))
    lost = of_type(table.play(0, SpringSecret("Retreat")), events.ActionLost)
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
        table.play(0, command)
        if action in answered:
            assert table.legal(1) == [Pass(), SpringSecret(card)]
        else:
            assert table.refusal(1, SpringSecret(card)).rule == "D20"


def test_d20_a_secret_that_needs_a_defender_cannot_answer_an_attack_on_the_shields():
    table = against("Brace", field=[])
    table.play(0, Attack(1))
    assert table.refusal(1, SpringSecret("Brace")).rule == "D20"


@pytest.mark.parametrize(("second", "left"), [(SpringSecret("Parry"), 10), (Pass(), 9)])
def test_d20_both_secrets_may_answer_one_action(second, left):
    table = against("Brace", "Parry")
    table.play(0, Attack(1, 2))
    table.play(1, SpringSecret("Brace"))
    table.play(1, second)
    assert (table.waiting, hp(table)[2], table.view().pending) == ((0,), left, ())


def test_d20_a_cancelled_action_takes_no_second_secret():
    table = against("Brace", "Parry")
    table.play(0, Attack(1, 2))
    table.play(1, SpringSecret("Parry"))
    assert (table.waiting, side(table, 1).secrets) == ((0,), ("Brace",))


def test_d20_in_version_1_one_action_is_answered_by_one_secret_at_most():
    table = against("Brace", "Parry", rules=1)
    table.play(0, Attack(1, 2))
    table.play(1, SpringSecret("Brace"))
    assert (table.waiting, hp(table)[2]) == ((0,), 9)


def test_d20_nothing_else_opens_a_window():
    table = against("Parry")
    plays = (Equip("Sword", 1), LayTerrain("Arena"), SetSecret("Dear"), PlaceEnergy("Pawn"))
    for command in (*plays, TapAllEnergy()):
        table.play(0, command)
        assert table.waiting == (0,)


def test_d20_a_cancelled_summon_goes_to_the_graveyard_with_its_cost_paid():
    table = against("No summon")
    table.play(0, Summon("Pawn"))
    table.play(1, SpringSecret("No summon"))
    assert (list(hp(table)), side(table, 0).graveyard) == ([1, 2], ("Pawn",))
    assert table.view(0).spare["Fire"] == 19


def test_d20_a_cancelled_spell_still_counts():
    table = against("No spell")
    table.play(0, CastSpell("Zap", 2))
    table.play(1, SpringSecret("No spell"))
    table.play(0, CastSpell("Zap", 2))
    assert (hp(table)[2], table.refusal(0, CastSpell("Zap", 2)).rule) == (8, "D15")


def test_d20_a_shield_laid_in_answer_meets_the_direct_attack():
    table = against("Last Stand", field=[], shields=[], deck=["Sword"])
    table.play(0, Attack(1))
    table.play(1, SpringSecret("Last Stand"))
    assert (table.over, side(table, 1).graveyard) == (False, ("Sword",))


def test_redealing_changes_every_hidden_zone_and_what_a_secret_cost():
    table = against()
    table.play(0, SetSecret("Dear"))
    state, dice = table.state, Dice(b"redeal")

    def zones():
        ours, theirs = state.players
        piles = (ours.hand, ours.secrets, ours.deck, ours.shields, theirs.deck, theirs.shields)
        return [tuple(pile) for pile in (*piles, state.paid_for)]

    before, deals = table.view(1), [zones()]
    for _ in range(3):
        GAME.redeal(state, 1, dice)
        deals.append(zones())
        assert table.view(1) == before
    assert all(len(set(versions)) > 1 for versions in zip(*deals, strict=True))
