"""JSON Schema and AsyncAPI for everything on the queue, generated from the structs."""

import re
from collections.abc import Iterable
from importlib import metadata
from typing import Any, get_args

import msgspec

from turnlog.protocol import answers, messages
from turnlog.runtime import catalog
from turnlog_domain.kernel import Game
from turnlog_domain.kernel.match.codec import codec_of, union
from turnlog_projections.results import MatchResult

Json = dict[str, Any]

DIALECT = "https://json-schema.org/draft/2020-12/schema"
ANSWERS = {
    "ListGames": answers.Games,
    "ListMatches": answers.MatchPage,
    "GetView": answers.ViewAt,
    "GetRatings": answers.Ratings,
    "GetStats": answers.Stats,
    "ExportMatch": answers.LogPage,
    "ListChanges": answers.ChangePage,
    "GetProjection": answers.Projected,
    "GetNames": answers.Names,
}


def game_schema(game: Game[Any]) -> Json:
    """Its `properties` are the schemas of a command, an event, a view and so on."""
    codec = codec_of(game)
    sent = {"command": union(codec.commands), "options": game.options_type, "seat": game.seat_type}
    received = {"event": codec.event_type, "view": game.view_type, "legal": codec.move_type}
    wrappers = {"envelope": messages.Envelope, "reply": messages.Reply, "feed": messages.FeedEntry}
    document = _document(sent | received | wrappers, strict=[*sent, "envelope"])
    parts, named = document["properties"], document["$defs"]
    events = {"type": "array", "items": parts["event"]}
    _struct(parts["envelope"], named)["command"] = parts["command"]
    _struct(parts["feed"], named)["events"] = events
    _struct(parts["reply"], named).update(
        events=events,
        view={"anyOf": [parts["view"], {"type": "null"}]},
        legal={"type": "array", "items": parts["legal"]},
    )
    return document


def common_schema() -> Json:
    kinds: Json = {
        "query": messages.QueryEnvelope,
        "answer": messages.QueryReply,
        "result": MatchResult,
        "dead": messages.DeadLetter,
    }
    assert set(ANSWERS) == {kind.__name__ for kind in get_args(messages.AnyQuery)}
    return _document(kinds | ANSWERS, strict=["query"])


def all_schemas() -> Json:
    games = {name: game_schema(game) for name, game in catalog.games().items()}
    return {"common": common_schema(), "games": games}


def asyncapi(namespace: str) -> Json:
    schemas: Json = {}
    parts: dict[str, Json] = {}
    everything = all_schemas()
    for owner, document in {"common": everything["common"], **everything["games"]}.items():
        moved = _draft_7(document, f"#/components/schemas/{owner}.")
        schemas |= {f"{owner}.{name}": schema for name, schema in moved["$defs"].items()}
        parts[owner] = moved["properties"]
    common = parts.pop("common")

    def of_games(part: str) -> Json:
        return {f"{game}.{part}": each[part] for game, each in parts.items()}

    streams = {
        "commands": ("{partition}:commands", "receive", of_games("envelope")),
        "queries": ("queries", "receive", {"query": common["query"]}),
        "replies": ("replies:{name}", "send", of_games("reply") | {"answer": common["answer"]}),
        "feed": ("{partition}:feed", "send", of_games("feed")),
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
        "partition": "CRC-32 of the match id modulo `partitions`, within literal braces: {7}.",
        "name": "The sender's `reply_to`.",
    }
    channel: Json = {"address": address}
    if used := re.findall(r"{(\w+)}", address):
        channel["parameters"] = {name: {"description": meanings[name]} for name in used}
    return channel | {"messages": {name: {"payload": each} for name, each in payloads.items()}}


def _document(kinds: Json, strict: Iterable[str]) -> Json:
    """What we are sent may have no unknown field. What we send may gain fields."""
    roots, named = msgspec.json.schema_components(kinds.values())
    parts = dict(zip(kinds, roots, strict=True))
    closed: set[str] = set()
    _reach([parts[name] for name in strict], named, closed)
    for name, schema in named.items():
        if name not in closed:
            schema.pop("additionalProperties", None)
    document: Json = _without_discriminators({"properties": parts, "$defs": named})
    return {"$schema": DIALECT, **document}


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


def _struct(reference: Json, named: Json) -> Json:
    fields: Json = named[reference["$ref"].rpartition("/")[2]]["properties"]
    return fields


def _without_discriminators(value: Any) -> Any:
    """They are OpenAPI's, and the AsyncAPI parser refuses them."""
    if isinstance(value, dict):
        return {k: _without_discriminators(v) for k, v in value.items() if k != "discriminator"}
    return [_without_discriminators(item) for item in value] if isinstance(value, list) else value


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
