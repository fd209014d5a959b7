"""How a game is described to clients."""

from collections.abc import Sequence
from typing import Any

import msgspec

from turnlog import catalog
from turnlog.protocol import answers
from turnlog.protocol.schema import portable
from turnlog_domain.kernel import Game


def describe(game: Game[Any], packs: Sequence[str]) -> answers.GameInfo:
    """Describe a game. Raises if a field has the wrong type, which would spoil the whole list."""
    info = answers.GameInfo(
        name=game.name,
        summary=game.summary,
        seats=list(game.seats),
        rules=game.rules[-1],
        bots=catalog.bots_for(game),
        packs=list(packs),
        options=portable(msgspec.json.schema(game.options_type)),
        seat=portable(msgspec.json.schema(game.seat_type)),
        ready=catalog.shipped_pack(game).ready(),
        clocks=list(game.clocks),
    )
    return msgspec.json.decode(msgspec.json.encode(info), type=answers.GameInfo)
