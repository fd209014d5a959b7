"""A preview is made from a seat's view, and is what the rules then do."""

import random

import pytest

from tests.support import tiles
from tests.support.duel import duel, effect, monster, move
from tests.support.tables import of_type
from turnlog.fronts import front_for
from turnlog.testing import LocalMatch
from turnlog_domain.games.duel.commands import Attack, UseMove
from turnlog_domain.games.duel.events import FighterStruck
from turnlog_domain.games.tiles.commands import PlaceCard
from turnlog_domain.games.tiles.events import TileFlipped, TurnStarted


def plays(game, seed, favoured, **setup):
    """Each favoured command of a random match, with its preview and its events."""
    table, whims = LocalMatch(game, seed=seed, dice=(), **setup), random.Random(seed)
    while table.waiting:
        seat = table.waiting[0]
        legal = table.legal(seat)
        command = whims.choice([each for each in legal if isinstance(each, favoured)] or legal)
        preview = front_for(game).preview(command, table.view(seat))
        happened = table.play(seat, command)
        if isinstance(command, favoured):
            yield command, preview, happened


@pytest.mark.parametrize("mode", ["3x4", "4x5-four"])
def test_the_flips_foretold_are_the_flips_made(mode):
    flipped = 0
    for seed in "abcdefgh":
        for command, preview, happened in plays("tiles", seed, PlaceCard, options={"mode": mode}):
            turns = [at for at, event in enumerate(happened) if isinstance(event, TurnStarted)]
            flips = of_type(happened[: min(turns, default=None)], TileFlipped)
            notes = {event.cell: "flips" for event in flips}
            notes |= {command.cell: f"+{len(flips)}"} if flips else {}
            assert preview == {"cell:{},{}".format(*cell): note for cell, note in notes.items()}
            flipped += len(flips)
    assert flipped > 20


@pytest.mark.parametrize("rules", [1, 2])
def test_a_flip_that_depends_on_the_version_of_the_rules_is_not_foretold(rules):
    table = tiles.at(tiles.on(tiles.B1, 1, 1, tiles.wall("left")), rules=rules)
    command = tiles.placing(table, tiles.A1, 9, tiles.MACE, tiles.wall("right"))
    assert front_for("tiles").preview(command, table.view(0)) == {"cell:0,0": "?"}


def test_the_damage_foretold_is_the_damage_dealt():
    checked = 0
    for seed in "abc":
        for _, preview, happened in plays("duel", seed, Attack | UseMove):
            for blow in of_type(happened, FighterStruck):
                words = preview[f"fighter:{blow.fighter.id}"].removesuffix(", falls")
                assert words == (f"−{blow.amount} HP" if blow.amount else "no damage")
                checked += 1
    assert checked > 10


def test_a_deadly_blow_says_so_and_a_secret_changes_no_preview():
    medic = monster("Medic", moves=[move("Mend", "status", effects=[effect("heal", "ally", 2)])])
    for secrets in ([], ["Parry"]):
        theirs = {"field": [{"card": "Pawn", "hp": 1}], "secrets": secrets}
        view = duel(medic, ours={"field": ["Medic"]}, theirs=theirs).view(0)
        assert front_for("duel").preview(Attack(1, 2), view) == {"fighter:2": "−3 HP, falls"}
        assert front_for("duel").preview(UseMove(1, "Mend", 1), view) == {}
