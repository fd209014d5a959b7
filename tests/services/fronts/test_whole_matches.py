"""What holds for every front end, from the first event of a match to the last."""

from itertools import chain

import pytest
from rich.cells import cell_len

from tests.services.fronts.reading import NAMES, drawn, labelled
from tests.support.clans import crowded
from turnlog.fronts import front_for
from turnlog.testing import LocalMatch
from turnlog_domain.games.tiles.board import GRIDS
from turnlog_domain.kernel.match.aggregate import seen

LONG_NAMES = [name * 12 for name in NAMES]

PASSED_OVER = {
    "tiles": "DeckChosen DeckShuffled CardsDrawn TurnStarted CounterDropped",
    "shields": "BattleEnded CommandersShown CreaturePicked DeckShuffled HandKept"
    " MatchUpSettled OrganisingFinished PrimariesEnded ReservesShown RoundEnded"
    " SeatPassed StackLost StoneSpent TerrainPhaseBegan",
    "duel": "TurnEnded TurnCleared ActionResolved",
    "clans": "PhaseBegan TurnEnded GoldChanged TeamWounded TeamSentHome",
    "hexwar": "PhaseBegan SquadCalled SquadSelected SquadHeld DestinationChosen EngagementOffered"
    " HealOffered HealDeclined SpellTookEffect StruckBack",
}
"""The only events that may go without a sentence."""


def start(name, seats, options, seed):
    if name == "clans":
        return LocalMatch(name, position=crowded(seats), seats=seats)
    brings = {"level": 10} if name == "tiles" else {}
    return LocalMatch(name, [brings] * seats, options=options, seed=seed)


@pytest.mark.full
@pytest.mark.parametrize(
    ("name", "seats", "options", "seed"),
    [
        *(("tiles", grid.seats, {"mode": mode}, "a") for mode, grid in GRIDS.items()),
        *(("shields", 2, None, seed) for seed in ("a", "b")),
        *(("duel", 2, None, seed) for seed in ("a", "b", "c")),
        *(("clans", seats, None, "a") for seats in (2, 4)),
        *(("hexwar", 2, {"points": points}, "a") for points in (1250, 3500)),
    ],
)
def test_a_whole_match_is_labelled_told_and_drawn_in_100_columns(name, seats, options, seed):
    table, front, untold = start(name, seats, options, seed), front_for(name), set()
    every = 5 if name == "tiles" else 40
    for number, happened in enumerate(chain([list(table.events)], table.moves())):
        for seat in table.waiting:
            assert len(set(labelled(table, seat))) == len(table.legal(seat))
        for viewer in (0, None):
            now = table.view(viewer)
            for event in seen(happened, viewer):
                if sentence := front.tell(event, now, NAMES):
                    assert sentence.endswith((".", ".”"))
                    assert "None" not in sentence
                else:
                    untold.add(type(event).__name__)
        if number % every == 0 or table.over:
            viewer = next(iter(table.waiting), None)
            assert max(map(cell_len, drawn(table, viewer, LONG_NAMES).splitlines())) <= 100
    assert untold <= set(PASSED_OVER[name].split())
