import asyncio
from functools import partial

import pytest

from tests.support.games import SHIPPED
from tests.support.waiting import until
from turnlog import catalog
from turnlog.conformance.trial import trials
from turnlog.roles.bots import Bots, role, thinker
from turnlog.roles.bots.thinker import Claim, Thinker
from turnlog.roles.effects import Effects
from turnlog.roles.worker import Worker
from turnlog_domain.bots.choose import GreedyBot, SearchBot
from turnlog_domain.kernel import Dice


def test_bots_play_their_seats_and_carry_on_after_a_restart(service):
    seats = [{"bot": "greedy"}, {"bot": "random"}, {"bot": "random"}, {}]
    service.client.create("m", "tiles", seats, options={"mode": "4x5-four"})
    with service.run(Bots):
        until(lambda: service.client.observe("m").waiting == [3])
    service.client.send("m", {"type": "Resign"}, seat=3)
    service.run(Bots)
    ended = until(lambda: (seen := service.client.observe("m")).result and seen)
    assert service.log("m").verify([ended.head]).ok
    assert not service.redis.exists(service.keys_of("m").bot_turns)


@pytest.mark.parametrize("name", SHIPPED)
def test_changing_what_is_hidden_does_not_change_a_bots_choice(name):
    game, changed = catalog.game_named(name), 0
    trial = next(trials(name, 1))
    for number, (seat, _) in zip(range(60), trial.moves(), strict=False):
        if number % 10:
            continue
        real, twin = trial.copy(), trial.copy()
        game.redeal(twin.state, seat, trial.dice)
        changed += twin.state != real.state
        for bot in (GreedyBot(), SearchBot(120)):
            one, other = (
                bot.choose(
                    game,
                    trial.match.setup(),
                    seat,
                    game.view(each.state, seat),
                    each.legal(seat),
                    Dice(b"k"),
                )
                for each in (real, twin)
            )
            assert one == other
    assert changed or name == "hexwar"  # Hexwar hides nothing but the dice.


def test_people_are_served_first_and_origins_take_turns(monkeypatch):
    monkeypatch.setattr(thinker, "STARVING_SECONDS", 10**6)

    async def order_of(*claims):
        served, thinking = [], Thinker()
        await asyncio.gather(*(thinking.think(c, partial(served.append, c)) for c in claims))
        thinking.close()
        return served

    idle, crowd, other = Claim(False, "a"), Claim(True, "b"), Claim(True, "c")
    served = asyncio.run(order_of(idle, idle, crowd, crowd, crowd, other))
    assert served == [idle, crowd, other, crowd, crowd, idle]
    monkeypatch.setattr(thinker, "STARVING_SECONDS", 0)
    assert asyncio.run(order_of(crowd, crowd, idle)) == [crowd, idle, crowd]


@pytest.mark.parametrize("leaving", ["resigns", "runs out of time"])
def test_a_match_whose_only_person_has_left_waits_with_those_of_bots(bare, monkeypatch, leaving):
    claims, think = [], Thinker.think
    monkeypatch.setattr(
        Thinker, "think", lambda self, claim, job: claims.append(claim) or think(self, claim, job)
    )
    bare.run(Worker, Bots)
    clock = None if leaving == "resigns" else {"move_seconds": 2, "on_timeout": "default_move"}
    seats = [{}] + [{"bot": "random"}] * 3
    bare.client.create("m", "tiles", seats, options={"mode": "4x5-four"}, clock=clock)
    assert until(lambda: claims)[0].is_attended
    bare.run(Effects)  # Until now, nobody could run out of time.
    if leaving == "resigns":
        until(lambda: bare.client.observe("m").waiting == [0])
        bare.client.send("m", {"type": "Resign"}, seat=0).unwrap()
    until(lambda: not claims[-1].is_attended)


def test_matches_between_bots_leave_room_for_a_persons(service, monkeypatch):
    monkeypatch.setattr(role, "MAX_WITHOUT_PEOPLE", 0)
    service.client.create("bots", "tiles", [{"bot": "random"}] * 2)
    service.client.create("person", "tiles", [{}, {"bot": "random"}])
    service.run(Bots)
    until(lambda: service.client.observe("person").waiting == [0])
    assert service.client.observe("bots").version == 1
