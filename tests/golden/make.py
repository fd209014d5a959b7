"""Writes what is missing of the golden files: `python -m tests.golden.make`.

A golden log is what a release stored, so it is never made again once released.
"""

import gzip
import json
from pathlib import Path

from tests.support.games import SHIPPED
from turnlog import catalog
from turnlog.conformance.trial import Trial
from turnlog.protocol import schema
from turnlog_domain.bots.choose import GreedyBot, RandomBot
from turnlog_domain.kernel.log.records import KERNEL
from turnlog_domain.kernel.match.commands import AcceptDraw, Clock, DeclineDraw, OfferDraw, TimeOut
from turnlog_domain.kernel.match.offer import LEAST_MS_ON_OFFER

HERE = Path(__file__).parent
SHORT = {"clans": {"turns": 30}, "hexwar": {"rounds": 3}}
CLOCK = Clock(on_timeout="default_move", bank_seconds=60, increment_seconds=5)
"""Each time-out comes just at its deadline, so a log fails if a bank ever grows faster."""


def log_of(game):
    trial = Trial(game, SHORT.get(game.name, {}), 2, "golden", CLOCK)
    setup = trial.match.setup()
    for seat in trial.questions():
        if trial.dice.below(30) == 0:
            due = trial.lifecycle.deadlines[seat]
            trial.send(None, TimeOut(), delay=max(1, due - trial.lifecycle.at))
            continue
        legal = trial.match.ask(seat)[1]
        bot = RandomBot() if trial.dice.below(5) == 0 else GreedyBot()
        trial.send(seat, bot.choose(game, setup, seat, trial.match.view(seat), legal, trial.dice))
    return trial.log().text()


def agreed_draw():
    """One offer lapses, one is declined, and the third is accepted."""
    trial = Trial(catalog.game_named("duel"), {}, 2, "golden")
    for _ in range(2):
        for _, seat in zip(range(12), trial.questions(), strict=False):
            trial.send(seat, trial.match.ask(seat)[1][0], delay=LEAST_MS_ON_OFFER)
        trial.send(0, OfferDraw())
    for seat, command in [(1, DeclineDraw()), (1, OfferDraw()), (0, AcceptDraw())]:
        trial.send(seat, command)
    return trial.log().text()


if __name__ == "__main__":
    files = {"schemas.json.gz": lambda: json.dumps(schema.all_schemas()).encode()}
    for game in map(catalog.game_named, SHIPPED):
        name = f"{game.name}-rules-{game.rules[-1]}-kernel-{KERNEL}.jsonl.gz"
        files[name] = lambda game=game: log_of(game)
    files[f"duel-agreed-draw-kernel-{KERNEL}.jsonl.gz"] = agreed_draw
    for name, make in files.items():
        if not (HERE / name).exists():
            (HERE / name).write_bytes(gzip.compress(make(), mtime=0))
            print(f"wrote {name}")
