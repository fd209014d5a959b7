"""The level that open seats are dealt at, and whether a match with a guest is rated."""

import itertools

import pytest

from tests.domain.kernel.match.live import LiveMatch
from turnlog import catalog
from turnlog_domain.kernel.match import seating
from turnlog_domain.kernel.match.commands import CreateMatch
from turnlog_domain.kernel.match.guests import GUEST_PREFIX
from turnlog_domain.matches.messages import result_of

TILES = catalog.game_named("tiles")
STARTER = TILES.progression.starter(catalog.shipped_pack(TILES))
FOUR = {"mode": "4x5-four"}


def collection(level, mode="3x4"):
    deck = [card for card in STARTER.cards if card["id"] in STARTER.decks[mode]]
    return TILES.progression.brings(deck, level)


def levels(live):
    """By seat; None for a deck that was not generated."""
    return [player.level for player in live.match.state.players]


@pytest.mark.parametrize("joins", [False, True])
@pytest.mark.parametrize(("kernel", "level"), [(2, 5), (3, 1)])
def test_a_bot_is_dealt_at_the_level_of_the_collection_that_it_faces(kernel, level, joins):
    equipped, seats = {"ann": collection(1)}, [{"player": "ann"}, {"bot": "greedy"}]
    live = LiveMatch(kernel, seats, join=joins, equipped=None if joins else equipped)
    if joins:
        live.at(1, "JoinMatch", 0, equipped=equipped)
    assert levels(live) == [None, level]
    live.at(2, "AbortMatch")
    assert live.audit().ok


@pytest.mark.parametrize("order", list(itertools.permutations(range(4)))[::3])
def test_open_seats_are_dealt_at_the_lowest_level_in_any_order_of_joining(order):
    joins = [
        {"player": "ann", "equipped": {"ann": collection(7, FOUR["mode"])}},
        {"player": "bob", "equipped": {"bob": collection(3, FOUR["mode"])}},
        {"player": "unregistered", "level": 10},
        {},
    ]
    live = LiveMatch(seats=[{}] * 4, options=FOUR, join=True)
    for seat in order:
        assert live.at(1, "JoinMatch", seat, **joins[seat]) is None
    assert levels(live) == [None, None, 3, 3]


def test_a_deck_of_ones_own_making_is_not_played_against_a_collection():
    live = LiveMatch(join=True)
    live.at(1, "JoinMatch", 1, deck=collection(1)["deck"])
    live.at(1, "JoinMatch", 0, player="ann", equipped={"ann": collection(2)})
    assert levels(live) == [None, 2]


@pytest.mark.parametrize(
    ("seats", "dealt"),
    [
        ([{"player": "ann"}, {"level": 9}], [None, 9]),
        ([{"player": "ann", "level": 2}, {}], [2, 5]),
    ],
)
def test_what_the_host_gave_is_dealt_as_given_and_sets_no_other_seats_level(seats, dealt):
    assert levels(LiveMatch(seats=seats, equipped={"ann": collection(1)})) == dealt


def test_a_fixed_seat_takes_its_players_collection_and_nothing_that_they_bring():
    live = LiveMatch(join=True, fixed_seats=True)
    assert "level: the host has fixed" in live.at(1, "JoinMatch", 1, level=10).message
    live.at(1, "JoinMatch", 1)
    live.at(1, "JoinMatch", 0, player="ann", equipped={"ann": collection(2)})
    assert levels(live) == [None, 2]


@pytest.mark.parametrize(
    ("other", "terms", "rated"),
    [
        (GUEST_PREFIX + "1", {}, True),
        (GUEST_PREFIX + "1", {"rate_guests": False}, False),
        ("bob", {"rate_guests": False}, True),
    ],
)
def test_a_host_can_keep_matches_with_a_guest_off_the_ladder(other, terms, rated):
    live = LiveMatch(join=True, **terms)
    for player in ("ann", other):
        live.at(1, "JoinMatch", player=player)
    live.at(2, "Resign", 1)
    assert result_of(live.match).rated is rated


@pytest.mark.parametrize("game", ["clans", "duel", "hexwar", "tiles"])
def test_the_host_can_name_the_first_mover(game):
    for seat in (0, 1):  # Both have the same dice, so one of them must be dealt again.
        live = LiveMatch(game=game, first_mover=seat)
        assert live.game.first_mover(live.state) == seat
        live.at(1, "Resign", 0)
        assert live.audit().ok


@pytest.mark.parametrize("always", [None, 1])
def test_a_game_that_draws_no_first_mover_starts_as_its_rules_say(always, monkeypatch):
    usual = LiveMatch()
    monkeypatch.setattr(type(usual.game), "first_mover", lambda *_: always)
    live = LiveMatch(first_mover=0)
    assert live.waiting
    assert (live.events == usual.events) == (always is None)


def test_the_first_mover_must_be_a_seat():
    live = LiveMatch(join=True)
    refusal = seating.create(live.match, CreateMatch("tiles", ({}, {}), first_mover=2), {})
    assert refusal.message == "first_mover: the match has no such seat."
