"""Checks on what a game declares, which name the slips that other checks would only trip over."""

import itertools

from turnlog.conformance.trial import GameRef, Trial, expect, game_of, trials
from turnlog_domain.kernel import known
from turnlog_domain.kernel.match.commands import MAX_SECONDS

QUESTIONS = 100
"""How far into a match to look."""


def check_declarations(game: GameRef) -> None:
    """The game and its questions have every attribute, and give values of the right kind."""
    game = game_of(game)
    _expect_attributes(game, "name", "summary", "commands", "state_type", "view_type", "fold")
    for event in game.fold.handlers:
        is_free = "version" not in event.__struct_encode_fields__
        expect(is_free, f"rename {event.__name__}.version: replies add that field to every event")
    for trial in trials(game, 1):
        for seat in itertools.islice(trial.questions(), QUESTIONS):
            _check_teams(trial)
            _check_question(trial, seat)
            trial.send(seat, trial.pick(seat))


def _check_teams(trial: Trial) -> None:
    teams = trial.game.teams(trial.match.state)
    fits = len(teams) == len(trial.seats) and all(type(team) is int for team in teams)
    expect(fits, f"`teams` must give a whole number for each seat, and gives {teams}")


def _check_question(trial: Trial, seat: int) -> None:
    table = trial.match.table()
    question = known(table.question(seat))
    name, seconds = type(question).__name__, question.seconds(table.state)
    _expect_attributes(question, "rule", "prompt")
    fits = seconds is None or (type(seconds) is int and 1 <= seconds <= MAX_SECONDS)
    expect(fits, f"{name}.seconds must be a whole number from 1 to {MAX_SECONDS}, not {seconds}")
    for kind in set(map(type, table.legal(seat))):
        expect(kind in trial.game.commands, f"{name} offers {kind.__name__}: add it to `commands`")


def _expect_attributes(owner: object, *names: str) -> None:
    for name in names:
        expect(hasattr(owner, name), f"{type(owner).__name__} needs the attribute `{name}`")
