"""The kinds of aggregate, the installed games, bots and projections, and the games' packs."""

import functools
import inspect
import re
import tomllib
import warnings
from importlib import metadata
from pathlib import Path
from typing import Any

import msgspec

from turnlog.errors import UnsupportedError
from turnlog.files import blamed_on, read_toml
from turnlog_domain.aggregates import Aggregate
from turnlog_domain.bots.choose import SHIPPED_BOTS, Bot
from turnlog_domain.kernel import Content, Game, unknown
from turnlog_domain.kernel.log.records import FORMAT, KERNEL, Header
from turnlog_domain.kernel.match.codec import codec_of
from turnlog_domain.matches.hosted import HostedMatch
from turnlog_domain.players.hosted import HostedPlayer
from turnlog_domain.tournaments.hosted import HostedTournament
from turnlog_projections import PROJECTIONS, Projection

KINDS: dict[str, type[Aggregate]] = {
    kind.field: kind for kind in (HostedMatch, HostedPlayer, HostedTournament)
}
"""The kinds of aggregate, by the field that names one in an envelope."""


@functools.cache
def games() -> dict[str, Game[Any]]:
    """By name. A game that fails to import is left out, so that it cannot stop the others."""
    found: dict[str, Game[Any]] = {}
    for entry in sorted(metadata.entry_points(group="turnlog.games"), key=lambda each: each.name):
        try:
            codec_of(game := entry.load()())
            if game.name != entry.name or not game.rules:
                raise ValueError("it needs the name of its entry point, and a rules version")
            found[entry.name] = game
        except Exception as error:
            warnings.warn(f"the game {entry.name} cannot be loaded: {error!r}", stacklevel=2)
    return found


@functools.cache
def projections() -> dict[str, Projection]:
    """Those that other packages install, by name. One that fails to import is left out."""
    found: dict[str, Projection] = {}
    for entry in metadata.entry_points(group="turnlog.projections"):
        try:
            projection = entry.load()()
            fits = projection.name == entry.name and re.fullmatch(r"[\w.-]{1,64}", entry.name)
            if not fits or entry.name in (*PROJECTIONS, "ratings", "views", "players"):
                raise ValueError("it needs the name of its entry point, and one that is free")
            msgspec.convert(projection.version, int)
            found[entry.name] = projection
        except Exception as error:
            warnings.warn(f"the projection {entry.name} cannot be loaded: {error!r}", stacklevel=2)
    return found


@functools.cache
def bots() -> dict[str, Bot]:
    """Ours and those of other packages, by name. One that fails to import is left out."""
    found = dict(SHIPPED_BOTS)
    for entry in sorted(metadata.entry_points(group="turnlog.bots"), key=lambda each: each.name):
        try:
            # The web app's choices for a seat are "here", "friend" and the bots' names.
            is_free = entry.name not in (*found, "here", "friend")
            if not (is_free and re.fullmatch(r"[\w.-]{1,64}", entry.name, re.ASCII)):
                raise ValueError("it needs a free name of up to 64 letters, digits, _, . or -")
            if not isinstance(bot := entry.load()(), Bot):
                raise TypeError("it must be a subclass of turnlog_domain.bots.Bot")
            found[entry.name] = bot
        except (Exception, SystemExit) as error:
            warnings.warn(f"the bot {entry.name} cannot be loaded: {error!r}", stacklevel=2)
    return found


def bots_for(game: Game[Any]) -> list[str]:
    """The names of the bots that play this game."""
    names = []
    for name, bot in bots().items():
        try:
            if bot.plays(game):
                names.append(name)
        except Exception as error:
            warnings.warn(f"the bot {name} is left out of {game.name}: {error!r}", stacklevel=2)
    return names


def bot_named(name: str, game: Game[Any]) -> Bot:
    if name not in (names := bots_for(game)):
        if name in bots():
            cause = f"the bot {name} does not play {game.name}"
            raise UnsupportedError(f"{cause}; choose from {', '.join(names)}")
        raise UnsupportedError(unknown(f"{game.name} bot", name, names))
    return bots()[name]


def game_named(name: str, rules: int | None = None) -> Game[Any]:
    game = games().get(name)
    if game is None:
        raise UnsupportedError(unknown("game", name, games()))
    if rules is not None and rules not in game.rules:
        raise UnsupportedError(f"this installation has no rules version {rules} of {name}")
    return game


def game_for(header: Header) -> Game[Any]:
    """Raises UnsupportedError unless this installation can play the match."""
    if header.format != FORMAT:
        raise UnsupportedError(f"this installation cannot read log format {header.format}")
    if not 1 <= header.kernel <= KERNEL:
        raise UnsupportedError(f"this installation has no kernel version {header.kernel}")
    return game_named(header.game, header.rules)


def capabilities() -> frozenset[str]:
    """Every game and rules version that this process can play."""
    return frozenset(capability(name, rules) for name, g in games().items() for rules in g.rules)


def capability(game: str, rules: int) -> str:
    return f"{game}@{rules}"


def folder_of(plugin: object) -> Path:
    """The folder that holds a game's or a front's class, and so the files that ship with it."""
    return Path(inspect.getfile(type(plugin))).parent


def rulebook(game: Game[Any]) -> str | None:
    """The text of the `rulebook.md` beside the game's class, if there is one."""
    file = folder_of(game) / "rulebook.md"
    return file.read_text(encoding="utf-8") if file.is_file() else None


def shipped_text(game: Game[Any]) -> str:
    """The `pack.toml` beside the game's class. A game that has none has an empty pack."""
    file = folder_of(game) / "pack.toml"
    return file.read_text(encoding="utf-8") if file.is_file() else ""


def shipped_data(game: Game[Any]) -> dict[str, Any]:
    return tomllib.loads(shipped_text(game))


@functools.cache
def shipped_pack(game: Game[Any]) -> Content:
    return game.content_type.load(shipped_data(game))


def scenarios() -> dict[str, Path]:
    """Those that ship with the games, as `game:name`."""
    return {
        f"{name}:{file.stem}": file
        for name, game in games().items()
        for file in sorted(folder_of(game).glob("scenarios/*.json"))
    }


def pack_from(game: Game[Any], path: Path | None) -> Content:
    """A designer's pack, or the shipped one if no file is given."""
    if path is None:
        return shipped_pack(game)
    data = read_toml(path)
    with blamed_on(path):
        return game.content_type.load(data)


@functools.lru_cache(maxsize=64)
def stored_pack(game: Game[Any], source: bytes) -> Content:
    """A pack as Redis and exports hold it."""
    return game.content_type.load(msgspec.json.decode(source))
