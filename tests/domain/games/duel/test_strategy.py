import pytest

from tests.support.duel import GAME, SHIPPED, duel, monster, move
from tests.support.tables import of_type, played_against
from turnlog.testing import LocalMatch
from turnlog_domain.bots.choose import GreedyBot, RandomBot, SearchBot
from turnlog_domain.bots.selfplay import play_out
from turnlog_domain.games.duel.commands import (
    Attack,
    PlaceEnergy,
    SpringSecret,
    Summon,
    TapAllEnergy,
    UseMove,
)
from turnlog_domain.games.duel.content.pack import Seat
from turnlog_domain.games.duel.state import Verdict
from turnlog_domain.kernel import Dice
from turnlog_domain.kernel.match.seating import lay

SETUP = lay(GAME, SHIPPED, None, 2)


def test_hidden_cards_are_guessed_from_the_ready_deck_that_fits_what_has_been_shown():
    theirs = {"energy": ["Reef Crab"], "hand": ["9x Ember Newt"]}
    table = duel(theirs=theirs, content=SHIPPED)
    imagined = GAME.strategy.imagine(SETUP, table.view(0), 0, Dice(b""))
    assert set(imagined.players[1].hand) <= set(SHIPPED.decks["Tide and Thunder"])


@pytest.mark.parametrize("secrets", [[], ["Foil"]])
def test_greedy_aims_at_a_weakness_even_if_its_attack_must_wait_for_an_answer(secrets):
    mage = monster("Mage", moves=[move("Flame"), move("Wave", element="Water")])
    theirs = {"field": ["Pawn", "Cinder"], "secrets": secrets}
    table = duel(mage, monster("Cinder", weak=["Water"]), ours={"field": ["Mage"]}, theirs=theirs)
    assert table.choice(0, "greedy") == UseMove(1, "Wave", 3)


def test_greedy_springs_a_secret_against_the_direct_attack_and_judging_changes_nothing():
    table = duel(ours={"field": ["Pawn"]}, theirs={"shields": [], "secrets": ["Parry"]})
    table.play(0, Attack(1))
    before = table.view(1)
    assert GAME.strategy.evaluate(table.state, 1) < -1
    assert table.view(1) == before
    assert table.choice(1, "greedy") == SpringSecret("Parry")


@pytest.mark.parametrize("seed", ["a", "b", "c"])
@pytest.mark.parametrize("seat", [0, 1])
def test_greedy_beats_random_by_a_direct_attack(seat, seed):
    bots = [GreedyBot() if each == seat else RandomBot() for each in (0, 1)]
    table, _ = play_out(GAME, SETUP, [Seat(), Seat()], bots, seed)
    assert table.state.verdict == Verdict(seat, "direct_attack")


def swarm(table, seat):
    """Make energy until there are four cards of it, summon what can be paid for, and attack."""
    player = table.state.players[seat]
    kinds = [PlaceEnergy] * (len(player.energy + player.tapped) < 4) + [
        TapAllEnergy,
        Summon,
        Attack,
    ]
    wanted = (each for kind in kinds for each in of_type(table.legal(seat), kind))
    return next(wanted, None) or table.default(seat)


@pytest.mark.parametrize("plan", [LocalMatch.default, swarm])
@pytest.mark.parametrize(
    ("bot", "matches"),
    [(GreedyBot(), 12), pytest.param(SearchBot(), 2, marks=pytest.mark.full)],
)
def test_a_bot_beats_a_seat_with_one_plan_by_a_direct_attack(bot, matches, plan):
    tables = [played_against(plan, bot, "duel", n % 2, str(n)) for n in range(matches)]
    won = [table.state.verdict == Verdict(n % 2, "direct_attack") for n, table in enumerate(tables)]
    assert sum(won) >= 0.75 * matches


def test_search_spends_its_energy_on_two_cards_that_outweigh_the_one_that_greedy_picks():
    cards = [monster("Giant", cost=3, hp=14), monster("Twin", cost=2)]
    ours = {"hand": ["Giant", "2x Twin"], "tapped": ["4x Zap"]}
    table = duel(*cards, ours=ours, theirs={"field": ["Pawn"]}, energy_placed=True)
    assert (table.choice(0, "greedy"), table.choice(0, SearchBot(300))) == (
        Summon("Giant"),
        Summon("Twin"),
    )
