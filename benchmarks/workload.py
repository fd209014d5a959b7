"""Matches that are worked out beforehand, from their seeds."""

import json
import time
from collections.abc import Callable
from typing import Any, NamedTuple

from turnlog import catalog
from turnlog.conformance.trial import Trial
from turnlog_domain.kernel.log.seal import SealKey

PLAIN_TILES = {"mode": "3x4", "abilities": False}
KEY = SealKey(bytes(32))


class Script(NamedTuple):
    create: dict[str, Any]
    opening: list[tuple[int, dict[str, Any]]]
    """Commands that take time but count as no move."""
    moves: list[tuple[int, dict[str, Any]]]
    trial: Trial


def script_of(trial: Trial, opening: int = 0) -> Script:
    create, *commits = map(json.loads, trial.lines)
    commands = [(each["seat"], each["command"]) for each in commits]
    return Script(create["command"], commands[:opening], commands[opening:], trial)


def placing(seed: str, options: dict[str, Any] = PLAIN_TILES) -> Trial:
    """Both seats keep their hands, then place cards at random while they can."""
    trial = Trial(catalog.game_named("tiles"), options, 2, seed)
    trial.match.sealer = KEY
    for seat in trial.questions():
        legal = trial.match.ask(seat)[1]
        places = [each for each in legal if type(each).__name__ == "PlaceCard"]
        trial.send(seat, trial.dice.pick(places or legal[:1]))
    return trial


def plain_tiles(count: int = 200) -> list[Script]:
    """Twelve PlaceCard moves each."""
    return [script_of(placing(str(seed)), opening=2) for seed in range(count)]


def at_random(game: str, count: int, most: int = 300) -> list[Script]:
    """The first commands of random matches."""
    trials = [Trial(catalog.game_named(game), {}, 2, str(seed)) for seed in range(count)]
    for trial in trials:
        for _ in zip(range(most), trial.moves(), strict=False):
            pass
    return [script_of(trial) for trial in trials]


def long_clans(commits: int) -> Trial:
    """Four clans play at random while the map fills, and then by default, so that none goes out."""
    trial = Trial(catalog.game_named("clans"), {"turns": None}, 4, "long")
    while len(trial.lines) < commits:
        table, seat = trial.match.table(), trial.lifecycle.waiting[0]
        lively, default = table.state.turn < 40, table.question(seat).default(table.state, seat)
        trial.send(seat, trial.dice.pick(table.legal(seat)) if lively else default)
    return trial


def rate(work: Callable[[Script], int], scripts: list[Script], seconds: float) -> float:
    """Units a second, where `work` returns how many it did."""
    done, start = 0, time.perf_counter()
    while (spent := time.perf_counter() - start) < seconds:
        done += sum(map(work, scripts))
    return done / spent
