"""`turnlog export`."""

import importlib.util
import sys
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from turnlog.cli import complain
from turnlog.cli.output import emit, progress, say
from turnlog.errors import TurnlogError
from turnlog.launch.roles import reach
from turnlog.roles.projector.player_data import data_of
from turnlog.runtime.settings import HERE, Location
from turnlog.tools.tournament_file import export_lines
from turnlog_domain.kernel.contract.prose import counted


def export(
    match: str | None = None,
    *,
    unsafe_live: bool = False,
    everything: Annotated[bool, Parameter(name="--all")] = False,
    parquet: Path | None = None,
    player: str | None = None,
    tournament: str | None = None,
    location: Location = HERE,
) -> int:
    """Write a match's log to standard output as JSON Lines, or every ended match as Parquet.

    Parameters
    ----------
    match
        The match's id.
    unsafe_live
        Export a match that is still running, although its log holds its secrets.
    everything
        Every ended match, archived or not. It goes with --parquet.
    parquet
        The folder for the tables of matches, events and tournaments. A later run adds what is new.
    player
        A player's id: write all that is stored about them as JSON, in place of a log.
    tournament
        An ended tournament's id: write its log, and those of all its matches.
    """
    if tournament is not None:
        if match is not None or player is not None or everything or parquet or unsafe_live:
            raise TurnlogError("--tournament goes with no match and no other choice")
        with reach(location) as store:
            sys.stdout.buffer.writelines(each + b"\n" for each in export_lines(store, tournament))
        sys.stdout.buffer.flush()
        return 0
    if player is not None:
        if match is not None or everything or parquet or unsafe_live:
            raise TurnlogError("--player goes with no match and no other choice")
        with reach(location) as store:
            if (data := data_of(store, player)) is None:
                raise TurnlogError(f"nothing is stored about a player {player!r}")
        emit(data)
        return 0
    if match is not None and not everything and parquet is None:
        _export_log(match, unsafe_live, location)
        return 0
    if match is not None or not everything or parquet is None:
        raise TurnlogError("give either a match's id, or --all with --parquet DIR")
    if unsafe_live:
        raise TurnlogError("--unsafe-live is for one match: --all exports only ended ones")
    return _export_tables(parquet, location)


def _export_log(match: str, unsafe_live: bool, location: Location) -> None:
    with reach(location) as store:
        log = store.events.log(match)
        if not unsafe_live:
            store.replication.confirm([store.partition_of(match)])
        if store.events.voids([match]):
            complain(f"{match} has been voided, which its log cannot show")
    if not unsafe_live and log.bare_match().lifecycle.outcome is None:
        raise TurnlogError(f"{match} is running and its log holds its secrets: give --unsafe-live")
    sys.stdout.buffer.write(log.text())
    sys.stdout.buffer.flush()


def _export_tables(path: Path, location: Location) -> int:
    if importlib.util.find_spec("pyarrow") is None:
        raise TurnlogError(
            "--parquet needs pyarrow, from the extra `parquet`: pip install 'turnlog[parquet]'"
        )
    from turnlog.tools.parquet.export import Export
    from turnlog.tools.parquet.folder import open_folder

    def leave_out(match: str, cause: str) -> None:
        complain(f"{match} is left out: {cause}")

    with (
        reach(location) as store,
        open_folder(path) as folder,
        progress("Exporting", store.events.count()) as advance,
    ):
        counts = Export(store, folder, leave_out).run(advance)
    say(
        f"{counted(counts.matches, 'match', 'matches')} and {counts.events} events added, "
        f"{counts.voided} newly voided, {counts.left_out} left out"
    )
    if counts.tournaments:
        say(f"{counted(counts.tournaments, 'tournament')} added or corrected")
    return 2 if counts.left_out else 0
