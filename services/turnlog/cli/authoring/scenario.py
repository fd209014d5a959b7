"""`turnlog scenario`."""

from pathlib import Path

import msgspec

from turnlog import catalog
from turnlog.cli import complain
from turnlog.cli.output import Input, console, emit, say
from turnlog.errors import TurnlogError
from turnlog.files import blamed_on, read_json
from turnlog.fronts.front import plain
from turnlog.fronts.narrator import Narrator
from turnlog_domain.kernel import parse
from turnlog_domain.kernel.content.scenario import Report, Scenario, run
from turnlog_domain.kernel.match.events import Place
from turnlog_domain.kernel.match.seating import lay


def scenario(*files: Input, pack: Path | None = None, json: bool = False) -> int:
    """Play commands from a given position, with no server.

    Parameters
    ----------
    files
        Scenarios in JSON, - for standard input, or GAME:NAME for one that ships with a game.
    pack
        A content pack of your own.
    json
        Print one line of JSON for each file.
    """
    if not files:
        for line in ("Give a scenario file, or one of these:", *catalog.scenarios()):
            say(line)
        return 0
    return max([_play(file, pack, json) for file in files])


def _play(file: Path, pack: Path | None, json: bool) -> int:
    try:
        data = read_json(catalog.scenarios().get(str(file), file))
        with blamed_on(file):
            script = parse(data, Scenario)
            game = catalog.game_named(script.game)
        content = catalog.pack_from(game, pack)
        with blamed_on(file):
            report = run(game, content, script)
    except TurnlogError as error:
        complain(error)
        return 2
    if json:
        emit({"replies": report.replies, "view": report.view, "result": report.result})
    else:
        seats = lay(game, content, script.options, script.seats, script.rules).seats
        _tell(script, report, Narrator(game, [Place()] * seats))
    for mismatch in report.mismatches:
        complain(TurnlogError(f"{file}: expect: {mismatch}"))
    return int(bool(report.mismatches))


def _tell(script: Scenario, report: Report, narrator: Narrator) -> None:
    screen = console()
    screen.print(plain(script.title or f"A scenario of {script.game}", "bold"))
    for number, (move, reply, view) in enumerate(
        zip(script.commands, report.replies, report.views, strict=True), 1
    ):
        screen.print(plain(f"{number}. Seat {move.seat}: {move.command['type']}", "bold"))
        if error := reply.error:
            screen.print(plain(f"   Refused ({error.rule or error.code}): {error.message}"))
        for sentence in narrator.tell(msgspec.to_builtins(reply.events or ()), view):
            screen.print(plain(f"   {sentence}"))
    screen.print(narrator.draw(report.view))
    if result := report.result:
        screen.print(plain(narrator.verdict(result)))
    if script.expect and not report.mismatches:
        screen.print("The final view is as expected.")
