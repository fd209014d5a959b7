"""Only its own seat is told what a faction does."""

import msgspec
import pytest

from tests.support.clans import GAME, SHIPPED, crowded, pack, trait
from turnlog.testing import LocalMatch
from turnlog_domain.games.clans.content.faces import trait_text
from turnlog_domain.kernel import Dice
from turnlog_domain.kernel.match.aggregate import seen


def text_of(value):
    return msgspec.json.encode(value).decode()


def test_c3_a_seat_is_told_its_own_advantages_and_drawbacks():
    table = LocalMatch("clans", [{"gender": "female"}, {}])
    own = table.view(0).own
    assert own.advantages == ("+1 HP for each soldier",)
    assert own.drawbacks == ("+1 gold to build",)
    assert own.build_costs["inn"] == 5
    assert seen(table.events, 0)[0].traits == own.traits


@pytest.mark.parametrize("viewer", [None, 0, 1, 2])
def test_c3_the_opening_tells_others_only_a_factions_name(viewer):
    """The same match under a pack in which every other clan's faction does something else."""
    real = LocalMatch("clans", [{}] * 3)
    kept = None if viewer is None else real.state.clans[viewer].faction
    income = {
        name: [trait("income", t.amount) for t in faction.traits if t.stat == "income"]
        for name, faction in SHIPPED.factions.items()
    }
    factions = [
        msgspec.to_builtins(each)
        if each.name == kept
        else {"name": each.name, "traits": [*income[each.name], trait("hp", 7), trait("hp", -5)]}
        for each in SHIPPED.pack.factions
    ]
    other = LocalMatch("clans", [{}] * 3, content=pack(factions=factions))
    assert real.events != other.events
    assert seen(real.events, viewer) == seen(other.events, viewer)
    assert real.view(viewer) == other.view(viewer)


def test_c3_nothing_that_a_spectator_gets_in_a_match_states_a_trait():
    table = LocalMatch("clans", position=crowded(4), seats=4)
    telling = ['"stat"', *(trait_text(t) for clan in table.state.clans for t in clan.traits)]
    assert any(word in text_of(table.view(0)) for word in telling)
    for happened in table.moves():
        shown = text_of([seen(happened, None), table.view()])
        assert not [word for word in telling if word in shown]


@pytest.mark.parametrize("viewer", [None, 1])
def test_redealing_changes_the_traits_of_every_other_clan(viewer):
    state = LocalMatch("clans", [{}] * 4).state
    before = [clan.traits for clan in state.clans]
    GAME.redeal(state, viewer, Dice(b""))
    same = [seat for seat, clan in enumerate(state.clans) if clan.traits == before[seat]]
    assert same == ([] if viewer is None else [viewer])
