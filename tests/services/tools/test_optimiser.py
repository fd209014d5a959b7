"""`turnlog simulate --optimise`, and the rosters that it draws on."""

import json
from collections import Counter
from random import Random

import pytest

from turnlog import catalog
from turnlog.cli import run
from turnlog.cli.setups import seats_from
from turnlog.tools import optimiser, parallel
from turnlog.tools.simulation import Plan
from turnlog_domain.kernel import parse
from turnlog_domain.kernel.match.seating import lay


@pytest.fixture(autouse=True)
def one_core(monkeypatch):
    monkeypatch.setattr(parallel, "cores", lambda: 1)


def faults_of(game, seat):
    setup = lay(game, catalog.shipped_pack(game), {}, 2)
    return list(game.seat_faults(setup, parse(seat, game.seat_type)))


@pytest.mark.parametrize("name", ["shields", "duel", "hexwar"])
def test_a_collection_holds_its_ready_lists_and_they_are_legal(name):
    game = catalog.game_named(name)
    roster = game.roster(lay(game, catalog.shipped_pack(game), {}, 2))
    assert len(roster.ready) >= 2
    for names in roster.ready.values():
        assert set(names) <= {each.name for each in roster.listings}
        assert faults_of(game, {roster.field: names}) == []


def test_the_search_finds_a_planted_edge_and_measures_it_on_fresh_deals(monkeypatch):
    game, seeds = catalog.game_named("duel"), []
    pack = catalog.shipped_pack(game)

    def spells_win(plan, bout):
        seeds.append(bout.seed)
        mine, theirs = (
            sum(name in pack.spells for name in pack.lists.read(seat["deck"]).cards)
            for seat in (bout.challenger, bout.rival)
        )
        return Counter(won=(mine > theirs) + (mine > theirs + 8))

    monkeypatch.setattr(optimiser, "_play_bout", spells_win)
    plan = Plan("duel", pack.source, {}, [{}, {}], ["random"] * 2, "a")
    found = optimiser.optimise(plan, 300, 4, lambda count: None)
    assert [(each.name, each.won) for each in found.wins] == [(name, 4) for name in pack.decks]
    assert len(seeds) == len(set(seeds))


@pytest.mark.full
def test_the_same_seed_finds_the_same_legal_list(capsys):
    def found(seed):
        small = ["--effort", "1", "--matches", "2", "--bot", "random", "--json", "--seed", seed]
        assert run(["simulate", "duel", "--optimise", *small]) == 0
        return json.loads(capsys.readouterr().out)

    report = found("a")
    assert report == found("a") != found("b")
    assert faults_of(catalog.game_named("duel"), report["seat"]) == []
    assert {each["played"] for each in report["wins"]} == {2}


@pytest.mark.full
def test_what_it_prints_can_be_played_with_its_guardian(capsys, tmp_path):
    small = ["--effort", "1", "--matches", "2", "--bot", "random"]
    assert run(["simulate", "shields", "--optimise", *small, "--json"]) == 0
    seat = json.loads(capsys.readouterr().out)["seat"]
    assert run(["simulate", "shields", "--optimise", *small]) == 0
    printed = capsys.readouterr().out
    (file := tmp_path / "best").write_text(printed[printed.index("{") : printed.index("}") + 1])
    game = catalog.game_named("shields")
    setup = lay(game, catalog.shipped_pack(game), {}, 2)
    assert "guardian" in seat
    assert seats_from(game, setup, [str(file)])[0] == seat


def test_variations_are_legal_and_try_the_seats_other_fields_too():
    game = catalog.game_named("shields")
    pack = catalog.shipped_pack(game)
    workshop = optimiser.Workshop(Plan("shields", pack.source, {}, [{}, {}], [], ""))
    climber = optimiser.Climber(workshop, next(iter(workshop.ready.values())), Random(0))
    seats = [workshop.seat(climber.variation()) for _ in range(8)]
    assert [fault for seat in seats for fault in faults_of(game, seat)] == []
    assert len({tuple(seat["deck"]) for seat in seats}) == 8
    assert len({seat["guardian"] for seat in seats}) > 1


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["clans"], "clans declares no decks or armies"), (["duel", "--csv"], "no --csv")],
)
def test_what_cannot_be_optimised_is_refused(capsys, arguments, cause):
    assert run(["simulate", *arguments, "--optimise"]) == 2
    assert cause in capsys.readouterr().err
