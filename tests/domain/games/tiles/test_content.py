import json
import re

import pytest

from tests.support.tiles import GAME, SHIPPED, at, berserker, card, phantom, wall
from turnlog.testing import LocalMatch
from turnlog_domain.bots.choose import RandomBot
from turnlog_domain.bots.selfplay import play_out
from turnlog_domain.games.tiles.content.cards import KINDS
from turnlog_domain.games.tiles.content.pack import Seat, TilesContent
from turnlog_domain.kernel import FaultsError
from turnlog_domain.kernel.match.seating import lay

PACK = json.loads(SHIPPED.source)


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        ({"bands": [[14, 4], *PACK["bands"][1:]]}, "bands[0]: a band runs upwards"),
        ({"bands": [*PACK["bands"][:4], [30, 41]]}, "bands[4][1]: Expected `int` <= 40"),
        ({"usual_player_level": 11}, "usual_player_level: there is no such entry"),
        ({"rounds": PACK["rounds"] | {"Spy": [0]}}, "rounds.Spy: needs odds above 0"),
        ({"rounds": PACK["rounds"] | {"Shadow": [1, 1, 1]}}, "rounds.Shadow: a Shadow lasts"),
        ({"rounds": PACK["rounds"] | {"Spyy": [1]}}, "did you mean 'Spy'?"),
        (
            {"player_levels": [*PACK["player_levels"], {"cards": [1] * 5, "gifted": 0}]},
            "player_levels[10].cards: must add up to 20",
        ),
    ],
)
def test_a_bad_pack_is_refused_with_the_place_and_the_cause(change, fault):
    with pytest.raises(FaultsError, match=re.escape(fault)):
        TilesContent.load(PACK | change)


@pytest.mark.parametrize("cards", [[20, 0, 0, 0, 0], [1, 0, 0, 0, 19], [0, 0, 0, 0, 20]])
def test_an_extreme_pack_plays_to_the_end(cards):
    levels = {"usual_player_level": 1, "player_levels": [{"cards": cards, "gifted": 20}]}
    setup = lay(GAME, TilesContent.load(PACK | levels | {"career": None}), {}, 2)
    table, _ = play_out(GAME, setup, [Seat()] * 2, [RandomBot()] * 2, "extreme")
    assert GAME.outcome(table.state).result().reason == (
        "board_full" if cards[0] == 20 else "all_passed"
    )


@pytest.mark.parametrize(
    ("abilities", "text"),
    [
        ([], ""),
        ([phantom(1)], "Phantom: leaves the board after 1 round."),
        ([berserker(3)], "Berserker: +1 on every side for 3 rounds."),
        (
            [wall("top"), wall("left", "right")],
            "Wall: stops fights across its top edge. "
            "Wall: stops fights across its left and right edges.",
        ),
    ],
)
def test_a_cards_text_is_made_from_its_abilities(abilities, text):
    assert at(hands=[[card(5, *abilities)]]).view(0).hand[0].text == text


def test_every_ability_has_a_text():
    deck = LocalMatch("tiles").state.players[0]
    hand = at(hands=[deck.hand + deck.deck]).view(0).hand
    assert set(re.findall(r"(\w+): \S", " ".join(face.text for face in hand))) == set(KINDS)
