"""`turnlog schema`."""

import sys

import msgspec

from turnlog.protocol import schema as schemas
from turnlog.runtime import catalog


def schema(
    game: str | None = None,
    *,
    asyncapi: bool = False,
    json: bool = False,
    namespace: str = "turnlog",
) -> None:
    """Print JSON Schema for every command, event, view and reply, or an AsyncAPI 3 document.

    Parameters
    ----------
    game
        Only this game's schema.
    asyncapi
        Print the AsyncAPI document, which covers every game.
    json
        Print it on one line.
    namespace
        The prefix of the streams' names in the AsyncAPI document.
    """
    if asyncapi:
        document = schemas.asyncapi(namespace)
    else:
        document = schemas.game_schema(catalog.game_named(game)) if game else schemas.all_schemas()
    text = msgspec.json.encode(document)
    sys.stdout.buffer.write((text if json else msgspec.json.format(text)) + b"\n")
