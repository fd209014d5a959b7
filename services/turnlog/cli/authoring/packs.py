"""`turnlog pack`."""

import sys
from pathlib import Path
from typing import Any

from cyclopts import App

from turnlog import catalog
from turnlog.cli.output import Input, emit, say
from turnlog.errors import TurnlogError
from turnlog.files import blamed_on, read_toml
from turnlog.launch.roles import reach
from turnlog.runtime.settings import Location
from turnlog_domain.kernel import Fault, FaultsError, Game

HERE = Location()

pack = App(name="pack", help="Copy, check and install content packs.")


@pack.command
def show(game: str) -> None:
    """Print a game's shipped pack, as a start for your own."""
    if not (text := catalog.shipped_text(catalog.game_named(game))):
        raise TurnlogError(f"{game} has no pack")
    sys.stdout.write(text)


@pack.command
def check(file: Input, *, game: str | None = None, json: bool = False) -> int:
    """Report every fault in a pack, each with its place.

    Parameters
    ----------
    file
        The pack, in TOML.
    game
        Its game. By default, the one whose shipped pack it is most like.
    json
        Report as JSON.
    """
    data = read_toml(file)
    rules = _game_of(file, data, game)
    faults: tuple[Fault, ...] = ()
    try:
        digest = rules.content_type.load(data).hash
    except FaultsError as error:
        digest, faults = None, error.faults
    if json:
        emit({"game": rules.name, "ok": not faults, "hash": digest, "faults": faults})
    else:
        for line in faults or [f"a sound {rules.name} pack, with the hash {digest}"]:
            say(f"{file}: {line}")
    return int(bool(faults))


@pack.command
def add(name: str, file: Input, *, game: str | None = None, location: Location = HERE) -> None:
    """Give a running service a pack, for new matches to name.

    Parameters
    ----------
    name
        What CreateMatch calls it in `pack`.
    file
        The pack, in TOML.
    game
        Its game. By default, the one whose shipped pack it is most like.
    """
    data = read_toml(file)
    rules = _game_of(file, data, game)
    with blamed_on(file):
        content = rules.content_type.load(data)
    with reach(location) as store:
        store.packs.add(rules.name, name, content)
    say(f"New {rules.name} matches may name the pack {name} ({content.hash}).")


def _game_of(file: Path, data: dict[str, Any], name: str | None) -> Game[Any]:
    if name is not None:
        return catalog.game_named(name)
    likeness = {
        game: len(_keys(data) & _keys(catalog.shipped_data(game)))
        for game in catalog.games().values()
    }
    best = max(likeness, key=likeness.__getitem__)
    if sum(count == likeness[best] for count in likeness.values()) > 1:
        raise TurnlogError(f"{file}: its game cannot be told from its keys; give --game")
    return best


def _keys(value: object, path: str = "") -> set[str]:
    if isinstance(value, dict):
        return {path}.union(*(_keys(item, f"{path}.{key}") for key, item in value.items()))
    if isinstance(value, list):
        return {path}.union(*(_keys(item, path) for item in value))
    return {path}
