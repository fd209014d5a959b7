"""The collection and its rewards."""

import msgspec
import pytest

from tests.support.tiles import GAME, LIBRARY, SHIPPED, all_but, at
from turnlog_domain.games.tiles.board import GRIDS
from turnlog_domain.games.tiles.content.pack import Seat
from turnlog_domain.kernel import Dice, Outcome, Reward
from turnlog_domain.kernel.match.committing import Submission
from turnlog_domain.kernel.match.seating import lay
from turnlog_domain.players import commands, decider
from turnlog_domain.players.aggregate import Player
from turnlog_domain.players.collecting import equipment, level
from turnlog_domain.players.notes import Notes
from turnlog_domain.players.quota import DAY_MS

CELLS = GRIDS["3x4"].cells


def send(player, command, now=0):
    decision = decider.decide(player, Notes(), command, now, LIBRARY)
    player.commit(Submission("c", None, command, at=now), "", decision.events)
    return player


def registered():
    return send(Player("p"), commands.RegisterPlayer("Name"))


def reward(covered, ranks, seed=0, **brought):
    state, outcome = at(*all_but(*CELLS[covered:])).state, Outcome(ranks, (0, 0), "any")
    state.full = covered == len(CELLS)
    return GAME.progression.reward(
        state, outcome, 0, Seat(**{"deck": ()} | brought), Dice(b"", seed)
    )


@pytest.mark.parametrize("mode", GRIDS)
def test_t33_a_new_player_has_a_legal_deck_for_each_mode(mode):
    setup = lay(GAME, SHIPPED, {"mode": mode}, None)
    seat = msgspec.convert(equipment(registered(), GAME, SHIPPED, setup.options), Seat)
    assert (len(seat.deck), list(GAME.seat_faults(setup, seat))) == (GRIDS[mode].deck, [])


def test_t34_only_a_match_that_was_played_out_with_your_own_deck_earns():
    assert reward(12, (2, 1)) == reward(12, (1, 1)) == Reward(10)
    assert reward(6, (1, 2)).experience == 20
    assert reward(5, (1, 2)) is reward(6, (2, 1)) is reward(12, (1, 2), deck=None) is None


def test_t35_a_higher_level_earns_stronger_cards_and_experience_raises_it():
    def strength(level):
        return sum(sum(reward(12, (1, 2), n, level=level).cards[0]["sides"]) for n in range(30))

    assert strength(1) < strength(5) < strength(10)
    player, first = registered(), SHIPPED.pack.career.thresholds[0]
    for match, experience, reached in (("a", first - 1, 1), ("b", 1, 2)):
        send(player, commands.SettleMatch(match, "tiles", Reward(experience)))
        assert level(player, GAME, SHIPPED) == reached


def test_t36_five_matches_against_bots_earn_in_any_day():
    player = registered()
    for number, now in enumerate([0, 1, 2, 3, 4, DAY_MS - 1, DAY_MS, DAY_MS]):
        send(player, commands.SettleMatch(f"m{number}", "tiles", Reward(1), alone=True), now)
    assert list(player.rewards) == ["m0", "m1", "m2", "m3", "m4", "m6"]
