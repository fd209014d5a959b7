"""Looking up the decks of the registered players whom a command seats."""

from typing import Any

from msgspec import structs

from turnlog.errors import TurnlogError
from turnlog.protocol.messages import stream_of
from turnlog.roles.worker.cache import CachedPlayer
from turnlog.roles.worker.loader import Loader
from turnlog.runtime import catalog
from turnlog.runtime.guard import guarded
from turnlog_domain.kernel import FaultsError, parse
from turnlog_domain.kernel.match.aggregate import Match
from turnlog_domain.kernel.match.commands import CreateMatch, JoinMatch
from turnlog_domain.kernel.match.committing import Submission
from turnlog_domain.players.collecting import equipment


def equip(loader: Loader, match: Match[Any], submission: Submission) -> Submission:
    """The decks go into the commit, so that the audit needs nothing but the log."""
    game, command = match.game, submission.command
    if not (game.progression and (players := _players_seated(match, submission))):
        return submission
    try:
        given = command.options if isinstance(command, CreateMatch) else match.lifecycle.options
        options = parse(given or {}, game.options_type)
    except FaultsError:
        return submission  # The decider says what is wrong.
    equipped = {}
    for cached in loader.load(list(map(stream_of, players))):
        if cached.fault or not isinstance(cached, CachedPlayer):
            raise TurnlogError(f"a player's collection cannot be loaded: {cached.fault}")
        with guarded():
            if brings := equipment(cached.player, game, catalog.shipped_pack(game), options):
                equipped[cached.player.id] = brings
    return structs.replace(submission, equipped=equipped or None)


def _players_seated(match: Match[Any], submission: Submission) -> list[str]:
    command, named = submission.command, list[object]()
    if isinstance(command, CreateMatch) and not command.join:
        named += (seat.get("player") for seat in command.seats[: max(match.game.seats)])
    elif isinstance(command, JoinMatch):
        kept = None if submission.seat is None else match.lifecycle.players[submission.seat]
        named.append(command.player or kept)
    return [player for player in named if isinstance(player, str)]
