"""`turnlog simulate`."""

import csv as csv_format
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import msgspec
from rich.table import Table

from turnlog import catalog
from turnlog.cli.output import console, emit, progress, say
from turnlog.cli.setups import options_from, seats_from
from turnlog.errors import TurnlogError
from turnlog.fronts.front import plain
from turnlog.runtime.settings import Positive
from turnlog.text import cell
from turnlog.tools import optimiser, simulation
from turnlog.tools.simulation import Balance, Plan, Share, Shift
from turnlog_domain.bots.choose import usual_bot
from turnlog_domain.kernel import Game
from turnlog_domain.kernel.match.seating import lay

BAR = 30


def simulate(
    game: str,
    *,
    matches: Positive = 100,
    bot: tuple[str, ...] = (),
    budget: Positive | None = None,
    seats: int | None = None,
    option: tuple[str, ...] = (),
    deck: tuple[str, ...] = (),
    pack: tuple[Path, ...] = (),
    seed: str = "0",
    json: bool = False,
    csv: bool = False,
    optimise: bool = False,
    effort: Positive = 2000,
) -> None:
    """Play bot matches on every core, with no server, and report the balance.

    Parameters
    ----------
    game
        The game to play.
    matches
        How many matches.
    bot
        For each seat in turn; the last one named fills the rest. Seats are swapped between matches.
    budget
        The steps that the search bot may take for a choice. Each game has its default.
    seats
        How many seats there are.
    option
        A match option, as NAME=VALUE. It may be given more than once.
    deck
        For each seat in turn: a ready deck's name, a file with a list, or FIELD=VALUE.
    pack
        A content pack of your own. Given two, it compares them.
    seed
        The same seed gives the same report.
    json
        Report as JSON.
    csv
        Report as CSV.
    optimise
        Search for the strongest deck or army, then play `--matches` against each ready one.
    effort
        About how many matches that search plays.
    """
    if len(pack) > 2 or (json and csv):
        raise TurnlogError("give at most two packs, and only one of --json and --csv")
    if optimise and (deck or csv or len(pack) > 1):
        raise TurnlogError("--optimise takes no --deck, no --csv and at most one --pack")
    rules, options, plans = catalog.game_named(game), options_from(option), []
    for path in pack or [None]:
        setup = lay(rules, catalog.pack_from(rules, path), options, seats)
        bots = _bots(rules, bot, setup.seats)
        places = seats_from(rules, setup, deck)
        plans.append(Plan(game, setup.content.source, options, places, bots, seed, budget))
    if optimise:
        _optimise(plans[0], effort, matches, json)
        return
    with progress("Playing", matches * len(plans)) as advance:
        reports = [simulation.simulate(plan, matches, advance) for plan in plans]
    shifts = simulation.compare(*reports) if len(reports) == 2 else []
    names = [str(path) for path in pack] or ["shipped"]
    if json:
        emit({"packs": reports, "changes": shifts} if len(reports) == 2 else reports[0])
    elif csv:
        _write_csv(names, reports, shifts)
    else:
        for name, report in zip(names, reports, strict=True):
            _draw(name, report)
        _draw_shifts(shifts)


def _optimise(plan: Plan, effort: int, matches: int, json: bool) -> None:
    workshop = optimiser.Workshop(plan)
    with progress("Searching", effort + matches * len(workshop.ready)) as advance:
        found = optimiser.optimise(plan, effort, matches, advance)
    if json:
        emit(found)
        return
    say(f"The strongest {workshop.field} that was found, as a file for --deck:")
    lines = found.seat[workshop.field]
    if len(found.seat) > 1:  # A list has no place for a seat's other fields.
        lines = msgspec.json.format(msgspec.json.encode(found.seat)).decode().splitlines()
    for line in lines:
        say(line)
    _draw_shares(found.wins)


def _bots(game: Game[Any], names: Sequence[str], seats: int) -> list[str]:
    if len(names) > seats:
        raise TurnlogError(f"{len(names)} bots were given for {seats} seats")
    for name in names:
        catalog.bot_named(name, game)
    given = list(names) or [usual_bot(game)]
    return given + given[-1:] * (seats - len(given))


def _draw(name: str, report: Balance) -> None:
    length = report.commands
    say(f"{report.matches} matches of {report.game}; pack: {name}")
    say(f"Commands a match: {length['least']} to {length['most']}, median {length['median']:g}")
    say(f"Endings: {', '.join(f'{why} {count}' for why, count in report.endings.items())}")
    _draw_shares(report.wins)


def _draw_shares(shares: Sequence[Share]) -> None:
    table = Table("", "", "played", "won", "drawn", "share", "95% interval", "", box=None)
    for each in shares:
        share = "" if each.share is None else f"{each.share:.0%}"
        counts = map(str, (each.played, each.won, each.drawn))
        table.add_row(
            each.kind,
            plain(each.name),
            *counts,
            share,
            f"{each.low:.0%}–{each.high:.0%}",
            _bar(each),
        )
    console().print(table)


def _bar(each: Share) -> str:
    """Solid up to the interval, and shaded across it."""
    low, high = round(each.low * BAR), round(each.high * BAR)
    return "█" * low + "░" * (high - low)


def _draw_shifts(shifts: Sequence[Shift]) -> None:
    if not shifts:
        return
    say("From the first pack to the second:")
    table = Table("", "", "change", "95% interval", "", box=None)
    for each in shifts:
        clear = "beyond chance" if each.low > 0 or each.high < 0 else ""
        table.add_row(
            each.kind,
            plain(each.name),
            f"{each.change:+.0%}",
            f"{each.low:+.0%} to {each.high:+.0%}",
            clear,
        )
    console().print(table)


def _write_csv(names: Sequence[str], reports: Sequence[Balance], shifts: Sequence[Shift]) -> None:
    columns = ["pack", *Share.__struct_fields__, "value"]
    writer = csv_format.DictWriter(sys.stdout, columns, lineterminator="\n")
    writer.writeheader()
    rows: list[dict[str, Any]] = []
    for name, report in zip(names, reports, strict=True):
        rows += ({"pack": name} | msgspec.structs.asdict(each) for each in report.wins)
        for kind, figures in (("ending", report.endings), ("commands", report.commands)):
            rows += (
                {"pack": name, "kind": kind, "name": k, "value": v} for k, v in figures.items()
            )
    for each in shifts:
        fields = msgspec.structs.asdict(each)
        rows.append({"pack": "change", "value": fields.pop("change"), **fields})
    for row in rows:
        writer.writerow({k: cell(v) if isinstance(v, str) else v for k, v in row.items()})
