"""Long procedures, resumed by another worker."""

import json

import pytest

from tests.support.games import SHIPPED
from tests.support.waiting import until
from turnlog import catalog
from turnlog.conformance.trial import Trial
from turnlog.roles.effects import Effects
from turnlog.roles.worker import Worker
from turnlog_domain.bots.choose import GreedyBot, RandomBot


def step_is(name, also=lambda table: True):
    return lambda table: type(table.step).__name__ == name and also(table)


def can_bribe(table):
    cards = table.state.content.cards
    legal = table.legal(table.waiting[0])
    return any(hasattr(cards.get(getattr(each, "card", None)), "taste") for each in legal)


MOMENTS = {
    "between two secret picks": ("shields", step_is("PickPrimary", lambda t: len(t.waiting) == 1)),
    "in a bribe window": ("shields", step_is("Window", can_bribe)),
    "in a nested reaction window": ("duel", step_is("React", lambda t: len(t.state.pending) > 1)),
    "in the middle of a battle": (
        "clans",
        step_is("ChooseAction", lambda t: t.state.battle.round > 1),
    ),
    "between a cast and its dispel": ("hexwar", step_is("OfferDispel")),
}


def rehearsed(name, moment):
    """A seeded match without a server, stopped at the moment; and its seed."""
    game = catalog.game_named(name)
    for seed in map(str, range(200)):
        trial = Trial(game, {}, 2, seed)
        setup = trial.match.setup()
        for seat in trial.questions():
            if moment(trial.match.table()):
                return trial, seed
            bot = GreedyBot() if name in ("clans", "hexwar") else RandomBot()
            legal = trial.match.ask(seat)[1]
            trial.send(
                seat, bot.choose(game, setup, seat, trial.match.view(seat), legal, trial.dice)
            )
    raise AssertionError("no match came to that moment")


def perform(service, trial, seed):
    service.client.create("m", trial.game.name, seed=seed)
    for commit in map(json.loads, trial.lines[1:]):
        service.post({"match": "m"} | {key: commit[key] for key in ("id", "seat", "command")})
    assert service.client.observe("m").version == trial.lifecycle.version


@pytest.mark.parametrize("name", MOMENTS)
def test_a_new_worker_carries_on_with_the_same_question_views_and_dice(bare, name):
    trial, seed = rehearsed(*MOMENTS[name])

    def looks():
        seen = [bare.client.observe("m", seat) for seat in (None, 0, 1)]
        return [(each.head, each.waiting, each.view, each.prompt, each.legal) for each in seen]

    with bare.run(Worker):
        perform(bare, trial, seed)
        before = looks()
    bare.run(Worker)
    assert looks() == before
    for _, seat in zip(range(10), trial.questions(), strict=False):
        trial.send(seat, command := trial.match.ask(seat)[1][-1])
        bare.client.send("m", command, seat=seat).unwrap()
    assert [each["events"] for each in bare.commits("m")] == [
        json.loads(line)["events"] for line in trial.lines
    ]


def test_two_picks_sent_at_once_at_the_same_version_both_count(service):
    trial, seed = rehearsed("shields", step_is("PickPrimary"))
    perform(service, trial, seed)
    for seat in (0, 1):
        pick = {
            "id": "pick",
            "match": "m",
            "seat": seat,
            "reply_to": "me",
            "expect": trial.lifecycle.version,
        }
        service.post(pick | {"command": service.client.observe("m", seat).legal[0]})
    replies = service.replies("me", 2)
    assert [reply["ok"] for reply in replies] == [True, True]
    assert "PairShown" in [event["type"] for event in replies[1]["events"]]


@pytest.mark.parametrize("game", SHIPPED)
def test_a_match_plays_through_the_queue_to_a_log_that_verifies(service, game):
    options = {"shields": {"rounds": 10}, "hexwar": {"rounds": 2}}.get(game)
    service.client.create("m", game, options=options, seed="whole")
    head = service.finish("m").head
    assert service.log("m").verify([head]).ok


@pytest.mark.full
def test_a_match_ends_through_the_timers_with_both_seats_silent(bare):
    bare.run(Worker, Effects)
    clock = {"move_seconds": 1, "on_timeout": "default_move"}
    games = {"shields": {"rounds": 3}, "hexwar": {"rounds": 1}, "duel": None, "tiles": None}
    for game, options in games.items():
        bare.client.create(game, game, options=options, clock=clock, seed="silent")
    for game in games:
        until(lambda game=game: bare.client.observe(game).result, seconds=200)
        assert bare.log(game).verify().ok
