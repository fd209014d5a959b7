"""The routes from which people learn a game, and build a deck or an army for it."""

import asyncio
import functools
from typing import Annotated, Any, Literal

from litestar import Request, get, post
from litestar.params import JSONBody, PathParameter
from markdown_it import MarkdownIt
from msgspec import Struct, field, structs

from turnlog import catalog
from turnlog.fronts import Entry, front_for
from turnlog.fronts.pictures import Picture, pictures
from turnlog.gateway.admission.guard import address_of
from turnlog.gateway.admission.limits import BYTES_PER_REQUEST
from turnlog.gateway.denial import DeniedError
from turnlog.gateway.routes.parameters import Hosting
from turnlog_domain.kernel import Data, Game, ListReader, Roster, Setup, Text, unknown
from turnlog_domain.kernel.content.faults import FaultsError, parse, reject
from turnlog_domain.kernel.content.lists import editing
from turnlog_domain.kernel.match.seating import lay

GameName = Annotated[str, PathParameter()]

_markdown = MarkdownIt("js-default", {"html": False})


class Mode(Struct):
    """Options that suit only one of a game's numbers of seats."""

    options: dict[str, Any]
    seats: int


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
    choices: dict[str, tuple[str, ...]]
    """The values of each option that names something in the pack, such as a map."""
    modes: list[Mode]


class Change(Data, frozen=True):
    name: Text
    by: Literal[1, -1]


class Draft(Data, frozen=True):
    brings: dict[str, Any] = field(default_factory=dict)
    options: dict[str, Any] | None = None
    change: Change | None = None
    """A card to add to the list's text, or to remove from it, before the list is checked."""


class Checked(Struct):
    faults: list[str]
    """Empty if a seat could bring this."""
    cards: tuple[str, ...]
    """What its list was read as, with one name for each copy."""
    ready: dict[str, tuple[str, ...]]
    """The ready lists that suit the options."""
    extras: dict[str, dict[str, str]] = {}
    """What else a seat brings with each ready list."""
    named: str | None = None
    """The ready list that the list named as it was sent, if that is all that it did."""
    budget: int | None = None
    text: str | None = None
    """The list after the `change`. Null if there was none, or if it could not be made."""


@get("/games/{name:str}", summary="Read a game's rulebook and cards", sync_to_thread=True)
def game_details(name: GameName) -> GameDetails:
    return _details(_game_named(name))


@get("/games/{name:str}/pictures", summary="See the examples of a rulebook", sync_to_thread=True)
def game_pictures(name: GameName) -> dict[str, Picture]:
    """Each is under the address by which the rulebook links to its scenario."""
    return pictures(_game_named(name))


@post("/games/{name:str}/check", summary="Check a deck or an army", status_code=200)
async def check(
    host: Hosting, request: Request[Any, Any, Any], name: GameName, data: JSONBody[Draft]
) -> Checked:
    if data.change:
        readings = editing.MAX_TRIES * len(await request.body())
        host.limits.charge(address_of(request.scope), readings / BYTES_PER_REQUEST)
    return await asyncio.to_thread(_check, _game_named(name), data)


def _check(game: Game[Any], draft: Draft) -> Checked:
    """A fault in the options does not keep the list from being read."""
    checked, given = Checked([], (), {}), dict(draft.brings)
    try:
        setup = _setup(game, draft.options)
    except FaultsError as error:
        setup, checked.faults = _setup(game, None), [str(fault) for fault in error.faults]
    roster = game.roster(setup)
    if roster and not checked.faults:
        checked.ready, checked.budget = dict(roster.ready), roster.budget
        checked.extras = {name: dict(fields) for name, fields in roster.extras.items()}
    try:
        brings = parse(given, game.seat_type)
        if roster and (listed := getattr(brings, roster.field)) is not None:
            reader = _reader(setup, roster)
            checked.named = reader.read(listed).ready
            if (change := draft.change) and isinstance(listed, str):
                checked.text = editing.edited(reader, listed, change.name, change.by)
            if checked.text is not None:
                listed = given[roster.field] = checked.text
                brings = parse(given, game.seat_type)
            checked.cards = reader.read(listed).cards
        if not checked.faults:
            reject(game.seat_faults(setup, brings))
    except FaultsError as error:
        checked.faults += map(str, error.faults)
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
    printed = {entry.name: entry for entry in entries if not entry.tags}
    cards = [
        structs.replace(
            printed.get(each.name) or Entry(each.name, ""),
            tags=each.tags,
            cost=each.cost,
            measure=each.measure,
        )
        for each in (roster.listings if roster else ())
    ]
    listed = {card.name for card in cards}
    return GameDetails(
        rules=rules,
        rules_html=rules and _markdown.render(rules),
        field=roster.field if roster else None,
        cards=cards,
        glossary=[entry for entry in entries if entry.tags or entry.name not in listed],
        choices=dict(roster.choices) if roster else {},
        modes=[
            Mode(dict(options), seats)
            for options, seats in game.trials()
            if sum(_suit(game, options, count) for count in game.seats) == 1 < len(game.seats)
        ],
    )


def _suit(game: Game[Any], options: object, count: int) -> bool:
    try:
        lay(game, catalog.shipped_pack(game), options, count)
    except FaultsError:
        return False
    return True


HANDLERS = (game_details, game_pictures, check)
