"""The list of matches and the statistics, as pure folds."""

import pytest

from turnlog import catalog
from turnlog.conformance.trial import Trial
from turnlog_domain.kernel.match.commands import Resign
from turnlog_projections import Change, Writes
from turnlog_projections.matches import summary_of
from turnlog_projections.stats import Score, Statistics, by_game


def resigned_by(seat):
    trial = Trial(catalog.game_named("tiles"), {"abilities": False}, 2, "s")
    if seat is not None:
        trial.send(seat, Resign())
    return trial.match


def counted(*steps):
    writes = Writes()
    for take_in, match in steps:
        take_in(Statistics(), Change(match, None, 0, lambda after: []), writes)
    return by_game({name: total for (_, name), total in writes.counters.items()})


@pytest.mark.parametrize(
    ("seat", "status", "waiting"), [(None, "playing", (0, 1)), (0, "finished", ())]
)
def test_a_summary_says_how_its_match_stands(seat, status, waiting):
    summary = summary_of(match := resigned_by(seat))
    assert (summary.game, summary.status, summary.waiting) == ("tiles", status, waiting)
    assert (summary.version, summary.result) == (match.lifecycle.version, match.lifecycle.result)


def test_only_ended_matches_are_counted_and_each_seat_gets_its_wins():
    [stats] = counted(*((Statistics.apply, resigned_by(seat)) for seat in (0, 0, 1, None)))
    assert (stats.matches, stats.endings, stats.mean_commits) == (3, {"resigned": 3}, 2)
    assert stats.seats == {"0": Score(3, 1), "1": Score(3, 2)}


def test_a_void_leaves_the_statistics_as_if_its_match_had_not_been_played():
    kept, voided = (Statistics.apply, resigned_by(0)), resigned_by(1)
    assert counted(kept, (Statistics.apply, voided), (Statistics.void, voided)) == counted(kept)
