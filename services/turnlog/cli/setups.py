"""Options and decks, as they are given on the command line."""

import os.path
import re
from collections.abc import Sequence
from typing import Any

from turnlog.errors import TurnlogError
from turnlog.files import blamed_on, json_in, read_text
from turnlog_domain.kernel import FaultsError, Game, Setup, parse, reject
from turnlog_domain.kernel.log.decoding import Decoder

_value = Decoder[Any](Any).decode
_COMMENT_OR_FENCE = re.compile(r"^[ \t]*(?:#|//|```|~~~).*", re.MULTILINE)
_JSON = re.compile(r'\s*(?:\{|\[\s*[\]{"])')
"""A list may begin with a bracket too, as in `[Main]`."""


def options_from(pairs: Sequence[str]) -> dict[str, Any]:
    """NAME=VALUE, where a value is JSON if it can be, and text otherwise."""
    options: dict[str, Any] = {}
    for pair in pairs:
        name, equals, value = pair.partition("=")
        if not equals:
            raise TurnlogError(f"--option takes NAME=VALUE, not {pair!r}")
        try:
            options[name] = _value(value.encode())
        except (ValueError, RecursionError):
            options[name] = value
    return options


def seats_from(
    game: Game[Any], setup: Setup[Any, Any], decks: Sequence[str]
) -> list[dict[str, Any]]:
    """What each seat brings, checked."""
    if len(decks) > setup.seats:
        raise TurnlogError(f"{len(decks)} decks were given for {setup.seats} seats")
    seats = [_brought(game, deck) for deck in decks]
    for deck, seat in zip(decks, seats, strict=True):
        with blamed_on(deck):
            reject(game.seat_faults(setup, parse(seat, game.seat_type)))
    return seats + [{} for _ in range(setup.seats - len(seats))]


def _brought(game: Game[Any], given: str) -> dict[str, Any]:
    fields = game.seat_type.__struct_fields__
    is_file = os.path.exists(given)  # noqa: PTH110 - Path.exists raises for a long name.
    if not is_file and given.partition("=")[0] in fields:
        return options_from([given])
    field = next((name for name in ("deck", "army") if name in fields), None)
    if field is None:
        raise TurnlogError(f"a seat of {game.name} takes FIELD=VALUE, for: {', '.join(fields)}")
    if not is_file and ("/" in given or given.endswith((".txt", ".json", ".csv"))):
        raise TurnlogError(f"{given}: there is no such file")
    text = read_text(given) if is_file else given
    bare = _COMMENT_OR_FENCE.sub("", text)
    if _JSON.match(bare):
        data = json_in(bare, given)
        return data if isinstance(data, dict) else {field: data}
    try:
        parse({field: ""}, game.seat_type)
    except FaultsError:
        cause = f"a {field} of {game.name} is a JSON array, as its rulebook shows, and not text"
        raise TurnlogError(f"{given}: {cause}") from None
    return {field: text}
