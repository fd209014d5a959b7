"""Moves are animated, unless the visitor asks for less motion, and input never waits for that."""

import pytest

from tests.support import clans, duel, hexwar, tiles
from tests.support.browser import plain
from turnlog.testing import LocalMatch
from turnlog_domain.games.clans.commands import MoveGroup
from turnlog_domain.games.duel.commands import Attack
from turnlog_domain.games.hexwar.commands import Shoot
from turnlog_domain.games.shields.commands import MoveShield

pytestmark = pytest.mark.full

FROZEN = """() => {
    performance.now = () => 0;
    const { animate } = Element.prototype;
    Element.prototype.animate = function (...args) { animate.apply(this, args).pause(); };
}"""
"""Holds each animation at its start, so that a slow machine cannot miss it."""

PLAYING = """(selector) => document.getAnimations()
    .filter(({ effect }) => effect.target.matches(selector))
    .map(({ effect }) => effect.getKeyframes()[0])
    .map(({ transform, filter }) => (transform ?? filter).split("(")[0])"""


@pytest.fixture
def watcher(visitor):
    visitor.go()
    visitor.page.emulate_media(reduced_motion="no-preference")
    visitor.page.evaluate(FROZEN)
    return visitor


def playing(visitor, selector="*"):
    return visitor.page.evaluate(PLAYING, selector)


def centre_of(visitor, selector):
    box = visitor.find(selector).bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def move_in(game):
    """A position, a move there by seat 0, and how each piece that it touches is animated."""
    match game:
        case "tiles":
            table = tiles.at(tiles.on(tiles.B1, 1, 1))
            looks = {"[data-cell=A1] .card": "translate", "[data-cell=B1] .card": "scaleX"}
            return table, tiles.placing(table, tiles.A1), looks
        case "duel":
            table = duel.duel(ours={"field": ["Pawn"]}, theirs={"field": ["Pawn"]})
            return table, Attack(1, 2), {".far .fighter": "brightness"}
        case "shields":
            stack = {"seat": 0, "space": [0, 1], "shield": "Oak Shield", "creatures": ["Pikeman"]}
            table = LocalMatch(game, position={"stacks": [stack], "phase": "move"})
            moves = (each for each in table.legal(0) if isinstance(each, MoveShield) and each.path)
            return table, next(moves), {".stack": "translate"}
        case "clans":
            table = clans.at("#0 .", clans.team(0, (0, 0)))
            return table, MoveGroup(1, (0, 1)), {".stack": "translate"}


@pytest.mark.parametrize("game", ["tiles", "duel", "shields", "clans"])
def test_a_move_is_animated_and_a_new_drawing_does_not_cut_it_short(watcher, game):
    table, command, looks = move_in(game)
    watcher.stage(table)
    assert playing(watcher) == []
    watcher.show(table, events=table.play(0, command))
    watcher.page.evaluate("stage.draw()")
    assert {piece: playing(watcher, piece) for piece in looks} == {
        piece: [look] for piece, look in looks.items()
    }
    watcher.page.evaluate("performance.now = () => 1000; stage.draw()")
    assert playing(watcher) == []


def test_nothing_moves_for_a_visitor_who_asks_for_less_motion(watcher):
    watcher.page.emulate_media(reduced_motion="reduce")
    table, command, _ = move_in("tiles")
    watcher.stage(table)
    watcher.show(table, events=table.play(0, command))
    assert playing(watcher) == []


def test_a_squad_takes_clicks_where_it_is_going_while_it_is_still_on_its_way(watcher):
    watcher.stage(hexwar.moving(hexwar.ours("E3", shot=hexwar.BOW), hexwar.theirs("E9")))
    set_out = centre_of(watcher, '[data-squad="0"] .cloth')
    moved = hexwar.ours("E5", shot=hexwar.BOW), hexwar.theirs("E9")
    watcher.show(hexwar.battle(*moved, phase="shooting"))
    assert centre_of(watcher, '[data-squad="0"] .cloth') == pytest.approx(set_out, abs=2)
    watcher.page.mouse.click(*set_out)
    assert watcher.lit(".chosen") == set()
    watcher.page.mouse.click(*centre_of(watcher, '.ground [data-hex="E5"]'))
    watcher.click("squad:1")
    assert watcher.sent == plain([Shoot(0, 1)])
