"""What the five tables have in common."""

import pytest

from tests.support import clans, duel, hexwar, tiles
from tests.support.games import SHIPPED
from turnlog.testing import LocalMatch

pytestmark = pytest.mark.full


def choice_in(game):
    """A position, and a first click there that leaves a target to be chosen."""
    match game:
        case "tiles":
            return tiles.at(hands=[[tiles.card(id="a")]]), "card:a"
        case "shields":
            stack = {"seat": 0, "space": [0, 1], "shield": "Oak Shield", "creatures": ["Pikeman"]}
            return LocalMatch(game, position={"stacks": [stack]}), "space:B1"
        case "duel":
            return duel.duel(ours={"hand": ["Pawn"]}, theirs={"field": ["Pawn"]}), "hand:Pawn"
        case "clans":
            return clans.at("#0", clans.team(0, (0, 0))), "group:1"
        case "hexwar":
            return hexwar.moving(hexwar.ours("E5"), hexwar.theirs("H5")), "squad:1"


@pytest.mark.parametrize("game", SHIPPED)
def test_the_keyboard_reads_what_it_cannot_pick_except_during_a_choice(visitor, game):
    table, key = choice_in(game)
    visitor.stage(table)
    only_readable = visitor.find("[tabindex]:not([data-pick], [data-scroll])")
    only_readable.first.focus()
    assert visitor.page.locator(".help").text_content()
    visitor.click(key)
    assert visitor.lit()
    assert only_readable.count() == 0


@pytest.mark.parametrize(("game", "seat"), [("tiles", ".plaque"), ("hexwar", ".army")])
def test_a_name_stays_text(phone, game, seat):
    name = "<u>" + "W" * 57 + "</u>"
    phone.stage(choice_in(game)[0], names=("North", name))
    assert phone.texts(f"{seat}.seat-1 bdi") == [name]
    assert phone.fits()
