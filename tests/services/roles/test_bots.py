import pytest

from tests.support.games import SHIPPED
from tests.support.waiting import until
from turnlog.conformance.trial import trials
from turnlog.roles.bots import Bots
from turnlog.runtime import catalog
from turnlog_domain.bots.choose import Bot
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
        for bot in (Bot("greedy"), Bot("search", budget=120)):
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
