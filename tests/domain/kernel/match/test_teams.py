import msgspec
import pytest

from tests.domain.kernel.match.live import LiveMatch
from tests.support.games import install
from tests.support.party import GoesOn, Partners, Pull, Together, Tug
from turnlog import catalog, conformance
from turnlog.fronts.narrator import Narrator
from turnlog.logfile import Log
from turnlog.tools.parquet.tables import rows_of
from turnlog.tools.simulation import Plan, play_one
from turnlog_domain.kernel.log.canonical import canonical
from turnlog_domain.matches.messages import result_of
from turnlog_projections.stats import report, tally


@pytest.fixture
def start(monkeypatch):
    def start(game, players="abcd", **fields):
        install(monkeypatch, game)
        return LiveMatch(seats=[{"player": each} for each in players], game="tug", **fields)

    return start


def pull(live, *forces):
    for seat, force in enumerate(forces):
        if force:
            live.move(seat, Pull(force))
    return live.lifecycle.result


def verdict(live):
    return Narrator(live.match.game, live.lifecycle.places).verdict(live.lifecycle.result)


def test_partners_share_their_best_rank_and_win_together(start):
    result = pull(live := start(Partners()), 1, 5, 9, 6)
    assert (result.ranks, result.teams, result.winners) == ((1, 2, 1, 2), (0, 1, 0, 1), (0, 2))
    assert verdict(live).startswith("a and c win (pulled).")
    assert result_of(live.match).rated
    assert live.audit().ok

    stats = report("tug", tally(live.match.game, live.match.state, live.lifecycle.outcome, 5))
    assert [(each.won, each.drawn) for each in stats.seats.values()] == [(1, 0), (0, 0)] * 2
    log = Log.stored([canonical(live.match.header), *live.lines], live.match.content.source)
    seats = rows_of(log).match["seats"]
    assert [(each["team"], each["won"]) for each in seats] == [(0, True), (1, False)] * 2


def test_teams_that_share_first_place_draw(start):
    assert pull(live := start(Partners()), 9, 9, 1, 1).winners == ()
    assert verdict(live).startswith("a and b and c and d draw")


def test_a_simulation_counts_both_partners_as_winners(monkeypatch):
    install(monkeypatch, game := Partners())
    plan = Plan("tug", catalog.shipped_pack(game).source, {}, [{}] * 4, ["random"] * 4, "s")
    wins = {tuple(play_one(plan, n)["seat", seat, "won"] for seat in "0123") for n in range(40)}
    assert wins == {(1, 0, 1, 0), (0, 1, 0, 1), (0, 0, 0, 0)}


def test_a_game_that_cannot_go_on_is_lost_by_the_leavers_team(start):
    pull(live := start(Partners()), 9)
    live.at(1, "Resign", 2)
    assert live.lifecycle.result.ranks == (3, 1, 4, 1)
    assert live.audit().ok


def test_a_leaver_does_not_share_the_win_of_a_team_that_plays_on(start):
    (live := start(GoesOn())).at(0, "Resign", 2)
    assert pull(live, 9, 5, 0, 6).ranks == (1, 2, 4, 2)
    assert live.audit().ok


def test_nor_does_a_seat_that_forfeits_on_time(start):
    pull(live := start(GoesOn(), clock={"move_seconds": 5}), 9, 5, 0, 6)
    live.run_out()
    assert live.lifecycle.result.ranks == (1, 2, 4, 2)


def test_an_adjudication_keeps_its_ranks_and_names_the_teams(start):
    (live := start(Partners())).at(0, "AdjudicateMatch", ranks=[1, 2, 1, 4], reason="why")
    assert (live.lifecycle.result.ranks, live.lifecycle.result.winners) == ((1, 2, 1, 4), (0, 2))


def test_an_aborted_match_and_one_of_an_older_kernel_have_no_teams(start):
    (live := start(Partners())).at(0, "AbortMatch")
    assert live.lifecycle.result.teams is msgspec.UNSET
    assert pull(live := start(Partners(), kernel=2), 1, 5, 9, 6).ranks == (4, 3, 1, 2)
    assert b"teams" not in live.lines[-1]


@pytest.mark.parametrize("players", ["a", "ab"])
def test_seats_with_no_opponent_win_or_lose_together_and_are_unrated(start, players):
    won, lost, left = (start(Together(), players) for _ in range(3))
    assert pull(won, *[9, 1][: len(players)]).winners == tuple(range(len(players)))
    pull(lost, *[1, 1][: len(players)])
    left.at(0, "Resign", 0)
    for live in (lost, left):
        assert verdict(live).startswith("The game is lost")
    assert not any(live.lifecycle.rated for live in (won, lost, left))


@pytest.mark.full
@pytest.mark.parametrize("game", [Tug(), GoesOn(), Together()])
def test_games_for_teams_and_for_one_conform(game):
    for check in conformance.CHECKS:
        check(game)
