"""JSON Schema and AsyncAPI for everything on the queue, generated from the structs."""

import functools
import re
from collections.abc import Iterable
from importlib import metadata
from types import GenericAlias
from typing import Any, NamedTuple, get_args

import msgspec
from msgspec import UNSET, Struct, UnsetType, structs

from turnlog import catalog
from turnlog.protocol import answers, desk, messages, player_view
from turnlog.protocol.envelopes import envelope_type
from turnlog_domain.kernel import Event, Form, Game
from turnlog_domain.kernel.match.codec import codec_of, union
from turnlog_domain.kernel.match.commands import Observe
from turnlog_domain.matches import messages as matches
from turnlog_domain.matches.hosted import HostedMatch
from turnlog_domain.players import hosted as players
from turnlog_domain.players.aggregate import fold as player_fold
from turnlog_domain.players.commands import COMMANDS
from turnlog_domain.tournaments import hosted as tournaments
from turnlog_domain.tournaments.aggregate import fold as tournament_fold
from turnlog_domain.tournaments.commands import SENDERS_COMMANDS
from turnlog_domain.tournaments.view import TournamentView

Json = dict[str, Any]

DIALECT = "https://json-schema.org/draft/2020-12/schema"
ANSWERS = {
    "ListGames": answers.Games,
    "ListMatches": answers.MatchPage,
    "ListTournaments": answers.TournamentPage,
    "GetView": answers.ViewAt,
    "GetRatings": answers.Ratings,
    "GetStats": answers.Stats,
    "ExportMatch": answers.LogPage,
    "ExportTournament": answers.TournamentLogPage,
    "ListChanges": answers.ChangePage,
    "GetProjection": answers.Projected,
    "GetNames": answers.Names,
    "GetEvents": answers.EventPage,
    "ListResults": answers.ResultPage,
    "ListVoids": answers.VoidPage,
    **desk.ANSWERS,
}


class Parts(NamedTuple):
    """Types by the names of their parts in a schema."""

    sent: Json
    """The types that turnlog is sent. Their schemas forbid unknown fields."""
    received: Json
    """The types that turnlog sends. Their schemas allow fields to be added."""


def game_parts(game: Game[Any]) -> Parts:
    codec, many = codec_of(game), functools.partial(GenericAlias, list)
    command = union(codec.commands)
    event = _any_of(codec.events)
    seen: Json = {"view": game.view_type | None, "legal": many(codec.move_type)}
    seen["forms"] = many(refined(Form, example=codec.move_type))
    sent = {
        "command": command,
        "options": game.options_type,
        "seat": game.seat_type,
        "envelope": envelope_type(HostedMatch, command),
    }
    received = {
        "event": event,
        "view": game.view_type,
        "legal": codec.move_type,
        "reply": _reply(events=many(event), **seen),
        "feed": refined(matches.FeedEntry, events=many(event)),
    }
    return Parts(sent, received)


def player_parts() -> Parts:
    command, event = union((Observe, *COMMANDS)), _any_of(player_fold.handlers)
    view = player_view.view_type(catalog.games().values())
    reply = _reply(events=GenericAlias(list, event), view=view)
    sent = {"command": command, "envelope": envelope_type(players.HostedPlayer, command)}
    return Parts(sent, {"event": event, "view": view, "reply": reply})


def tournament_parts() -> Parts:
    command, event = union((Observe, *SENDERS_COMMANDS)), _any_of(tournament_fold.handlers)
    reply = refined(tournaments.Reply, events=GenericAlias(list, event), view=TournamentView)
    sent = {"command": command, "envelope": envelope_type(tournaments.HostedTournament, command)}
    return Parts(sent, {"event": event, "view": TournamentView, "reply": reply})


KIND_PARTS = {"players": player_parts, "tournaments": tournament_parts}
"""For each kind of aggregate but the match, whose parts are its games'."""


def _reply(**kinds: Any) -> type[Struct]:
    """Matches and players answer on one stream, so their replies have the same fields."""
    return refined(matches.Reply, player=str | None, **kinds)


def _any_of(events: Iterable[type[Event]]) -> Any:
    """The union of these events, each with the `version` that it has in an answer to `since`."""
    return union(refined(each, version=int | UnsetType) for each in events)


def common_parts() -> Parts:
    """The types that belong to no game, apart from the `ANSWERS`."""
    received = {
        "answer": messages.QueryReply,
        "result": matches.MatchResult,
        "dead": messages.DeadLetter,
    }
    return Parts({"query": messages.QueryEnvelope}, received)


def refined(struct: type[Struct], /, **kinds: Any) -> type[Struct]:
    """The struct with these types for some of its fields. A field that it lacks is optional."""
    required = {field.name for field in structs.fields(struct) if field.required}
    fields: list[Any] = [
        (name, kind) if name in required else (name, kind, UNSET) for name, kind in kinds.items()
    ]
    return msgspec.defstruct(
        struct.__name__,
        fields,
        bases=(struct,),
        tag=struct.__struct_config__.tag,
        module=__name__,
        namespace={"__doc__": struct.__doc__},
    )


def game_schema(game: Game[Any]) -> Json:
    """A game's JSON Schema, whose `properties` describe a command, an event, a view and so on."""
    return document(game_parts(game))


def common_schema() -> Json:
    assert set(ANSWERS) == {kind.__name__ for kind in get_args(messages.AnyQuery)}
    sent, received = common_parts()
    return document(Parts(sent, received | ANSWERS))


def document(parts: Parts, ref_template: str = "#/$defs/{name}") -> Json:
    """A JSON Schema that has each part as one of its `properties`."""
    kinds = parts.sent | parts.received
    roots, named = msgspec.json.schema_components(kinds.values(), ref_template=ref_template)
    properties = dict(zip(kinds, roots, strict=True))
    closed: set[str] = set()
    _reach([properties[name] for name in parts.sent], named, closed)
    for name, schema in named.items():
        if name not in closed:
            schema.pop("additionalProperties", None)
    described: Json = portable({"properties": properties, "$defs": named})
    return {"$schema": DIALECT, **described}


def all_schemas() -> Json:
    games = {name: game_schema(game) for name, game in catalog.games().items()}
    kinds = {name: document(parts()) for name, parts in KIND_PARTS.items()}
    return {"common": common_schema(), **kinds, "games": games}


def asyncapi(namespace: str) -> Json:
    schemas: Json = {}
    parts: dict[str, Json] = {}
    everything = all_schemas()
    games = everything.pop("games")
    for owner, described in (everything | games).items():
        moved = _draft_7(described, f"#/components/schemas/{owner}.")
        schemas |= {f"{owner}.{name}": schema for name, schema in moved["$defs"].items()}
        parts[owner] = moved["properties"]
    common = parts.pop("common")

    def of_all(part: str) -> Json:
        return {f"{owner}.{part}": each[part] for owner, each in parts.items() if part in each}

    streams = {
        "commands": ("{partition}:commands", "receive", of_all("envelope")),
        "queries": ("queries", "receive", {"query": common["query"]}),
        "replies": ("replies:{name}", "send", of_all("reply") | {"answer": common["answer"]}),
        "feed": ("{partition}:feed", "send", of_all("feed")),
        "results": ("results", "send", {"result": common["result"]}),
        "dead": ("dead", "send", {"dead": common["dead"]}),
    }
    return {
        "asyncapi": "3.0.0",
        "info": {
            "title": "turnlog",
            "version": metadata.version("turnlog"),
            "description": "Redis streams. Each entry has one field, `body`, holding the payload.",
        },
        "defaultContentType": "application/json",
        "channels": {
            name: _channel(f"{namespace}:{address}", payloads)
            for name, (address, _, payloads) in streams.items()
        },
        "operations": {
            name: {"action": action, "channel": {"$ref": f"#/channels/{name}"}}
            for name, (_, action, _) in streams.items()
        },
        "components": {"schemas": schemas},
    }


def _channel(address: str, payloads: Json) -> Json:
    meanings = {
        "partition": "CRC-32 of the aggregate's id modulo `partitions`, in braces: {7}.",
        "name": "The sender's `reply_to`.",
    }
    channel: Json = {"address": address}
    if used := re.findall(r"{(\w+)}", address):
        channel["parameters"] = {name: {"description": meanings[name]} for name in used}
    return channel | {"messages": {name: {"payload": each} for name, each in payloads.items()}}


def _reach(value: object, named: Json, found: set[str]) -> None:
    if isinstance(value, list):
        for item in value:
            _reach(item, named, found)
    elif isinstance(value, dict):
        name = str(value.get("$ref", "")).rpartition("/")[2]
        if name and name not in found:
            found.add(name)
            _reach(named[name], named, found)
        _reach(list(value.values()), named, found)


def portable(value: Any) -> Any:
    """A schema that accepts the same values, in words that code generators also understand."""
    if isinstance(value, list):
        return list(map(portable, value))
    if not isinstance(value, dict):
        return value
    schema = {key: portable(item) for key, item in value.items()}
    if "anyOf" in schema:  # A discriminator is OpenAPI's, and the AsyncAPI parser refuses it.
        schema.pop("discriminator", None)
    if schema.get("items") is False:
        # A tool that does not know `prefixItems` would allow no item. `maxItems` bounds the tuple.
        items = schema["prefixItems"]
        kinds = [kind for at, kind in enumerate(items) if kind not in items[:at]]
        schema["items"] = kinds[0] if len(kinds) == 1 else {"anyOf": kinds}
    match schema.get("enum"):
        case [only]:  # A tag then becomes a literal, and not an enumeration of its own.
            schema["const"] = only
    return schema


def _draft_7(value: Any, prefix: str) -> Any:
    """AsyncAPI's schemas follow draft 7, which writes a tuple differently."""
    if isinstance(value, list):
        return [_draft_7(item, prefix) for item in value]
    if not isinstance(value, dict):
        return value
    moved = {key: _draft_7(item, prefix) for key, item in value.items()}
    if isinstance(moved.get("$ref"), str):
        return {"$ref": moved["$ref"].replace("#/$defs/", prefix)}
    if "prefixItems" in moved:
        moved["items"] = moved.pop("prefixItems")
    return moved
