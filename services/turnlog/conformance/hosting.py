"""Checks that everything a host will ask of a game can be had, stored and sent."""

import contextlib
from collections.abc import Iterator

import msgspec

from turnlog.conformance.trial import GameRef, Trial, expect, trials
from turnlog.fronts.narrator import Narrator
from turnlog.protocol import schema
from turnlog.protocol.games import describe
from turnlog_domain.kernel import Command, known
from turnlog_domain.kernel.contract.forms import read
from turnlog_domain.kernel.match.aggregate import seen
from turnlog_domain.matches.messages import result_of
from turnlog_projections import ratings, stats


def check_hosting(game: GameRef) -> None:
    """Each commit, view and choice can be sent to every viewer, and each result can be recorded."""
    for trial in trials(game, 600):
        with _hosting("describing the game"):
            describe(trial.game, ())
            schema.game_schema(trial.game)
        narrator, shown = Narrator(trial.game, trial.lifecycle.places), 0
        for _ in trial.moves():
            _show_to_everyone(trial, narrator, trial.lines[shown:])
            shown = len(trial.lines)
        _show_to_everyone(trial, narrator, trial.lines[shown:])
        _record_the_ending(trial)


def _show_to_everyone(trial: Trial, narrator: Narrator, lines: list[bytes]) -> None:
    match, events = trial.match, []
    for line in lines:
        with _hosting(f"storing or showing the events up to version {match.lifecycle.version}"):
            events += (found := match.codec.commit(line).events)
            match.check(line, found)
    for viewer in (None, *trial.seats):
        with _hosting(f"showing version {match.lifecycle.version} to viewer {viewer}"):
            sent = (match.view(viewer), *match.offer(viewer), seen(events, viewer))
            view, prompt, legal, forms, told = msgspec.json.decode(msgspec.json.encode(sent))
            expect(isinstance(prompt, str | None), "a prompt must be text")
            narrator.tell(told, typed := narrator.typed(view))
            narrator.labels(legal, typed)
            for form in match.codec.typed_forms(forms) if forms else ():
                fault = read([form], form.example)
                expect(isinstance(fault, Command), f"{form.example} does not fit its form: {fault}")


def _record_the_ending(trial: Trial) -> None:
    outcome = known(trial.lifecycle.outcome)
    for name, values in {"ranks": outcome.ranks, "points": outcome.points}.items():
        expect(len(values or ()) == len(trial.seats), f"the outcome needs `{name}` for each seat")
    teams = trial.game.teams(trial.match.state)
    expect(len(teams) == len(trial.seats), "`teams` needs a team for each seat")
    has_sides = len(set(teams)) > 1
    expect(1 in known(outcome.ranks) or not has_sides, "the outcome must rank some seat first")
    with _hosting("recording the result"):
        stats.counters_of(trial.match)
        players = tuple(map(str, trial.seats))
        result = msgspec.structs.replace(result_of(trial.match), players=players)
        if has_sides:
            ratings.rate(ratings.unrated(result), result)


@contextlib.contextmanager
def _hosting(task: str) -> Iterator[None]:
    try:
        yield
    except AssertionError:
        raise
    except Exception as error:
        raise AssertionError(f"a host would fail in {task}: {error!r}") from error
