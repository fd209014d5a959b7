"""`turnlog tournament`."""

from datetime import datetime
from typing import Any, Literal

from cyclopts import App
from rich.table import Table

from turnlog.cli.operating.support import ME, Sender, connected, json_in, report
from turnlog.cli.output import console, emit, say
from turnlog.runtime.settings import HERE, Location
from turnlog.text import printable
from turnlog_domain.tournaments.aggregate import Status
from turnlog_domain.tournaments.commands import Format

tournament = App(name="tournament", help="Create, run and look at tournaments.")


@tournament.command
def create(
    name: str,
    /,
    *,
    game: str,
    format: Format,
    rounds: int | None = None,
    best_of: int = 1,
    title: str | None = None,
    pool: str | None = None,
    options: str | None = None,
    clock: str | None = None,
    starts_at: datetime | None = None,
    sit_seconds: int | None = None,
    sender: Sender = ME,
) -> int:
    """Open a tournament for entries.

    Parameters
    ----------
    name
        The tournament's id.
    game
        Any game that two can play.
    format
        How the players are paired.
    rounds
        How many rounds a Swiss has.
    best_of
        The most matches that two players play in one round.
    title
        What players see it called.
    pool
        The pool in which its matches are rated, and whose players may enter.
    options
        The game's options, as JSON.
    clock
        Each match's clock, as JSON.
    starts_at
        When it starts by itself, such as 2030-05-01T18:00:00+02:00. With no zone, in local time.
    sit_seconds
        How long a player has to sit down at each match.
    """
    fields: dict[str, Any] = {"game": game, "format": format, "rounds": rounds, "best_of": best_of}
    fields |= {"title": title, "pool": pool, "sit_seconds": sit_seconds}
    fields |= {"options": options and json_in(options), "clock": clock and json_in(clock)}
    fields["starts_at"] = starts_at and round(1000 * starts_at.timestamp())
    return _send(name, "CreateTournament", sender, **fields)


@tournament.command
def enter(name: str, player: str, /, *, sender: Sender = ME) -> int:
    """Enter a player."""
    return _send(name, "EnterTournament", sender, player=player)


@tournament.command
def withdraw(name: str, player: str, /, *, sender: Sender = ME) -> int:
    """Withdraw a player. A match that they have been given still counts."""
    return _send(name, "WithdrawFromTournament", sender, player=player)


@tournament.command
def start(name: str, /, *, sender: Sender = ME) -> int:
    """Close the entries, and pair the first round."""
    return _send(name, "StartTournament", sender)


@tournament.command
def pause(name: str, /, *, reason: str | None = None, sender: Sender = ME) -> int:
    """Let the present round finish, and pair no other."""
    return _send(name, "PauseTournament", sender, reason=reason)


@tournament.command
def resume(name: str, /, *, reason: str | None = None, sender: Sender = ME) -> int:
    """Let a paused tournament go on."""
    return _send(name, "ResumeTournament", sender, reason=reason)


@tournament.command
def abort(name: str, /, *, reason: str | None = None, sender: Sender = ME) -> int:
    """End a tournament for good, and abort its unfinished matches."""
    return _send(name, "AbortTournament", sender, reason=reason)


@tournament.command
def adjudicate(
    name: str,
    player: str,
    result: Literal["win", "draw", "loss"],
    /,
    *,
    round: int,
    reason: str,
    sender: Sender = ME,
) -> int:
    """Set a player's result in one round, and so their opponent's."""
    fields = {"round": round, "player": player, "result": result, "reason": reason}
    return _send(name, "AdjudicatePairing", sender, **fields)


@tournament.command
def show(name: str, /, *, json: bool = False, location: Location = HERE) -> None:
    """Print the standings, and the present round's pairings."""
    with connected(location) as client:
        view = client.send_tournament(name, {"type": "Observe"}).unwrap().view
    if json:
        emit(view)
        return
    say(f"{view['title'] or name}: {view['game']}, {view['format']}, {_progress(view)}")
    if view["note"]:
        say(view["note"])
    _table(view["standings"], "rank", "player", "points", "buchholz", "sonneborn_berger")
    _table(view["pairings"], "players", "points", "match")


@tournament.command(name="list")
def list_them(
    *,
    status: Status | None = None,
    player: str | None = None,
    json: bool = False,
    location: Location = HERE,
) -> None:
    """List tournaments, newest first."""
    page: dict[str, Any] = {}
    with connected(location) as client:
        while page.get("next", True):
            cursor = page.get("next")
            page = client.query("ListTournaments", status=status, player=player, cursor=cursor)
            for each in page["tournaments"]:
                if json:
                    emit(each)
                else:
                    about = f"{each['game']}, {each['format']}, {each['players']} entered"
                    say(f"{each['tournament']}: {about}, {_progress(each)}")


def _progress(shown: dict[str, Any]) -> str:
    status = "paused" if shown["paused"] else shown["status"]
    return f"{status}, round {shown['round']} of {shown['rounds']}" if shown["round"] else status


def _table(rows: list[dict[str, Any]], *columns: str) -> None:
    def cell(value: Any) -> str:
        parts = value if isinstance(value, list) else [] if value is None else [value]
        return printable(" - ".join(map(str, parts)))

    table = Table(*columns, box=None)
    for column in table.columns:
        column.overflow = "fold"
    for row in rows:
        table.add_row(*(cell(row[column]) for column in columns))
    if rows:
        console().print("", table)


def _send(name: str, type: str, sender: Sender, **fields: object) -> int:
    with connected(sender) as client:
        command = {"type": type, **fields}
        reply = client.send_tournament(name, command, id=sender.id, actor=sender.who)
    words = f"{name} is {reply.status}, at version {reply.version}."
    if type in ("CreateTournament", "StartTournament") and reply.ok and reply.view["note"]:
        words += f" {reply.view['note']}"
    return report(reply, sender, words)
