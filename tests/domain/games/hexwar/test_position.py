import re

import pytest

from turnlog.testing import LocalMatch
from turnlog_domain.kernel import FaultsError


@pytest.mark.parametrize(
    ("squad", "position", "fault"),
    [
        ({"profile": "Pike Levi"}, {}, "squads[0].profile: unknown profile 'Pike Levi'; did you"),
        ({"at": "Z99"}, {}, "squads[0].at: Z99 is off the map"),
        ({"at": "A1"}, {}, "squads[0].facing: the whole squad cannot stand at A1"),
        ({"at": "K9"}, {}, "squads[1].at: Another squad stands on K9"),
        ({"at": "G7"}, {"map": "hedgerow downs"}, "squads[0].at: G7 is an obstacle"),
        ({"pieces": 99}, {}, "squads[0].pieces: Pike Levy has at most"),
        ({"wounds": 9}, {}, "squads[0].wounds"),
        ({"lost": 1}, {}, "squads[0].lost"),
        ({"avoiding": [1]}, {}, "squads[0].avoiding"),
        ({"seat": 1}, {}, "squads: each seat needs a squad"),
        ({}, {"round": 7}, "round: the battle has 6 rounds"),
        ({}, {"map": "Atlantis"}, "map: unknown map"),
        ({}, {"map": {"name": "Dot", "rows": ["."]}}, "map.rows: a map has"),
    ],
)
def test_a_bad_position_is_refused_with_its_place(squad, position, fault):
    squads = [
        {"seat": 0, "profile": "Pike Levy", "at": "E5"} | squad,
        {"seat": 1, "profile": "Mire Witch", "at": "K9"},
    ]
    with pytest.raises(FaultsError, match=re.escape(f"position.{fault}")):
        LocalMatch("hexwar", position={"squads": squads} | position)
