import msgspec
import pytest

from tests.support.games import SHIPPED
from turnlog.conformance.trial import Trial
from turnlog.runtime import catalog
from turnlog_projections.views import views_of

encode, decode = msgspec.json.encode, msgspec.json.decode


@pytest.mark.parametrize("name", SHIPPED)
def test_the_part_that_is_kept_once_gives_each_viewer_just_its_own_view(name):
    trial = Trial(catalog.game_named(name), {}, 2, "views")
    for seat, _ in zip(trial.questions(), range(40), strict=False):
        kept = views_of(trial.match)
        assert kept.shared
        for viewer in (None, 0, 1):
            assert decode(encode(kept.seen_by(viewer))) == decode(encode(trial.match.view(viewer)))
        trial.send(seat, trial.dice.pick(trial.match.ask(seat)[1]))
