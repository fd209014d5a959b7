"""The routes from which people learn a game, and build a deck or an army for it."""

import functools
from typing import Annotated, Any

from litestar import Router, get, post
from litestar.params import JSONBody, PathParameter
from markdown_it import MarkdownIt
from msgspec import Struct, field

from turnlog import catalog
from turnlog.fronts import Entry, front_for
from turnlog.gateway.denial import DeniedError
from turnlog_domain.kernel import Data, Game, ListReader, Roster, Setup, unknown
from turnlog_domain.kernel.content.faults import FaultsError, parse, reject
from turnlog_domain.kernel.match.seating import lay

GameName = Annotated[str, PathParameter()]

_markdown = MarkdownIt("js-default", {"html": False})


class GameDetails(Struct):
    rules: str | None
    """The rulebook in Markdown, or null if the game ships none."""
    rules_html: str | None
    field: str | None
    """The field of a seat that takes a list of `cards`, such as `deck`."""
    cards: list[Entry]
    """All that a deck or an army may hold."""
    glossary: list[Entry]
    """Whatever else there is to look up, such as spells or buildings."""


class Draft(Data, frozen=True):
    brings: dict[str, Any] = field(default_factory=dict)
    options: dict[str, Any] | None = None


class Checked(Struct):
    faults: list[str]
    """Empty if a seat could bring this."""
    cards: tuple[str, ...]
    """What its list was read as, with one name for each copy."""
    ready: dict[str, tuple[str, ...]]
    """The ready lists that suit the options."""


@get("/{name:str}", summary="Read a game's rulebook and cards", sync_to_thread=True)
def game_details(name: GameName) -> GameDetails:
    return _details(_game_named(name))


@post("/{name:str}/check", summary="Check a deck or an army", status_code=200, sync_to_thread=True)
def check(name: GameName, data: JSONBody[Draft]) -> Checked:
    game = _game_named(name)
    checked = Checked([], (), {})
    try:
        setup = _setup(game, data.options)
        roster = game.roster(setup)
        checked.ready = dict(roster.ready) if roster else {}
        brings = parse(data.brings, game.seat_type)
        if roster and (listed := getattr(brings, roster.field)) is not None:
            checked.cards = _reader(setup, roster).read(listed, setup.kernel).cards
        reject(game.seat_faults(setup, brings))
    except FaultsError as error:
        checked.faults = [str(fault) for fault in error.faults]
    return checked


def _game_named(name: str) -> Game[Any]:
    games = catalog.games()
    if name not in games:
        raise DeniedError("unknown_game", unknown("game", name, games))
    return games[name]


def _setup(game: Game[Any], options: dict[str, Any] | None) -> Setup[Any, Any]:
    return lay(game, catalog.shipped_pack(game), options, None)


def _reader(setup: Setup[Any, Any], roster: Roster) -> ListReader:
    """The pack's own reader, which the deal uses, or else one that knows the same names."""
    own = getattr(setup.content, "lists", None)
    names = [listing.name for listing in roster.listings]
    return own if isinstance(own, ListReader) else ListReader(names, roster.ready)


@functools.cache
def _details(game: Game[Any]) -> GameDetails:
    rules, setup = catalog.rulebook(game), _setup(game, None)
    roster = game.roster(setup)
    entries = list(front_for(game.name).reference(setup.content))
    texts = {entry.name: entry.text for entry in entries if not entry.tags}
    cards = [
        Entry(each.name, texts.get(each.name, ""), each.tags, each.cost)
        for each in (roster.listings if roster else ())
    ]
    listed = {card.name for card in cards}
    return GameDetails(
        rules=rules,
        rules_html=rules and _markdown.render(rules),
        field=roster.field if roster else None,
        cards=cards,
        glossary=[entry for entry in entries if entry.tags or entry.name not in listed],
    )


def library() -> Router:
    return Router("/api/games", route_handlers=[game_details, check])
