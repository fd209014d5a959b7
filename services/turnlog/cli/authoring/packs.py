"""`turnlog pack`."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec
from cyclopts import App

from turnlog import catalog
from turnlog.cli.output import Input, emit, say
from turnlog.errors import TurnlogError
from turnlog.files import blamed_on, read_toml
from turnlog.launch.roles import reach
from turnlog.runtime.settings import HERE, Location
from turnlog_domain.kernel import Fault, FaultsError, Game

pack = App(name="pack", help="Copy, check and install content packs.")


@pack.command
def show(game: str) -> None:
    """Print a game's shipped pack, as a start for your own."""
    if not (text := catalog.shipped_text(catalog.game_named(game))):
        raise TurnlogError(f"{game} has no pack")
    sys.stdout.write(text)


@pack.command
def check(
    file: Input,
    *,
    game: str | None = None,
    old: tuple[Path, ...] = (),
    json: bool = False,
    location: Location = HERE,
) -> int:
    """Report every fault in a pack, and warn of older packs that the game can no longer load.

    Those are the ones given as --old, and the ones stored in --redis or --data.

    Parameters
    ----------
    file
        The pack, in TOML.
    game
        Its game. By default, the one whose shipped pack it is most like.
    old
        An earlier pack of the game, in TOML. It may be given more than once.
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
    warnings = list(_outgrown(rules, {str(path): read_toml(path) for path in old}))
    if location.redis or location.data.exists():
        try:
            warnings += _outgrown(rules, _stored(rules, location))
        except TurnlogError as error:
            warnings.append(f"the stored packs were not checked: {error}")
    if json:
        found = {"hash": digest, "faults": faults, "warnings": warnings}
        emit({"game": rules.name, "ok": not faults, **found})
    else:
        for line in faults or [f"a sound {rules.name} pack, with the hash {digest}"]:
            say(f"{file}: {line}")
        for line in warnings:
            say(f"warning: {line}")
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


def _stored(game: Game[Any], location: Location) -> dict[str, Any]:
    """The game's packs that the operator has added or that matches keep, by a name for each."""
    with reach(location) as store:
        kept = {h.pack: match for match, h in store.events.headers() if h.game == game.name}
        sources = {
            f"the pack that the match {match} keeps": store.packs.of_match(match, digest)
            for digest, match in kept.items()
        }
        for name in store.packs.names().get(game.name, ()):
            sources[f"the added pack {name}"] = store.packs.source(game.name, name)
    return {name: msgspec.json.decode(source) for name, source in sources.items() if source}


def _outgrown(game: Game[Any], packs: dict[str, Any]) -> Iterator[str]:
    for name, data in packs.items():
        try:
            game.content_type.load(data)
        except FaultsError as error:
            first = error.faults[0]
            advice = "; give the field a default" if first.cause == "is missing" else ""
            yield f"{name} can no longer be loaded: {first}{advice}"
        except Exception as error:  # The game's code takes something for granted.
            yield f"{name} can no longer be loaded: {error!r}"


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
