"""`turnlog schema`."""

import sys

import msgspec

from turnlog import catalog
from turnlog.cli.authoring.message_types import message_types
from turnlog.errors import TurnlogError
from turnlog.protocol import schema as schemas


def schema(
    game: str | None = None,
    *,
    asyncapi: bool = False,
    typescript: bool = False,
    json: bool = False,
    namespace: str = "turnlog",
) -> None:
    """Print every command, event, view and reply as JSON Schema, AsyncAPI 3 or TypeScript.

    Parameters
    ----------
    game
        Only one schema: a game's, `players`, `tournaments`, or the `common` one for queries.
    asyncapi
        Print the AsyncAPI document, which covers every game.
    typescript
        Print a TypeScript module, with a namespace for each game.
    json
        Print it on one line.
    namespace
        The prefix of the streams' names in the AsyncAPI document.
    """
    if typescript:
        if game or asyncapi or json:
            raise TurnlogError("--typescript covers every game, and takes no --asyncapi or --json")
        sys.stdout.buffer.write(message_types().encode())
        return
    if asyncapi:
        document = schemas.asyncapi(namespace)
    elif game == "common":
        document = schemas.common_schema()
    elif game in schemas.KIND_PARTS:
        document = schemas.document(schemas.KIND_PARTS[game]())
    else:
        document = schemas.game_schema(catalog.game_named(game)) if game else schemas.all_schemas()
    text = msgspec.json.encode(document)
    sys.stdout.buffer.write((text if json else msgspec.json.format(text)) + b"\n")
